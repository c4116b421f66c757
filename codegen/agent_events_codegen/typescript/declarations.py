"""The model's nodes as TypeScript types."""

from __future__ import annotations

from agent_events.contract.model import (
    Array,
    Field,
    Map,
    Node,
    Nothing,
    Object,
    Scalar,
    Tagged,
    Tuple,
    Union,
)

from ..emitting import comment_lines
from .names import INHERITED, literal, type_name


def type_of(node: Node) -> str:
    return " | ".join(_alternatives(node))


def alternatives(node: Node) -> list[str]:
    """The union that defines a node's type, even if it has a name."""
    match node:
        case Scalar(values=None):
            return ["number" if node.type == "integer" else node.type]
        case Scalar():
            return list(dict.fromkeys(map(literal, node.values or ())))
        case Array():
            return [f"{_operand(node.items)}[]"]
        case Tuple():
            items = [
                type_of(each) if n < node.min_size else f"{_operand(each)}?"
                for n, each in enumerate(node.prefix)
            ]
            rest = [] if isinstance(node.rest, Nothing) else [f"...{_operand(node.rest)}[]"]
            return [f"[{', '.join(items + rest)}]"]
        case Map():
            return [f"{{ [key: string]: {type_of(node.values)} }}"]
        case Union() | Tagged():
            return list(dict.fromkeys(each for branch in node.branches for each in _alternatives(branch)))
    return ["never" if isinstance(node, Nothing) else "unknown"]


def field_type(field: Field) -> str:
    """Where such a key is left out, the object still has it, by inheritance."""
    is_inherited = not field.required and field.key in INHERITED and not field.key.startswith("__")
    return type_of(field.node) + f" | globalThis.Object[{literal(field.key)}]" * is_inherited


def rest_type(node: Object) -> str | None:
    """The type of an index signature, which must fit the declared keys too.

    An object whose other keys have no type gets none, so that a misspelt key in a literal does not compile.
    """
    if type_of(node.rest) in ("unknown", "never"):
        return None if node.fields else type_of(node.rest)
    optional = ["undefined" for field in node.fields if not field.required]
    return " | ".join(dict.fromkeys([type_of(node.rest), *map(field_type, node.fields), *optional]))


def doc_comment(text: str, indent: str = "") -> str:
    lines = [line.replace("*/", r"*\/") for line in comment_lines(text)]
    if len(lines) > 1:
        return "".join(
            f"{indent}{line}".rstrip() + "\n" for line in ["/**", *(f" * {each}" for each in lines), " */"]
        )
    return f"{indent}/** {lines[0]} */\n" if lines else ""


def _alternatives(node: Node) -> list[str]:
    return [type_name(node.name)] if node.name else alternatives(node)


def _operand(node: Node) -> str:
    return f"({type_of(node)})" if len(_alternatives(node)) > 1 else type_of(node)
