"""Cases that try each rule of a schema, one change at a time. They carry no verdict."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from agent_events.contract.model import (
    Anything,
    Array,
    Contract,
    Map,
    Node,
    Nothing,
    Object,
    Scalar,
    Tuple,
    member,
    type_of_leaf,
)
from agent_events.contract.samples import LONGEST, PLAIN, NoSample, Samples, strings
from agent_events.contract.words import unused
from agent_events.runtime.bundle import Kind
from agent_events.runtime.subschema import type_of

# The wrong type that a lax validator is likeliest to convert.
_LOOKALIKES = {"string": 1, "integer": "1", "number": "1", "boolean": 1, "array": {}, "object": []}
_DEEPEST = 12


class Case(NamedTuple):
    """`value` differs from a valid one only at `path`, where the bundle's schemas at `pointers` apply."""

    path: tuple[str | int, ...]
    label: str
    value: Any
    pointers: tuple[str, ...] = ()


class Cases:
    """Every field is tried for presence and type. The edges of a rule are tried where it first stands."""

    def __init__(self, contract: Contract, samples: Samples) -> None:
        self._contract, self._samples = contract, samples
        self._seen: set[object] = set()

    def smallest_events(self) -> dict[Kind, Any]:
        """Each event's smallest form, the shortest first."""
        found = {}
        for kind, event in self._contract.events.items():
            with suppress(NoSample):
                found[kind] = self._samples.first(event.schema, "object")
        return dict(sorted(found.items(), key=lambda each: len(str(each[1]))))

    def of_event(self, event: Object) -> Iterator[Case]:
        with suppress(NoSample):
            yield Case((), "smallest", self._samples.first(event.schema, "object"))
        for number, example in enumerate(event.schema.first("examples", ()), 1):
            yield Case((), f"example {number}", example)
        # The tag is the same rule in every event, so `of_any_event` tries it once.
        yield from (case for case in self._inside(event, 0) if case.path[:1] != (self._contract.family.tag,))

    def of_any_event(self, base: dict[str, Any]) -> Iterator[Case]:
        for kind, value in (PLAIN | {"array": [base]}).items():
            if kind != "object":
                yield Case((), f"{kind} instead of an event", value)
        for key in ("__proto__", "constructor", ""):
            yield Case((key,), "unknown key", base | {key: {"type": 1}})
        if (tag := self._contract.family.tag) is None:
            yield Case((), "empty", {})
            return
        name = base.get(tag, self._contract.family.types[0])
        untagged = {key: value for key, value in base.items() if key != tag}
        for label, value in {
            "missing": untagged,
            "key in capitals": untagged | {tag.swapcase(): name},
            "only under __proto__": untagged | {"__proto__": {tag: name}},
            "null": base | {tag: None},
            "in an array": base | {tag: [name]},
            "unknown": base | {tag: unused("other", self._contract.family.types)},
            "in the other letter case": base | {tag: name.swapcase()},
            "named like a JavaScript member": base | {tag: "constructor"},
        }.items():
            yield Case((tag,), label, value)

    def _of_field(self, node: Node, depth: int) -> Iterator[Case]:
        leaves = self._contract.leaves(node)
        kinds = list(map(type_of_leaf, leaves))
        yield Case((), "null", None)
        lookalikes = [_LOOKALIKES[kind] for kind in kinds if kind in _LOOKALIKES]
        if wrong := [value for value in [*lookalikes, *PLAIN.values()] if _is_none_of(value, kinds)]:
            yield Case((), "wrong type", wrong[0])
        for leaf, kind in zip(leaves, kinds, strict=True):
            as_variant = f" ({leaf.name})" if kinds.count("object") > 1 and leaf.name else ""
            with suppress(NoSample):
                if kind not in (None, "null") and len(leaves) > 1:
                    yield Case((), f"as {kind}{as_variant}", self._samples.first(leaf.schema, kind or ""))
            yield from (case._replace(label=case.label + as_variant) for case in self._inside(leaf, depth))

    def _inside(self, leaf: Node, depth: int) -> Iterator[Case]:
        rules = (
            repr(vars(leaf) | {"schema": None, "name": ""})
            if isinstance(leaf, Scalar) and not leaf.excluded
            else leaf
        )
        if rules in self._seen or depth > _DEEPEST:
            return
        self._seen.add(rules)
        with suppress(NoSample):
            yield from (Case((), label, value, leaf.schema.pointers) for label, value in self._edges(leaf))
        if isinstance(leaf, Object | Map):
            declared = leaf.schema.declared
            for step in (*declared, unused("x", declared)):
                yield from self._at(leaf, step, depth)
        elif isinstance(leaf, Array | Tuple) and leaf.max_size != 0:
            for index in range(leaf.schema.prefix + 1):
                yield from self._at(leaf, index, depth)

    def _at(self, container: Array | Tuple | Map | Object, step: str | int, depth: int) -> Iterator[Case]:
        schema, node, samples = container.schema, member(container, step), self._samples
        inner = schema.member(step) if isinstance(step, str) else schema.item(step)
        with suppress(NoSample):
            if isinstance(step, str) and step not in schema.declared and isinstance(node, Anything | Nothing):
                yield Case((step,), "unknown key", samples.holding(schema, step, [None]), inner.pointers)
                return
            if step in schema.required:
                rest = {key: value for key, value in samples.first(schema, "object").items() if key != step}
                yield Case((step,), "missing", rest)
            else:
                yield Case((step,), "present", samples.holding(schema, step, samples.smallest(inner)))
            for path, label, value, pointers in self._of_field(node, depth + 1):
                yield Case(
                    (step, *path), label, samples.holding(schema, step, value), pointers or inner.pointers
                )

    def _edges(self, leaf: Node) -> Iterator[tuple[str, Any]]:
        schema = leaf.schema
        if isinstance(leaf, Anything):
            yield from ((f"any {name}", value) for name, value in PLAIN.items())
        elif isinstance(leaf, Scalar):
            yield from _scalar_edges(leaf)
            if leaf.type in ("integer", "number"):
                number = self._samples.first(schema, leaf.type)
                yield from {"with a zero fraction": float(number), "with a fraction": number + 0.5}.items()
        elif isinstance(leaf, Array | Tuple):
            for label, size in _sizes("Items", leaf.min_size, leaf.max_size):
                yield label, self._samples.array(schema, size)
            if leaf.unique:
                yield "an item twice", self._samples.array(schema, 1) * max(leaf.min_size, 2)
        if leaf.unmodelled:
            yield from (
                (f"sample {n}", value) for n, value in enumerate(islice(self._samples.values(schema), 8), 1)
            )


