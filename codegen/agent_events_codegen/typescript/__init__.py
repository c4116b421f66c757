"""A TypeScript package with no dependencies: types, checks and shapes, and a fixed runtime."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from agent_events.contract.errors import ContractError
from agent_events.contract.model import Contract, Object
from agent_events.runtime.bundle import Kind

from ..emitting import NOTICE, Templates, refuse_inexact
from . import checks, declarations, names
from .shapes import Shapes

_PACKAGE_NAME = re.compile(r"(@[a-z0-9][a-z0-9._-]*/)?[a-z0-9][a-z0-9._-]*")
# The keys that a bus fills with a child's id. A spawn names its own agent, so there the child is the parent.
_ID_KEYS = (("parentSubagentId", "parentSessionId"), ("subagentId", "sessionId"))

_TEMPLATES = Templates(
    __name__,
    alternatives=declarations.alternatives,
    check=checks.check,
    conditions=checks.conditions,
    doc=declarations.doc_comment,
    field_type=declarations.field_type,
    guard_name=names.guard_name,
    literal=names.literal,
    property_name=names.property_name,
    rest_type=declarations.rest_type,
    type_name=names.type_name,
)


class Group(NamedTuple):
    """The events that a value of some type may be. With no type, those whose tag may be left out."""

    type: str | None
    names: list[str]
    inner_tag: str | None


def emit(contracts: list[Contract], package: str | None) -> dict[str, str]:
    if not _PACKAGE_NAME.fullmatch(package := package or "typed-events"):
        raise ContractError(f"{package!r} is not the name of an npm package, such as @shop/events")
    files = {f"src/{path}": text for path, text in sources(contracts).items()}
    context = {"package": package, "contracts": contracts, "notice": NOTICE}
    for path in ("package.json", "tsconfig.json", "README.md", ".gitignore", ".npmrc"):
        files[path] = _TEMPLATES.render(f"{path.removeprefix('.')}.j2", **context)
    return files | _with_notice(_TEMPLATES.fixed("test"), "test/")


def sources(contracts: list[Contract]) -> dict[str, str]:
    """The modules alone, for a package or a program that has its own build."""
    refuse_inexact(contracts, "TypeScript", names.DIALECT)
    files = {"index.ts": _TEMPLATES.render("all.ts.j2", contracts=contracts)}
    for contract in contracts:
        files |= _modules(contract)
    return _with_notice(files) | _with_notice(_TEMPLATES.fixed("runtime"), "runtime/")


def _modules(contract: Contract) -> dict[str, str]:
    shapes, nodes = Shapes(contract), names.named_nodes(contract)
    by_type: dict[str, list[Kind]] = {}
    for kind in contract.events:
        by_type.setdefault(kind.type, []).append(kind)
    context = {
        "contract": contract,
        "family": contract.family,
        "nodes": nodes,
        "objects": {node for node in nodes if isinstance(node, Object)},
        "nested_choices": checks.nested_choices(contract),
        "shapes": shapes,
        "by_type": by_type,
        "groups": list(_groups(contract, shapes)),
        "id_keys": _id_keys(contract),
    }
    return {
        f"families/{contract.family.name}/{module}.ts": _TEMPLATES.render(f"{module}.ts.j2", **context)
        for module in ("index", "types", "checks", "family")
    }


def _groups(contract: Contract, shapes: Shapes) -> Iterator[Group]:
    """Those that are not just one event of that type. The start of a type may name several."""
    bundle, events = contract.family.bundle, contract.events
    for type, kinds in [*bundle.by_type.items(), (None, bundle.untagged)]:
        if kinds and [kind.type for kind in kinds] != [type]:
            yield Group(type, [kind.name for kind in kinds], shapes.tag(events[kind] for kind in kinds))


def _id_keys(contract: Contract) -> dict[tuple[str, ...], list[str]]:
    """The types whose events declare each pair of keys."""
    found: dict[tuple[str, ...], list[str]] = {}
    for kind, event in contract.events.items():
        declared = {field.key for field in event.fields}
        if keys := next(filter(declared.issuperset, _ID_KEYS), None):
            found.setdefault(keys, []).append(kind.type)
    return found


def _with_notice(files: dict[str, str], folder: str = "") -> dict[str, str]:
    return {folder + path: f"// {NOTICE}\n\n{text}" for path, text in files.items()}
