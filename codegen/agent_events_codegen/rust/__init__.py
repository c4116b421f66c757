"""Writes a Cargo package: a module for each family, and the runtime that they share."""

from __future__ import annotations

import re

from agent_events.contract.errors import ContractError
from agent_events.contract.model import Contract

from ..emitting import NOTICE, Templates, refuse_inexact, scalars
from .declarations import Types
from .rules import DIALECT, Rules
from .spelling import KEYWORDS, doc, module_names, string, type_name

_TEMPLATES = Templates(__package__, doc=doc, string=string, type_name=type_name)
_TAKEN_CRATES = (
    *KEYWORDS,
    "std",
    "core",
    "alloc",
    "test",
    "serde",
    "serde_json",
    "regex",
    "memchr",
    "simdutf8",
    "base64",
)
_MOST_DIGITS = 37  # of a divisor, for the runtime's arithmetic in u128


def emit(contracts: list[Contract], package: str | None) -> dict[str, str]:
    package = package or "events"
    crate = package.replace("-", "_")
    if not re.fullmatch("[a-z][a-z0-9]*(_[a-z0-9]+)*", crate) or crate in _TAKEN_CRATES:
        raise ContractError.of(
            [f"--package: {package!r} cannot name a Rust crate; choose one like shop-events"]
        )
    refuse_inexact(contracts, "Rust", DIALECT)
    _refuse_long_divisors(contracts)

    modules = module_names(contract.family.name for contract in contracts)
    shared = {"notice": NOTICE, "package": package, "crate": crate, "modules": modules}
    files = {
        path: _TEMPLATES.render(f"{path}.j2", **shared)
        for path in ("Cargo.toml", "README.md", "rustfmt.toml")
    }
    files["src/lib.rs"] = _TEMPLATES.render("lib.rs.j2", **shared)
    files |= {
        f"src/runtime/{name}": f"// {NOTICE}\n\n{text}" for name, text in _TEMPLATES.fixed("runtime").items()
    }
    for contract in contracts:
        types = Types(contract)
        context = {
            "contract": contract,
            "declarations": list(types.declarations()),
            "events": list(types.events()),
        }
        for name in ("mod.rs", "codecs.rs", "rules.rs"):
            text = _TEMPLATES.render(f"{name}.j2", rules=Rules(contract), **shared, **context)
            files[f"src/{modules[contract.family.name]}/{name}"] = text
    return files


def _refuse_long_divisors(contracts: list[Contract]) -> None:
    faults = [
        f"{contract.family.bundle.origin(pointer)}: Rust code cannot check a divisor of so many digits"
        for contract in contracts
        for scalar in scalars(contract)
        for pointer, unit in scalar.schema.each("multipleOf").items()
        if unit in scalar.multiple_of and len(repr(unit).rstrip("0")) > _MOST_DIGITS
    ]
    if faults:
        raise ContractError.of(faults)
