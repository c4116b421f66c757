"""Which files `agent-events codegen` writes, and where."""

from __future__ import annotations

import json
import keyword
import re
from pathlib import Path
from typing import Any

from agent_events.contract.errors import ContractError
from agent_events.contract.modelling import contract_of
from agent_events.contract.seniority import keep_names
from agent_events.runtime.bundle import BUNDLE_SUFFIX, VECTORS_SUFFIX
from agent_events.runtime.family import Family

from . import contract_files, python, typescript
from .python.reference import reference_page
from .writing import Plan

_INIT = '''"""The {} events. This file is yours to edit."""

from .generated import *  # noqa: F403
'''
_HOOKS = '''"""What this family knows beyond its schemas. This file is yours to edit."""

from agent_events.runtime.hooks import Hooks

HOOKS = Hooks()
'''
_MODULES = ("__init__.py", "base.py", "models.py")
_LISTED = re.compile(r'^    "(\w+)": Family\(', re.MULTILINE)


def plan_package(plan: Plan, family: Family[Any], folder: Path) -> None:
    """One family, as the package in `folder`."""
    _refuse_bad_names([(family.name, folder), (folder.resolve().name, folder)])
    generated = folder / "generated"
    catalog = generated / "catalog.py"
    for name in _listed_in(catalog):
        plan.outdated += _contract_paths(generated, name)
    _plan_family(plan, family, folder, ".catalog", generated, generated / "README.md")
    plan.files |= python.tidy({catalog: python.catalog_module([family], are_many=False)})


def plan_packages(plan: Plan, families: list[Family[Any]], folder: Path, docs: Path | None) -> None:
    """Several families, each as a package inside the one in `folder`."""
    _refuse_bad_names([(family.name, folder / family.name) for family in families])
    catalog, bundles = folder / "catalog.py", folder / "bundles"

    def page(name: str) -> Path:
        return docs / f"{name}.md" if docs else folder / name / "generated/README.md"

    for name in _listed_in(catalog):
        plan.outdated += [*(folder / name / "generated" / each for each in _MODULES), page(name)]
        plan.outdated += _contract_paths(bundles, name)
        plan.outdated_starters |= _starters(name, folder / name)
    plan.starters[folder / "__init__.py"] = ""
    for family in families:
        _plan_family(plan, family, folder / family.name, "...catalog", bundles, page(family.name))
    plan.files |= python.tidy({catalog: python.catalog_module(families, are_many=True)})


def plan_typescript(plan: Plan, families: list[Family[Any]], folder: Path) -> None:
    """The TypeScript modules of these families, in `folder`."""
    modules = typescript.sources([*map(contract_of, families)])
    plan.files |= {folder / name: text for name, text in modules.items()}
    plan.outdated += [*folder.glob("runtime/*.ts"), *folder.glob("families/*/*.ts")]


def _plan_family(
    plan: Plan, family: Family[Any], folder: Path, catalog: str, bundles: Path, page: Path
) -> None:
    init = folder / "__init__.py"
    if init.is_file() and b"generated" not in init.read_bytes():
        plan.faults.append(
            f"{init}: is not ours. Add `from .generated import *` to it, or choose another folder"
        )
    if (hooks := folder / "hooks.py").is_file() and b"HOOKS" not in hooks.read_bytes():
        plan.faults.append(f"{hooks}: is not ours. Define `HOOKS = Hooks()` in it, or rename it")
    family = keep_names(family, bundles / (family.name + BUNDLE_SUFFIX))
    contract = contract_of(family)
    modules = python.emit(contract, catalog)
    plan.files |= python.tidy({folder / "generated" / name: text for name, text in modules.items()})
    plan.files |= {bundles / name: text for name, text in contract_files(family).items()}
    plan.files[page] = reference_page(contract)
    plan.starters |= _starters(family.name, folder)


def _starters(name: str, folder: Path) -> dict[Path, str]:
    return {folder / "__init__.py": _INIT.format(name), folder / "hooks.py": _HOOKS}


def _contract_paths(folder: Path, name: str) -> list[Path]:
    return [folder / (name + VECTORS_SUFFIX), folder / (name + BUNDLE_SUFFIX)]


def _listed_in(catalog: Path) -> list[str]:
    """The families that the last run wrote."""
    return _LISTED.findall(catalog.read_text("utf-8", "replace")) if catalog.is_file() else []


def _refuse_bad_names(packages: list[tuple[str, Path]]) -> None:
    faults = [
        f"{folder}: {json.dumps(name)} cannot be imported; choose a Python name that no other module has"
        for name, folder in packages
        if not name.isidentifier()
        or keyword.iskeyword(name)
        or name in ("bundles", "catalog")
        or folder.resolve().with_suffix(".py").exists()
    ]
    if faults:
        raise ContractError.of(faults)
