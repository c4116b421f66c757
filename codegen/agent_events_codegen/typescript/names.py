"""How the model's names and values are spelt in TypeScript."""

from __future__ import annotations

import json
import re
from typing import Any

from agent_events.contract.model import Contract, Node, Reference

from ..ecma import Dialect, portable

DIALECT = Dialect(boundary=r"\b", non_boundary=r"\B", lookaround=True)
MAX_SAFE_INTEGER = 2**53 - 1
# What every object inherits, so that it seems to have these keys.
INHERITED = {
    *("constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString"),
    *("valueOf", "__proto__", "__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__"),
}
# What a family's module exports besides the names of its schemas.
_EXPORTED = {
    *("AgentEventBus", "AgentEventMap", "BusOptions", "Code", "Entry", "Envelope", "EventOf", "EventType"),
    *("InvalidEvent", "Options", "Problem", "ReadOptions", "ReadSource", "Recordable", "RecordOptions"),
    *("StreamEvent", "UnknownEvent", "UnknownEventType"),
}
_IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)


def named_nodes(contract: Contract) -> list[Node]:
    """Those that get a type, a check and a shape of their own. Any other is written out where it stands."""
    return [node for node in contract.nodes() if node.name and not isinstance(node, Reference)]


def type_name(name: str) -> str:
    """No name of the model has an underscore, so this one is free."""
    return f"{name}_" if name in _EXPORTED else name


def guard_name(name: str, contract: Contract) -> str:
    if name.endswith("Event"):
        return f"is{name}"
    return f"is{name}Event" + "_" * (f"{name}Event" in contract.definitions)


def literal(value: Any) -> str:
    return json.dumps(value)


def exact(value: Any) -> str:
    """A literal that keeps every digit of an integer."""
    return f"{value}n" if type(value) is int and abs(value) > MAX_SAFE_INTEGER else literal(value)


def property_name(key: str) -> str:
    return key if _IDENTIFIER.fullmatch(key) else literal(key)


def member(holder: str, key: str) -> str:
    if key in INHERITED:
        return f"rules.own({holder}, {literal(key)})"
    return f"{holder}.{key}" if _IDENTIFIER.fullmatch(key) else f"{holder}[{literal(key)}]"


def pattern_tests(patterns: tuple[str, ...], text: str) -> list[str]:
    """Patterns are respelt even for JavaScript, which would refuse many a harmless escape such as `\\_`."""
    searches = (search for pattern in patterns for search in portable(pattern, DIALECT))
    return [f"{'' if found else '!'}/{_regex(regex)}/u.test({text})" for regex, found in searches]


def _regex(portable: str) -> str:
    return portable.replace(r"\A", "^").replace(r"\z", "$").replace(r"\x{", r"\u{") or "(?:)"
