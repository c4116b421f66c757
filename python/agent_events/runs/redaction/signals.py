"""The words by which a family's mapper tells an outcome from text or a value that the schema leaves free."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import ModuleType
from typing import NamedTuple

from ..activities import MESSAGE_KEYS

_TAG = re.compile("</?[a-z_]+>")
_WORD = re.compile("[A-Za-z_-]{1,40}")
_FLAGS = ("true", "false", "yes", "no", "0", "1")


class Signals(NamedTuple):
    keys: frozenset[str]
    words: frozenset[str]
    ignores_case: bool
    markup: re.Pattern[str] | None  # splits a text at tags such as <error>
    prefixes: list[str]  # what it gives to `startswith`, the longest first
    suffixes: list[str]  # and to `endswith`
    phrases: list[str]  # what it looks for with `in`

    def is_word(self, text: str) -> bool:
        return text in self.words or text.lower() in (self.words if self.ignores_case else _FLAGS)


def signals_of(mapper: object) -> Signals:
    """They are read from the mapper's source, so that no list can fall behind it."""
    nodes = [node for module in _modules_of(mapper) for node in _nodes_of(module)]
    edges: dict[str, set[str]] = {"startswith": set(), "endswith": set()}
    phrases = set()
    for node in nodes:
        match node:
            case ast.Call(func=ast.Attribute(attr=method), args=[argument]) if method in edges:
                edges[method].update(_literals(ast.walk(argument)))
            case ast.Compare(left=ast.Constant(value=str(phrase)), ops=[ast.In() | ast.NotIn()]):
                phrases.add(phrase)
    literals = _literals(nodes)
    tags = "|".join(set(_TAG.findall(" ".join(literals))))
    words = frozenset([*filter(_WORD.fullmatch, literals), *_FLAGS])
    return Signals(
        words.union(MESSAGE_KEYS),
        words,
        any(isinstance(node, ast.Attribute) and node.attr in ("lower", "casefold") for node in nodes),
        re.compile(f"({tags})") if tags else None,
        sorted(edges["startswith"], key=len, reverse=True),
        sorted(edges["endswith"], key=len, reverse=True),
        sorted(phrases),
    )


def _modules_of(mapper: object) -> set[ModuleType]:
    """Its own, and those of its package whose code it imports."""
    if mapper is None or (home := inspect.getmodule(mapper)) is None:
        return set()
    helpers = [
        inspect.getmodule(each) for each in vars(home).values() if callable(each) or inspect.ismodule(each)
    ]
    siblings = [
        each for each in helpers if each and home.__package__ and each.__package__ == home.__package__
    ]
    return {home, *siblings}


def _nodes_of(module: ModuleType) -> Iterator[ast.AST]:
    with suppress(OSError):  # with no source, the comparison of outcomes still tells what was lost
        yield from ast.walk(ast.parse(inspect.getsource(module)))


def _literals(nodes: Iterable[ast.AST]) -> list[str]:
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
