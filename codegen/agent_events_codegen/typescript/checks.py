"""The model's nodes as JavaScript conditions, which give the verdict and no reason."""

from __future__ import annotations

from collections.abc import Iterator

from agent_events.contract.model import (
    Anything,
    Array,
    Contract,
    Field,
    Map,
    Node,
    Nothing,
    Object,
    Scalar,
    Tagged,
    Tuple,
    Union,
    children,
)

from .names import literal, member, pattern_tests

_TYPE_TESTS = {
    "null": "{} === null",
    "boolean": 'typeof {} === "boolean"',
    "string": 'typeof {} === "string"',
    "integer": "Number.isInteger({})",
    "number": "Number.isFinite({})",
}


def check(node: Node, value: str) -> str:
    """A condition that can stand beside `&&` or `||`. It never holds for `undefined`."""
    if node.name:
        return f"is{node.name}({value})"
    return _joined("&&", conditions(node, value))


def conditions(node: Node, value: str = "value") -> list[str]:
    """All that must hold of a value, even if the node has a name."""
    match node:
        case Scalar():
            return list(_of_scalar(node, value))
        case Array() | Tuple():
            return list(_of_array(node, value))
        case Map() | Object():
            return list(_of_object(node, value))
        case Union(exclusive=True):
            return [f"rules.exactlyOne({', '.join(check(each, value) for each in node.branches)})"]
        case Union() | Tagged():
            return [_joined("||", [check(each, value) for each in node.branches])]
    return ["false" if isinstance(node, Nothing) else f"{value} !== undefined"]


def nested_choices(contract: Contract) -> set[Node]:
    """The unions that may go down into a value more than once, and there meet another that does."""
    parents: dict[Node, list[Node]] = {}
    for node in contract.nodes():
        for child in children(node):
            parents.setdefault(contract.resolve(child), []).append(node)
    choices = [node for node in contract.nodes() if _is_choice(contract, node)]
    above: set[Node] = set()
    pending = list(choices)
    while pending:
        new = set(parents.get(pending.pop(), ())) - above
        above |= new
        pending += new
    return above.intersection(choices)


def _is_choice(contract: Contract, node: Node) -> bool:
    branches = node.branches if isinstance(node, Union) else ()
    return sum(any(map(children, contract.leaves(branch))) for branch in branches) > 1


def _of_scalar(node: Scalar, value: str) -> Iterator[str]:
    if node.values is not None:
        yield _joined("||", [f"{value} === {literal(each)}" for each in node.values])
        return
    yield _TYPE_TESTS[node.type].format(value)
    bounds = {
        ">=": node.minimum,
        "<=": node.maximum,
        ">": node.exclusive_minimum,
        "<": node.exclusive_maximum,
    }
    yield from (f"{value} {sign} {literal(bound)}" for sign, bound in bounds.items() if bound is not None)
    yield from (f"rules.isMultiple({value}, {literal(step)})" for step in node.multiple_of)
    if node.min_length or node.max_length is not None:
        lengths = [str(each) for each in (node.min_length, node.max_length) if each is not None]
        yield f"rules.hasLength({value}, {', '.join(lengths)})"
    yield from pattern_tests(node.patterns, value)
    yield from (f"!({check(each, value)})" for each in node.excluded)


def _of_array(node: Array | Tuple, value: str) -> Iterator[str]:
    prefix, rest = (node.prefix, node.rest) if isinstance(node, Tuple) else ((), node.items)
    yield f"rules.isArray({value})"
    yield from _of_size(node, f"{value}.length")
    for index, item in enumerate(prefix):
        yield f"({value}.length <= {index} || {check(item, f'{value}[{index}]')})"
    if isinstance(rest, Nothing):
        yield f"{value}.length <= {len(prefix)}"
    elif not isinstance(rest, Anything):
        items = f"{value}.slice({len(prefix)})" if prefix else value
        yield f"{items}.every((item: any) => {check(rest, 'item')})"
    if node.unique:
        yield f"rules.isUnique({value})"


def _of_object(node: Map | Object, value: str) -> Iterator[str]:
    fields, rest = (node.fields, node.rest) if isinstance(node, Object) else ((), node.values)
    yield f"rules.isRecord({value})"
    # A tag comes first, so that a union's other variants are refused before anything is walked.
    for field in sorted(fields, key=lambda field: not isinstance(field.node, Scalar)):
        yield from _of_field(field, member(value, field.key))
    yield from _of_size(node, f"rules.keysOf({value}).length")
    if not isinstance(rest, Anything):
        allowed = [f"key === {literal(field.key)}" for field in fields] + [check(rest, "item")]
        parameters = ("_" if isinstance(rest, Nothing) else "item") + ", key" * bool(fields)
        yield f"rules.everyMember({value}, ({parameters}) => {' || '.join(allowed)})"


def _of_field(field: Field, value: str) -> Iterator[str]:
    if field.required:
        yield check(field.node, value)
    elif not isinstance(field.node, Anything):
        yield f"({value} === undefined || {check(field.node, value)})"


def _of_size(node: Array | Tuple | Map | Object, size: str) -> Iterator[str]:
    if node.min_size:
        yield f"{size} >= {node.min_size}"
    if node.max_size is not None:
        yield f"{size} <= {node.max_size}"


def _joined(operator: str, operands: list[str]) -> str:
    return operands[0] if len(operands) == 1 else f"({f' {operator} '.join(operands)})"
