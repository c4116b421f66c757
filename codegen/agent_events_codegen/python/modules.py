"""Emits the modules around the models, and formats them all."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from agent_events.contract.model import Contract
from agent_events.runtime.bundle import BUNDLE_SUFFIX
from agent_events.runtime.family import Family

from .. import MARK
from .names import PythonNames, class_name

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")), undefined=StrictUndefined
)
_OWN_NAMES = ("FAMILY", "BaseStreamEvent", "EventType", "StreamEvent", "from_native", "is_valid", "parse")
# A frozen model may narrow what it inherits, which pyright does not see through pydantic.
_HEADER = f"""# {MARK}. Do not edit.
# pyright: reportIncompatibleVariableOverride=false, reportIncompatibleMethodOverride=false
"""


def api_module(contract: Contract, names: PythonNames, classes: list[str]) -> str:
    family = contract.family
    has_plain_tag = 1 < len(contract.events) == len(family.types) and all(
        any(
            field.required and field.key == names.attribute(event, field) == family.tag
            for field in event.fields
        )
        for event in contract.events.values()
    )
    return _TEMPLATES.get_template("api.py.jinja2").render(
        family=family,
        classes=classes,
        public=sorted([*classes, *names.guards.values(), *_OWN_NAMES]),
        events={kind.name: class_name(kind.name) for kind in contract.events},
        union_mark=f"Field(discriminator={family.tag!r})" if has_plain_tag else "any_event(FAMILY)",
        members=names.members,
        guards={guard: class_name(event.name) for event, guard in names.guards.items()},
    )


def base_module(contract: Contract, names: PythonNames, catalog: str) -> str:
    required = [
        {names.attribute(event, field) for field in event.fields if field.required}
        for event in contract.events.values()
    ]
    shared = sorted(set.intersection(*required) - {"type"})
    return _TEMPLATES.get_template("base.py.jinja2").render(
        family=contract.family, catalog=catalog, shared=shared
    )


def catalog_module(families: list[Family[Any]], *, are_many: bool) -> str:
    """With `are_many` it stands beside the families' packages, and otherwise in one family's `generated/`."""
    template = _TEMPLATES.get_template("catalog.py.jinja2")
    return template.render(families=families, are_many=are_many, suffix=BUNDLE_SUFFIX)


def tidy(modules: dict[Path, str]) -> dict[Path, str]:
    """The modules with their header, without the imports that they do not need, and formatted."""
    with TemporaryDirectory() as folder:
        files = {path: Path(folder, f"module{number}.py") for number, path in enumerate(modules)}
        for path, file in files.items():
            file.write_text(_HEADER + modules[path], "utf-8")
        options = ["--isolated", "--no-cache", "--quiet", "--line-length=110", "--target-version=py311"]
        options += [
            "--config",
            "lint.isort.known-first-party=['agent_events']",
            "--config",
            "format.line-ending='lf'",
        ]
        for command in (["check", "--select=I,F401", "--fix-only"], ["format"]):
            subprocess.run(
                [sys.executable, "-m", "ruff", *command, *options, *files.values()], check=True, cwd=folder
            )
        return {path: file.read_text("utf-8") for path, file in files.items()}
