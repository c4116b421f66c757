"""Emits a family's reference page."""

import json
import re

from agent_events.contract.model import Anything, Array, Contract, Map, Node, Nothing, Object, Scalar, Tuple
from agent_events.runtime.describe import describe_type
from agent_events.runtime.display import printable

from .. import MARK
from .names import PythonNames, class_name


def reference_page(contract: Contract) -> str:
    names, family = PythonNames(contract), contract.family
    where = (
        f"The key {_code(family.tag)} holds an event's type."
        if family.tag
        else "No key holds an event's type."
    )
    lines = [
        f"<!-- {MARK}. Do not edit. -->",
        f"# {family.name} events\n",
        f"{where} An object may also hold keys that are not listed, unless it is said to be closed.",
        "An optional key is never null, unless null is among its values.",
        "Where a key's Python attribute has another name, that name stands beside it.\n",
        "| Type | Class | Guard | `EventType` |\n|---|---|---|---|",
    ]
    for kind, event in contract.events.items():
        guard, member = names.guards[event], names.members[kind.type]
        lines.append(f"| {_code(kind.type)} | {_link(event)} | `{guard}` | `{member}` |")
    events = list(contract.events.values())
    parts = [
        node for node in contract.definitions.values() if isinstance(node, Object) and node not in events
    ]
    for heading, objects in (("Events", events), ("Objects inside events", parts)):
        lines += [f"\n## {heading}"] * bool(objects)
        for node in objects:
            lines += _section(contract, names, node)
    return "\n".join(lines) + "\n"


def _section(contract: Contract, names: PythonNames, node: Object) -> list[str]:
    notes = ["**Deprecated.**" if node.schema.first("deprecated") else "", _text(node.description)]
    if isinstance(node.rest, Nothing):
        notes.append("It is closed.")
    elif not isinstance(node.rest, Anything):
        notes.append(f"Each other key holds {_value(contract, node.rest)}.")
    lines = [f"\n### {class_name(node.name)}\n", " ".join(filter(None, notes)) + "\n"]
    lines.append("| Key | Value | Required | Meaning |\n|---|---|---|---|")
    for field in node.fields:
        attribute = names.attribute(node, field)
        key = _code(field.key) + (f" (`.{attribute}`)" if attribute != field.key else "")
        required = "yes" if field.required else "no"
        required += "".join(f", by default {_code(json.dumps(each))}" for each in field.defaults)
        lines.append(f"| {key} | {_value(contract, field.node)} | {required} | {_text(field.description)} |")
    if examples := node.schema.first("examples"):
        lines += ["\n```json", *map(json.dumps, examples), "```"]
    return lines


def _value(contract: Contract, node: Node, depth: int = 3) -> str:
    return " or ".join(dict.fromkeys(_leaf(contract, leaf, depth) for leaf in contract.leaves(node)))


def _leaf(contract: Contract, leaf: Node, depth: int) -> str:
    match leaf:
        case Object():
            return _link(leaf)
        case Scalar():
            listed = ", ".join(_code(json.dumps(value, ensure_ascii=False)) for value in leaf.values or ())
            return listed or _text(describe_type(leaf.schema, leaf.type))
        case Tuple() if depth:
            items = "; ".join(_value(contract, each, depth - 1) for each in leaf.prefix)
            return f"an array that starts ({items})"
        case Array() | Tuple() | Map():
            words = describe_type(leaf.schema, "object" if isinstance(leaf, Map) else "array")
            inner = leaf.items if isinstance(leaf, Array) else leaf.values if isinstance(leaf, Map) else None
            if inner is None or isinstance(inner, Anything) or not depth:
                return words
            return f"{words} (each value {_value(contract, inner, depth - 1)})"
    return "any JSON" if isinstance(leaf, Anything) else "nothing"


def _link(node: Object) -> str:
    return f"[{class_name(node.name)}](#{class_name(node.name).lower()})"


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " * ("`" in text or not text)
    return fence + padding + printable(text).replace("|", "\\|") + padding + fence


def _text(text: str) -> str:
    """Markdown on one line, with no HTML, no image and no table cell of its own."""
    text = printable(re.sub(r"\s+", " ", text).strip())
    return text.replace("|", "\\|").replace("<", "&lt;").replace("![", "!\\[").replace("```", "\\`\\`\\`")
