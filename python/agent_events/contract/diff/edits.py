"""Lists what differs between two forms of one event, in plain words. It passes no judgement."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from ...runtime.describe import describe, describe_type
from ...runtime.display import quoted
from ...runtime.subschema import ANNOTATIONS, Schema, Subschema
from ..model import Anything, Array, Map, Node, Nothing, Object, Scalar, Tuple, member, type_of_leaf
from ..oracle import same_json
from ..words import unused
from .sets import Sets, declares_other_keys, rules_of

# Of a side's nodes, just what an edit is about: as that side writes it, or else as it reads it.
Aspect: TypeAlias = Callable[[Sets, list[Node], bool], Schema]


class Place(NamedTuple):
    """The nodes that stand at one place on each side, and the way there from the event."""

    nodes: tuple[list[Node], list[Node]]
    outer: Place | None = None
    step: str | int | None = None  # None between a union and its leaf
    label: str | None = None  # the step as a report shows it

    @property
    def path(self) -> tuple[str, ...]:
        return (*(self.outer.path if self.outer else ()), *([] if self.label is None else [self.label]))


class Edit(NamedTuple):
    place: Place
    words: str  # empty for a check that is reported only if it fails
    aspect: Aspect | None = None  # None for an annotation
    key: str | None = None


class Editor:
    def __init__(self, old: Sets, new: Sets, is_same: Callable[[Subschema, Subschema], bool]) -> None:
        self._sides, self._is_same = (old, new), is_same
        self.repeated: set[tuple[Node, Node]] = set()  # the pairs that stand in several places

    def edits(self, old: list[Node], new: list[Node]) -> Iterator[Edit]:
        """Two parts that stand in several places are compared once, where they first do."""
        seen = set()
        for place in (pending := [Place((old, new))]):
            was, now = (
                [leaf for node in nodes for leaf in side.contract.leaves(node)]
                for side, nodes in zip(self._sides, place.nodes, strict=True)
            )
            if place.outer and self._is_same(place.nodes[0][0].schema, place.nodes[1][0].schema):
                continue
            pairs, gone, added = _paired(was, now)
            if gone or added:
                yield Edit(
                    place, _words_on_branches(was, now, gone, added), partial(_branches, [*gone, *added])
                )
            if any(side.is_exclusive(nodes) for side, nodes in zip(self._sides, place.nodes, strict=True)):
                yield Edit(place, "", _whole)
            for pair in pairs:
                if pair in seen:
                    self.repeated.add(pair)
                else:
                    seen.add(pair)
                    leaves = Place(([pair[0]], [pair[1]]), place)
                    yield from _of_leaves(leaves, *pair)
                    pending += _inner_places(leaves, *pair)


def _paired(was: list[Node], now: list[Node]) -> tuple[list[tuple[Node, Node]], list[Node], list[Node]]:
    """The leaves that are forms of each other, the likest first, and those that only one side has."""
    pairs, gone, added = [], [*was], [*now]
    for old, new in sorted(
        ((a, b) for a in was for b in now if _may_pair(a, b)), key=_likeness, reverse=True
    ):
        if old in gone and new in added:
            pairs.append((old, new))
            gone.remove(old)
            added.remove(new)
    return pairs, *([each for each in leaves if not isinstance(each, Nothing)] for leaves in (gone, added))  # type: ignore[return-value]


def _may_pair(old: Node, new: Node) -> bool:
    """They have one type, and no tag that says otherwise."""
    if isinstance(old, Nothing) or isinstance(new, Nothing) or type_of_leaf(old) != type_of_leaf(new):
        return False
    theirs = new.schema.fixed
    return old.name == new.name or all(
        theirs.get(key, word) == word for key, word in old.schema.fixed.items()
    )


def _likeness(pair: tuple[Node, Node]) -> tuple[Any, ...]:
    old, new = (each.schema for each in pair)
    shared, every = old.declared.keys() & new.declared, old.declared.keys() | new.declared
    is_named_alike = bool(old.first("title")) and old.first("title") == new.first("title")
    return (
        old.fixed == new.fixed,
        is_named_alike,
        len(shared) - len(every),
        old.required == new.required,
        rules_of(pair[0]) == rules_of(pair[1]),
    )


def _of_leaves(place: Place, old: Node, new: Node) -> Iterator[Edit]:
    yield from _annotations(place, old.schema, new.schema)
    if words := "; ".join(_words_on_rules(old, new)):
        yield Edit(place, words, _rules)
    if old.unmodelled or new.unmodelled:
        was, now = (
            {at.rpartition("/")[2]: _beside(each.schema, at) for at in each.unmodelled} for each in (old, new)
        )
        changed = [keyword for keyword in was | now if not same_json(was.get(keyword), now.get(keyword))]
        yield Edit(place, "; ".join(f"{keyword} changed" for keyword in changed), _whole)
    if isinstance(old, Object | Map):
        for key in old.schema.declared | new.schema.declared:
            before, after = (each.schema.declared.get(key) for each in (old, new))
            need = "required" if key in (new if after else old).schema.required else "optional"
            if not (before and after):
                words = f"new {need} field" if after else f"{need} field removed"
                yield Edit(place, words, partial(_field, key, True), key)
                continue
            if (key in old.schema.required) != (key in new.schema.required):
                yield Edit(place, f"is now {need}", partial(_field, key, False), key)
            yield from (edit._replace(key=key) for edit in _annotations(place, before, after))


def _inner_places(place: Place, old: Node, new: Node) -> Iterator[Place]:
    steps: list[tuple[str | int, str]] = []
    if isinstance(old, Object | Map):
        declared = old.schema.declared | new.schema.declared
        steps = [(key, key) for key in declared if key in old.schema.declared and key in new.schema.declared]
        steps.append((unused("x", declared), "*"))
    elif isinstance(old, Array | Tuple):
        prefix = max(old.schema.prefix, new.schema.prefix)
        steps = [*((index, str(index)) for index in range(prefix)), (prefix, "*")]
    for step, label in steps:
        yield Place(([member(old, step)], [member(new, step)]), place, step, label)  # type: ignore[arg-type]


def _annotations(place: Place, old: Subschema, new: Subschema) -> Iterator[Edit]:
    for keyword in ANNOTATIONS:
        was, now = (list(each.each(keyword).values())[:1] for each in (old, new))
        if not same_json(was, now):
            is_long = keyword in ("description", "examples")
            yield Edit(
                place,
                f"{keyword} changed" if is_long else f"{keyword} was {_shown(*was)}, is now {_shown(*now)}",
            )


def _beside(schema: Subschema, keyword_pointer: str) -> Any:
    """A keyword's value, with those that it works with."""
    holder, _, keyword = keyword_pointer.rpartition("/")
    partners = {"if": ("then", "else"), "contains": ("minContains", "maxContains")}.get(keyword, ())
    return [schema.bundle.at(holder).get(each) for each in (keyword, *partners)]


