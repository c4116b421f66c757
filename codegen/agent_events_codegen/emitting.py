"""What the emitters of TypeScript, Go, Rust and Java share."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from agent_events.contract.errors import ContractError
from agent_events.contract.model import Contract, Node, Scalar

from . import MARK
from .ecma import Dialect, Unportable, portable

NOTICE = f"{MARK}. Do not edit."


class Templates:
    """The files that lie beside an emitter's code: its `templates` folder, and others that it only copies."""

    def __init__(self, package: str, **filters: Callable[..., Any]) -> None:
        self._folder = Path(str(files(package)))
        self._environment = Environment(
            loader=PackageLoader(package),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self._environment.filters.update(filters)

    def render(self, template: str, /, **context: Any) -> str:
        return self._environment.get_template(template).render(context)

    def fixed(self, folder: str) -> dict[str, str]:
        """The text of each file in a folder, by its path from there."""
        root = self._folder / folder
        texts = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
        return {name: texts[name].read_text("utf-8") for name in sorted(texts)}


def comment_lines(text: str, width: int = 100) -> list[str]:
    """A description as lines that hold no control character. An empty line parts two paragraphs."""
    lines: list[str] = []
    for line in text.strip().splitlines():
        plain = "".join(character if character.isprintable() else " " for character in line).strip()
        if plain or (lines and lines[-1]):
            lines += textwrap.wrap(plain, width, break_long_words=False, break_on_hyphens=False) or [""]
    return lines if any(lines[-1:]) else lines[:-1]


def scalars(contract: Contract) -> Iterator[Scalar]:
    """Every scalar, and those that it excludes."""

    def within(node: Node) -> Iterator[Scalar]:
        if isinstance(node, Scalar):
            yield node
            for excluded in node.excluded:
                yield from within(excluded)

    return (scalar for node in contract.nodes() for scalar in within(node))


def refuse_inexact(contracts: Iterable[Contract], language: str, dialect: Dialect | None = None) -> None:
    """Raises `ContractError` with each keyword that the model lacks, and each pattern that `dialect` does."""
    faults = [
        f"{contract.family.bundle.origin(pointer)}: {language} code cannot check {what}"
        for contract in contracts
        for pointer, what in _inexact(contract, dialect)
    ]
    if faults:
        raise ContractError.of(faults)


def _inexact(contract: Contract, dialect: Dialect | None) -> Iterator[tuple[str, str]]:
    for node in contract.nodes():
        yield from ((pointer, "this keyword") for pointer in node.unmodelled)
    if dialect is None:
        return
    for scalar in scalars(contract):
        for pointer, pattern in scalar.schema.each("pattern").items() if scalar.patterns else ():
            try:
                portable(pattern, dialect)
            except Unportable as error:
                yield pointer, f"a pattern with {error}"
