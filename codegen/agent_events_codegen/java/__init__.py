"""A Maven project: a sealed interface of records for each family, on a fixed runtime."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from agent_events.contract.errors import ContractError
from agent_events.contract.model import Contract, children

from ..emitting import NOTICE, Templates, refuse_inexact
from .declarations import Declarations
from .names import IMPORTS, RUNTIME_IMPORTS, family_package, root_package
from .syntax import DIALECT, call, javadoc, literal

_TEMPLATES = Templates(__package__, literal=literal, javadoc=javadoc, call=call)
# A class file holds 65,535 constants, and each field, branch or event takes several.
_MOST_MEMBERS = 3000


def emit(contracts: list[Contract], package: str | None) -> dict[str, str]:
    root = root_package(package)
    refuse_inexact(contracts, "Java", DIALECT)
    if faults := [fault for contract in contracts for fault in _past_the_limits(contract)]:
        raise ContractError.of(faults)

    def path(tree: str, package: str, name: str) -> str:
        return f"src/{tree}/java/{package.replace('.', '/')}/{name}.java"

    files: dict[str, str] = {}
    families: list[dict[str, Any]] = []
    for contract in contracts:
        declarations = Declarations(contract)
        family: dict[str, Any] = {
            "root": root,
            "package": f"{root}.{family_package(contract.family.name)}",
            "family": contract.family,
            "classes": declarations.classes,
        }
        if any(family["package"] == other["package"] for other in families):
            raise ContractError.of([f"two families would both be the Java package {family['package']}"])
        families.append(family)
        for template, context in _classes(declarations):
            files[path("main", family["package"], context["name"])] = _source(template, family | context)
    for folder, tree, package in (("runtime", "main", f"{root}.runtime"), ("test", "test", root)):
        for name, text in _TEMPLATES.fixed(folder).items():
            source = f"// {NOTICE}\n{text.replace('agentevents', root)}"
            files[path(tree, package, name.removesuffix(".java"))] = source
    project = {"root": root, "families": families, "notice": NOTICE}
    files[path("test", root, "ConformanceTest")] = _TEMPLATES.render("test.java.j2", **project)
    return files | {name: _TEMPLATES.render(f"{name}.j2", **project) for name in ("pom.xml", "README.md")}


def _classes(declarations: Declarations) -> Iterator[tuple[str, dict[str, Any]]]:
    yield from declarations
    own = {
        "entry": declarations.classes.entry,
        "events": declarations.classes.events,
        "unknown": "UnknownEvent",
        "package": "package-info",
    }
    context = declarations.family()
    yield from ((template, context | {"name": name}) for template, name in own.items())


def _source(template: str, context: dict[str, Any]) -> str:
    """A file, with an import for each class of the runtime or a library that its code names."""
    body = _TEMPLATES.render(f"{template}.java.j2", **context)
    if template == "package":
        return f"// {NOTICE}\n{body}"
    named = set(re.findall(r'"(?:\\.|[^"\\])*"|/\*.*?\*/|\b([A-Z]\w*)', body, re.DOTALL))
    known = IMPORTS | {f"{context['root']}.runtime": RUNTIME_IMPORTS}
    imports = sorted(
        f"import {package}.{name};\n"
        for package, names in known.items()
        for name in named.intersection(names.split())
    )
    return f"// {NOTICE}\npackage {context['package']};\n\n{''.join(imports)}\n{body}"


def _past_the_limits(contract: Contract) -> Iterator[str]:
    for node in (contract.root, *contract.nodes()):
        if len(children(node)) > _MOST_MEMBERS:
            place = contract.family.bundle.origin(node.schema.pointers[0])
            yield f"{place}: a Java class cannot hold this many keys, variants or events"