def _scalar_edges(leaf: Scalar) -> Iterator[tuple[str, Any]]:
    yield from ((f"value {value}", value) for value in leaf.values or ())
    yield from (
        (f"excluded value {value}", value) for each in leaf.excluded for value in (each.values or ())[:2]
    )
    if leaf.type in ("integer", "number"):
        yield from {"boolean": True, "above 2^64": 2**64 + 1, "negative": -1}.items()
        for keyword, bound, beyond in (
            ("minimum", leaf.minimum, -1),
            ("maximum", leaf.maximum, 1),
            ("exclusiveMinimum", leaf.exclusive_minimum, 1),
            ("exclusiveMaximum", leaf.exclusive_maximum, -1),
        ):
            if bound is not None:
                yield from {f"at {keyword}": bound, f"past {keyword}": bound + beyond}.items()
    elif leaf.type == "string" and leaf.values:
        yield "unknown value", unused("other", leaf.values)
        yield "in the other letter case", leaf.values[0].swapcase()
    elif leaf.patterns:
        yield from _pattern_edges(list(filter(leaf.schema.accepts, strings(leaf.schema))))
    elif leaf.type == "string":
        yield from {"empty": "", "beyond ASCII": "\u00e9\u2028\U0001f600", "NUL": "\0"}.items()
    for label, size in _sizes("Length", leaf.min_length, leaf.max_length):
        yield label, next((text for text in strings(leaf.schema, size) if len(text) == size), "a" * size)
        # JavaScript counts an emoji as two characters, and Go as four.
        yield f"emoji {label}", "\U0001f600" * size


def _sizes(ending: str, least: int, most: int | None) -> Iterator[tuple[str, int]]:
    if 0 < least < LONGEST:
        yield from {f"at min{ending}": least, f"past min{ending}": least - 1}.items()
    if most is not None and most < LONGEST - 1:
        yield from {f"at max{ending}": most, f"past max{ending}": most + 1}.items()


def _is_none_of(value: Any, kinds: list[str | None]) -> bool:
    kind = type_of(value)
    return value is not None and not {None, kind, "number" if kind == "integer" else kind} & {*kinds}


def _pattern_edges(matches: list[str]) -> Iterator[tuple[str, str]]:
    short = [text for text in matches if 0 < len(text) < 40] or matches
    spread = short[:: len(short) // 6 + 1]
    yield from ((f"match {number}", text) for number, text in enumerate(spread, 1))
    for text in spread[-1:]:
        yield "empty", ""
        yield "final newline", text + "\n"
        yield "leading space", " " + text
        yield "with a suffix", text + "[a]"
        yield "first character cut", text[1:]
        yield "twice", text * 2
        yield "in the other letter case", text.swapcase()
        yield "Arabic digits", text.translate({ord("0") + n: 0x660 + n for n in range(10)})
        yield from ((f"ending in {character}", text[:-1] + character) for character in "-_")
