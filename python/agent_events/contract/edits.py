"""Lists what differs between two trees of one event, in plain words. It passes no judgement."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ..runtime.bundles import Schema
from .samples import listed
from .trees import ANYTHING, CHILDREN, NO_REFERENCES, requires
from .vocabulary import ANNOTATIONS

_LIMITS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern")


class Edit(NamedTuple):
    """`applied` is the old schema with this edit alone, and `undone` the new one with all but this."""

    path: tuple[str, ...]
    words: str
    applied: Schema
    undone: Schema


def edits(old: Schema, new: Schema) -> Iterator[Edit]:
    """The edits between two leaves of the same type."""
    yield from _notes(old, new)
    if words := [*_limit_words(old, new)]:
        rules = (*_LIMITS, "const", "enum", "not")
        yield Edit((), "; ".join(words), _taking(old, new, *rules), _taking(new, old, *rules))
    for keyword in CHILDREN:
        if keyword in old and keyword in new:
            inner = _node_edits(old[keyword], new[keyword])
            yield from _lifted(inner, ("*",), partial(_with, old, keyword), partial(_with, new, keyword))
        elif keyword in old or keyword in new:
            was, now = (_describe(each.get(keyword, ANYTHING)["anyOf"]) for each in (old, new))
            change = f"was {was}, is now {now}"
            yield Edit(("*",), change, _taking(old, new, keyword), _taking(new, old, keyword))
    for key in old.get("properties", {}) | new.get("properties", {}):
        yield from _field_edits(old, new, key)


def _field_edits(old: Schema, new: Schema, key: str) -> Iterator[Edit]:
    was, now = (each.get("properties", {}).get(key) for each in (old, new))
    if was is None or now is None or requires(old, key) != requires(new, key):
        need = "required" if requires(new if now else old, key) else "optional"
        words = f"is now {need}" if was and now else f"new {need} field" if now else f"{need} field removed"
        applied = _with_field(old, key, now and (was or now), requires(new, key))
        yield Edit((key,), words, applied, _with_field(new, key, was and (now or was), requires(old, key)))
    if was and now:
        into_old, into_new = (
            partial(_with_field, each, key, required=requires(each, key)) for each in (old, new)
        )
        yield from _lifted(_node_edits(was, now), (key,), into_old, into_new)


def _node_edits(old: Schema, new: Schema) -> Iterator[Edit]:
    if old == new:
        return
    yield from _notes(old, new)
    gone, added = list(old["anyOf"]), list(new["anyOf"])
    pairs = [(was, now) for was in gone for now in added if _are_kin(was, now)]
    for was, now in sorted(pairs, key=lambda pair: _likeness(*pair), reverse=True):
        if was in gone and now in added:
            gone.remove(was)
            added.remove(now)
            into_old, into_new = partial(_swapped, old, [was]), partial(_swapped, new, [now])
            yield from _lifted(edits(was, now), (), into_old, into_new)
    if gone or added:
        words = f"now also accepts {_describe(added)}" if added else f"no longer accepts {_describe(gone)}"
        if gone and added:
            words = f"was {_describe(old['anyOf'])}, is now {_describe(new['anyOf'])}"
        yield Edit((), words, _swapped(old, gone, *added), _swapped(new, added, *gone))


def _are_kin(old: Schema, new: Schema) -> bool:
    """Whether one may be an edited form of the other: the same type, and no tag that says otherwise."""
    tags = [{key: _tag(node) for key, node in each.get("properties", {}).items()} for each in (old, new)]
    differ = any(tag and tags[1].get(key) not in (None, tag) for key, tag in tags[0].items())
    return old.get("type") == new.get("type") and (not differ or old["title"] == new["title"])


def _tag(node: Schema) -> str | None:
    tag: str | None = node["anyOf"][0].get("const")
    return tag


def _likeness(old: Schema, new: Schema) -> tuple[bool, bool, int]:
    shared = old.get("properties", {}).keys() & new.get("properties", {}).keys()
    return old == new, old.get("title") == new.get("title"), len(shared)


def _notes(old: Schema, new: Schema) -> Iterator[Edit]:
    for keyword in ANNOTATIONS:
        if (was := _shown(old, keyword)) != (now := _shown(new, keyword)):
            is_long = keyword in ("description", "examples")
            yield Edit(
                (), f"{keyword} changed" if is_long else f"{keyword} was {was}, is now {now}", old, new
            )


def _limit_words(old: Schema, new: Schema) -> Iterator[str]:
    if listed(old) and listed(new):
        for words, ours, theirs in (("now also accepts", new, old), ("no longer accepts", old, new)):
            if values := sorted({*listed(ours)} - {*listed(theirs)}):
                yield f"{words} {', '.join(map(json.dumps, values))}"
    elif listed(old) or listed(new):
        yield f"was {_describe([old])}, is now {_describe([new])}"
    else:
        for keyword in _LIMITS:
            if old.get(keyword) != new.get(keyword):
                yield f"{keyword} was {_shown(old, keyword)}, is now {_shown(new, keyword)}"


def _shown(schema: Schema, keyword: str) -> str:
    return json.dumps(schema[keyword], sort_keys=True) if keyword in schema else "not set"


def _describe(leaves: list[Schema]) -> str:
    return " or ".join(
        f"an object ({leaf['title']})" if "properties" in leaf else NO_REFERENCES.describe(leaf)
        for leaf in leaves
    )


def _lifted(
    inner: Iterator[Edit],
    steps: tuple[str, ...],
    into_old: Callable[[Schema], Schema],
    into_new: Callable[[Schema], Schema],
) -> Iterator[Edit]:
    """A child's edits as edits of its parent."""
    for path, words, applied, undone in inner:
        yield Edit((*steps, *path), words, into_old(applied), into_new(undone))


def _with(leaf: Schema, keyword: str, node: Schema) -> Schema:
    return leaf | {keyword: node}


def _taking(leaf: Schema, other: Schema, *keywords: str) -> Schema:
    kept = {key: value for key, value in leaf.items() if key not in keywords}
    return kept | {key: other[key] for key in keywords if key in other}


def _with_field(leaf: Schema, key: str, node: Schema | None, required: bool) -> Schema:
    fields = {name: each for name, each in (leaf.get("properties", {}) | {key: node}).items() if each}
    others = [name for name in leaf.get("required", ()) if name != key]
    return leaf | {"properties": fields, "required": others + [key] * required}


def _swapped(node: Schema, gone: list[Schema], *added: Schema) -> Schema:
    return node | {"anyOf": [*(leaf for leaf in node["anyOf"] if leaf not in gone), *added]}
