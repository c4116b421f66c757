"""Cases that try each rule of a schema, one change at a time. They carry no verdict."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from agent_events.contract.samples import LONGEST, PLAIN, holding, listed, of_size, smallest, strings, unused
from agent_events.runtime.bundles import Bundle, Schema

# The wrong type that a lax validator is likeliest to convert.
_LOOKALIKES = {"string": 1, "integer": "1", "number": "1", "boolean": 1, "array": {}, "object": []}
_SIZES = {"minLength": -1, "maxLength": 1, "minItems": -1, "maxItems": 1}


class Case(NamedTuple):
    """`value` differs from a valid one only at `path`."""

    path: tuple[str | int, ...]
    label: str
    value: Any


class Cases:
    """Every field is tried for presence and type. The edges of a rule are tried where it first stands."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._seen: list[Schema] = []

    def of_event(self, event: Schema) -> Iterator[Case]:
        yield Case((), "smallest", smallest(self._bundle, event))
        for number, example in enumerate(event["examples"], 1):
            yield Case((), f"example {number}", example)
        # The tag is the same rule in every event, so `of_any_event` tries it once.
        yield from (case for case in self._inside(event) if case.path[:1] != ("type",))

    def of_any_event(self, event: Schema) -> Iterator[Case]:
        base = smallest(self._bundle, event)
        tag, untagged = base["type"], {key: value for key, value in base.items() if key != "type"}
        for kind, value in (PLAIN | {"array": [base]}).items():
            if kind != "object":
                yield Case((), f"{kind} instead of an event", value)
        for label, value in {
            "missing": untagged,
            "key in capitals": untagged | {"TYPE": tag},
            "only under __proto__": untagged | {"__proto__": {"type": tag}},
            "null": base | {"type": None},
            "in an array": base | {"type": [tag]},
            "unknown": base | {"type": unused("other", self._bundle.events)},
            "in the other letter case": base | {"type": tag.swapcase()},
            "named like a JavaScript member": base | {"type": "constructor"},
        }.items():
            yield Case(("type",), label, value)
        for key in ("__proto__", "constructor", ""):
            yield Case((key,), "unknown key", base | {key: {"type": 1}})

    def _of_field(self, schema: Schema) -> Iterator[Case]:
        leaves = self._bundle.alternatives(schema)
        kinds = [leaf.get("type") for leaf in leaves]
        yield Case((), "null", None)
        lookalikes = [_LOOKALIKES[kind] for kind in kinds if kind in _LOOKALIKES]
        if wrong := [value for value in [*lookalikes, *PLAIN.values()] if _is_none_of(value, kinds)]:
            yield Case((), "wrong type", wrong[0])
        for leaf in leaves:
            as_variant = f" ({leaf['title']})" if kinds.count("object") > 1 and "title" in leaf else ""
            if leaf.get("type") not in (None, "null") and len(leaves) > 1:
                yield Case((), f"as {leaf['type']}{as_variant}", smallest(self._bundle, leaf))
            for case in self._inside(leaf):
                yield case._replace(label=case.label + as_variant)

    def _inside(self, leaf: Schema) -> Iterator[Case]:
        bundle = self._bundle
        rules = {key: leaf[key] for key in leaf.keys() - {"description", "examples", "default", "deprecated"}}
        if rules in self._seen:
            return
        self._seen.append(rules)
        yield from (Case((), label, value) for label, value in self._edges(leaf))
        children: dict[str | int, Schema] = dict(leaf.get("properties", {}))
        if leaf.get("type") == "object":
            key = unused("x", leaf.get("properties", ()))
            if "additionalProperties" in leaf:
                children[key] = leaf["additionalProperties"]
            else:
                yield Case((key,), "unknown key", holding(bundle, leaf, key, [None]))
        if "items" in leaf and leaf.get("maxItems") != 0:
            children[0] = leaf["items"]
        for step, child in children.items():
            if step in leaf.get("required", ()):
                rest = {key: value for key, value in smallest(bundle, leaf).items() if key != step}
                yield Case((step,), "missing", rest)
            else:
                yield Case((step,), "present", holding(bundle, leaf, step, smallest(bundle, child)))
            for path, label, value in self._of_field(child):
                yield Case((step, *path), label, holding(bundle, leaf, step, value))

    def _edges(self, leaf: Schema) -> Iterator[tuple[str, Any]]:
        kind = leaf.get("type")
        if kind is None:
            yield from ((f"any {name}", value) for name, value in PLAIN.items())
        elif kind in ("integer", "number"):
            number = smallest(self._bundle, leaf)
            yield from {"with a zero fraction": float(number), "with a fraction": number + 0.5}.items()
            yield "boolean", True
            for keyword, beyond in (("minimum", -1), ("maximum", 1)):
                if keyword in leaf:
                    yield f"at {keyword}", leaf[keyword]
                    yield f"past {keyword}", leaf[keyword] + beyond
        elif values := listed(leaf):
            yield from ((f"value {value}", value) for value in values)
            yield "unknown value", unused("other", values)
            yield "in the other letter case", values[0].swapcase()
        elif "pattern" in leaf:
            yield from _pattern_edges(strings(leaf))
        elif kind == "string":
            yield from {"empty": "", "beyond ASCII": "\u00e9\u2028\U0001f600", "NUL": "\0"}.items()
        for keyword, beyond in _SIZES.items():
            if 0 <= leaf.get(keyword, LONGEST) + beyond < LONGEST - 1:
                yield f"at {keyword}", of_size(self._bundle, leaf, leaf[keyword])
                yield f"past {keyword}", of_size(self._bundle, leaf, leaf[keyword] + beyond)
                if kind == "string" and "pattern" not in leaf:
                    # JavaScript counts an emoji as two characters, and Go as four.
                    yield f"emoji at {keyword}", "\U0001f600" * leaf[keyword]
                    yield f"emoji past {keyword}", "\U0001f600" * (leaf[keyword] + beyond)


def _is_none_of(value: Any, kinds: list[str | None]) -> bool:
    kind = next(kind for kind, plain in PLAIN.items() if type(plain) is type(value))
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