def _words_on_rules(old: Node, new: Node) -> Iterator[str]:
    was, now = rules_of(old), rules_of(new)
    if "enum" in was and "enum" in now:
        for words, ours, theirs in (("now also accepts", now, was), ("no longer accepts", was, now)):
            if values := [value for value in ours["enum"] if value not in theirs["enum"]]:
                yield f"{words} {', '.join(map(quoted, values))}"
    elif "enum" in was or "enum" in now:
        yield f"was {_described([old])}, is now {_described([new])}"
    else:
        for keyword in was | now:
            if was.get(keyword) != now.get(keyword):
                before, after = ([each[keyword]] if keyword in each else [] for each in (was, now))
                yield f"{keyword} was {_shown(*before)}, is now {_shown(*after)}"


def _words_on_branches(was: list[Node], now: list[Node], gone: list[Node], added: list[Node]) -> str:
    if gone and added:
        before, after = (was, now) if len(was + now) < 10 else (gone, added)
        return f"was {_described(before)}, is now {_described(after)}"
    return f"now also accepts {_described(added)}" if added else f"no longer accepts {_described(gone)}"


def _described(leaves: list[Node]) -> str:
    def words(leaf: Node) -> str:
        if isinstance(leaf, Anything) or (isinstance(leaf, Scalar) and leaf.values):
            return describe(leaf.schema)
        return (
            f"an object ({leaf.name})"
            if isinstance(leaf, Object)
            else describe_type(leaf.schema, type_of_leaf(leaf) or "")
        )

    return " or ".join(map(words, leaves))


def _shown(*value: Any) -> str:
    return quoted(*value) if value else "not set"


def _whole(side: Sets, nodes: list[Node], as_written: bool) -> Schema:
    return {"anyOf": [side.written(node) if as_written else side.read(node) for node in nodes]}


def _branches(unpaired: list[Node], side: Sets, nodes: list[Node], as_written: bool) -> Schema:
    own = [leaf for node in nodes for leaf in side.contract.leaves(node) if leaf in unpaired]
    return (_whole(side, own, True) if own else {"not": {}}) if as_written else _whole(side, nodes, False)


def _rules(side: Sets, nodes: list[Node], as_written: bool) -> Schema:
    return rules_of(nodes[0])


def _field(key: str, with_value: bool, side: Sets, nodes: list[Any], as_written: bool) -> Schema:
    [leaf] = nodes
    is_unsent = (
        as_written
        and isinstance(leaf, Object)
        and key not in leaf.schema.declared
        and not declares_other_keys(leaf)
    )
    value = {"not": {}} if is_unsent else _whole(side, [member(leaf, key)], as_written) if with_value else {}
    return {"type": "object", "properties": {key: value}, "required": [key] * (key in leaf.schema.required)}
