"""Why the engine refused a value: one problem a place, about the closest variant, in the schema's words."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from .bundle import Bundle
from .describe import describe, one_of
from .display import excerpt, quoted, suggestion
from .engine import obeys
from .errors import Code, InvalidEvent, Problem, UnknownEventType, pointer_to
from .limits import MAX_PROBLEMS
from .subschema import Subschema, tag_of, type_of

# The keywords that hold no schema. The first that fails gives a value its code.
_CODES = {
    **dict.fromkeys(("const", "enum"), Code.UNKNOWN_VALUE),
    "pattern": Code.BAD_FORMAT,
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"), Code.OUT_OF_RANGE),
    "multipleOf": Code.OUT_OF_RANGE,
    **dict.fromkeys(("minLength", "maxLength", "minItems", "maxItems"), Code.BAD_LENGTH),
    **dict.fromkeys(("minProperties", "maxProperties"), Code.BAD_LENGTH),
    "uniqueItems": Code.BAD_FORMAT,
}
_SHORT_WORD, _TYPE_NAME = 24, 64
_AMBIGUOUS = "matches more than one variant, where the schema allows just one"


def explain(bundle: Bundle, value: Any, raw: object, type: str | None, family: str) -> InvalidEvent:
    """The error for a value that `bundle.kind_of` refused."""
    named = value.get(bundle.tag) if type is None and isinstance(value, dict) else type
    kinds = bundle.kinds_of(named) if isinstance(named, str) else []
    if not kinds and isinstance(value, dict) and type is None and bundle.tag not in value:
        kinds = bundle.untagged
    if not kinds or not isinstance(value, dict):
        return explain_type(value, raw, [kind.type for kind in bundle.kinds], family, bundle.tag, type)
    schemas = [bundle.definition(kind.name) for kind in kinds]
    closest, problems = _Explainer().closest(schemas, value, "")
    return InvalidEvent(
        problems, raw, named if closest is None else kinds[schemas.index(closest)].type, family
    )


def explain_type(
    value: Any,
    raw: object,
    known: Collection[str],
    family: str | None,
    tag: str | None = "type",
    type: str | None = None,
) -> InvalidEvent:
    """The error for a value whose type, under `tag` or else given as `type`, is none of the `known`."""
    pointer = pointer_to([tag]) if tag is not None and type is None else ""
    if not isinstance(value, dict):
        problem = Problem("", Code.WRONG_TYPE, f"expected an object, got {excerpt(value)}")
    elif type is None and tag not in value:
        problem = Problem(pointer, Code.MISSING, "missing; expected the event's type")
    elif not isinstance(name := value[tag] if type is None else type, str):
        problem = Problem(pointer, Code.WRONG_TYPE, f"expected a string, got {excerpt(name)}")
    else:
        shown = excerpt(name, word_limit=_TYPE_NAME).replace("a string", "")
        message = f"unknown event type {shown}".rstrip() + suggestion(name, known)
        return UnknownEventType([Problem(pointer, Code.UNKNOWN_TYPE, message)], raw, name, family)
    return InvalidEvent([problem], raw, None, family)


def problems_of(schema: Subschema, value: Any) -> list[Problem]:
    return list(islice(_Explainer().problems(schema, value, ""), MAX_PROBLEMS + 1))


def unknown_key(pointer: str, key: str, declared: Collection[str]) -> Problem:
    return Problem(pointer + pointer_to([key]), Code.UNKNOWN_KEY, f"unknown key{suggestion(key, declared)}")


class _Explainer:
    """Walks only into what the engine refuses, and only as far as the caller takes problems."""

    def __init__(self) -> None:
        # Nested unions would otherwise judge a place once for every choice above it.
        self._attempts: dict[tuple[Subschema, str], list[Problem]] = {}

    def problems(self, schema: Subschema, value: Any, pointer: str) -> Iterator[Problem]:
        if schema.accepts(value):
            return
        if type_of(value) not in schema.types:
            yield _unexpected(schema, value, pointer, Code.WRONG_TYPE)
            return
        blamed = set()
        for problem in self._broken_rules(_with_conditions(schema, value), value, pointer):
            if problem.pointer not in blamed:
                blamed.add(problem.pointer)
                yield problem
        if not blamed:
            yield Problem(pointer, Code.BAD_FORMAT, "has members that no rule of the schema allows here")

    def closest(
        self, variants: Sequence[Subschema], value: Any, pointer: str
    ) -> tuple[Subschema | None, list[Problem]]:
        """Of the variants of the value's type and tag: the fewest problems, then the most required keys."""
        variants = [each for each in variants if type_of(value) in each.types] or variants[:1]
        if any(each.accepts(value) for each in variants):
            return None, [Problem(pointer, Code.BAD_FORMAT, _AMBIGUOUS)]
        if isinstance(value, dict) and (tag := tag_of(variants)) is not None:
            if not (tagged := [each for each in variants if _takes_tag(each, tag, value)]):
                return None, [_bad_tag(variants, tag, value, pointer)]
            variants = tagged

        def distance(variant: Subschema) -> tuple[int, int]:
            if (variant, pointer) not in self._attempts:
                found = self.problems(variant, value, pointer)
                self._attempts[variant, pointer] = list(islice(found, MAX_PROBLEMS + 1))
            present = sum(key in value for key in variant.required) if isinstance(value, dict) else 0
            return len(self._attempts[variant, pointer]), -present

        best = min(variants, key=distance)
        return best, self._attempts[best, pointer]

    def _broken_rules(self, schema: Subschema, value: Any, pointer: str) -> Iterator[Problem]:
        if type_of(value) not in schema.types:
            yield _unexpected(schema, value, pointer, Code.WRONG_TYPE)
            return
        # Keys that stand beside a union belong to each of its variants, as in the schema model.
        for union, branches in schema.unions.items() if isinstance(value, dict) and schema.declared else ():
            if not any(schema.at(branch).accepts(value) for branch in branches):
                variants = [each for branch in schema.branches(union) for each in branch.alternatives()]
                yield from self.closest(variants, value, pointer)[1]
                return
        for keyword, code in _CODES.items():
            if not all(obeys(keyword, argument, value) for argument in schema.each(keyword).values()):
                is_repeat = keyword == "uniqueItems"
                yield (
                    Problem(pointer, code, "expected an array with no item twice")
                    if is_repeat
                    else _unexpected(schema, value, pointer, code)
                )
        for negated in map(schema.at, schema.each("not")):
            if negated.accepts(value):
                code = Code.BAD_FORMAT if negated.values is None else Code.UNKNOWN_VALUE
                yield Problem(pointer, code, f'got {excerpt(value)} that the schema\'s "not" rules out')
        if isinstance(value, dict):
            yield from self._in_object(schema, value, pointer)
        elif isinstance(value, list):
            yield from self._in_array(schema, value, pointer)
        for union, branches in schema.unions.items():
            matches = sum(schema.at(branch).accepts(value) for branch in branches)
            if matches == 0 or (matches > 1 and union.endswith("/oneOf")):
                variants = [each for branch in branches for each in schema.at(branch).alternatives()]
                yield from self.closest(variants, value, pointer)[1]

    def _in_object(self, schema: Subschema, value: dict[str, Any], pointer: str) -> Iterator[Problem]:
        needs = [keys for each in schema.each("dependentRequired").values() for keys in each.items()]
        required = schema.required | {key: None for cause, keys in needs if cause in value for key in keys}
        declared, names = schema.declared, schema.at(*schema.each("propertyNames"))
        others = (key for key in value if key not in declared and key not in required)
        for key in chain(declared | required, others):
            member = declared.get(key) or schema.member(key)
            if key not in value:
                if key in required:
                    yield Problem(
                        pointer + pointer_to([key]), Code.MISSING, f"missing; expected {describe(member)}"
                    )
            elif not member.types or not names.accepts(key):
                yield unknown_key(pointer, key, [each for each in declared if each != key])
            elif not member.accepts(value[key]):
                yield from self.problems(member, value[key], pointer + pointer_to([key]))

    def _in_array(self, schema: Subschema, value: list[Any], pointer: str) -> Iterator[Problem]:
        items = [schema.item(index) for index in range(schema.prefix + 1)]
        room = next((index for index, item in enumerate(items) if not item.types), len(value))
        if len(value) > room:
            yield Problem(
                pointer, Code.BAD_LENGTH, f"expected an array of at most {room} items, got {len(value)}"
            )
        for at, part in schema.parts.items():
            if "contains" in part:
                wanted = schema.at(f"{at}/contains")
                count = sum(map(wanted.accepts, value))
                if not part.get("minContains", 1) <= count <= part.get("maxContains", count):
                    amount = "many" if count >= part.get("minContains", 1) else "few"
                    yield Problem(pointer, Code.BAD_FORMAT, f"too {amount} items are {describe(wanted)}")
        for index, each in enumerate(islice(value, room)):
            if not (item := items[min(index, schema.prefix)]).accepts(each):
                yield from self.problems(item, each, f"{pointer}/{index}")


def _with_conditions(schema: Subschema, value: Any) -> Subschema:
    """`schema`, and each `then`, `else` and dependent schema that this value calls for."""
    called = []
    for at, part in schema.parts.items():
        if "if" in part and (outcome := "then" if schema.at(f"{at}/if").accepts(value) else "else") in part:
            called.append(f"{at}/{outcome}")
        for key in part.get("dependentSchemas", ()) if isinstance(value, dict) else ():
            called += [at + pointer_to(["dependentSchemas", key])] if key in value else []
    if not (new := [pointer for pointer in called if pointer not in schema.parts]):
        return schema
    return _with_conditions(schema.bundle.subschema((*schema.pointers, *new), schema.chosen), value)


def _takes_tag(variant: Subschema, tag: str, value: dict[str, Any]) -> bool:
    return variant.declared[tag].accepts(value[tag]) if tag in value else tag not in variant.required


def _bad_tag(variants: Sequence[Subschema], tag: str, value: dict[str, Any], pointer: str) -> Problem:
    choices = one_of(
        list({each: None for variant in variants for each in variant.declared[tag].values or ()})
    )
    pointer += pointer_to([tag])
    if tag not in value:
        return Problem(pointer, Code.MISSING, f"missing; expected {choices}")
    code = Code.UNKNOWN_VALUE if isinstance(value[tag], str) else Code.WRONG_TYPE
    return Problem(pointer, code, f"expected {choices}, got {excerpt(value[tag], word_limit=_SHORT_WORD)}")


def _unexpected(schema: Subschema, value: Any, pointer: str, code: Code) -> Problem:
    got = excerpt(value, word_limit=_SHORT_WORD if code is Code.UNKNOWN_VALUE else 0)
    if code is Code.BAD_LENGTH:
        got = quoted(len(value))
    elif code is Code.OUT_OF_RANGE and abs(value) >= 2**53 > abs(schema.first("maximum", 2**53)):
        got += ", which is beyond ±(2^53-1)"
    return Problem(pointer, code, f"expected {describe(schema)}, got {got}")
