"""The one reader of a bundle's keywords. Errors and the schema model are both made from its answers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias
from urllib.parse import unquote

from .engine import Check, obeys, verdict
from .errors import pointer_to

if TYPE_CHECKING:
    from .bundle import Bundle

Schema: TypeAlias = dict[str, Any]

ANNOTATIONS = ("title", "description", "default", "examples", "deprecated")
UNIONS = ("oneOf", "anyOf")
# A "number" is one with a fraction here, so that the types do not overlap.
TYPES = ("boolean", "string", "integer", "number", "object", "array", "null")
_PYTHON_TYPES = {bool: "boolean", str: "string", int: "integer", dict: "object", list: "array"}


class Subschema:
    """The schemas at `pointers`, which all apply to one value, with their `$ref` and `allOf` merged in.

    `chosen` has the pointers of the unions whose branch is already among them.
    """

    def __init__(self, bundle: Bundle, pointers: tuple[str, ...], chosen: frozenset[str]) -> None:
        self.bundle, self.pointers, self.chosen = bundle, pointers, chosen

    @cached_property
    def parts(self) -> dict[str, Schema]:
        """Each schema by its pointer, the outermost first."""
        parts: dict[str, Schema] = {}
        pending = list(reversed(self.pointers))
        while pending:
            if (pointer := pending.pop()) not in parts:
                parts[pointer] = part = _as_object(self.bundle.at(pointer))
                pending += reversed(_listed_at(pointer, part, "allOf"))
                pending += [target_of(part)] if "$ref" in part else []
        return parts

    def each(self, keyword: str) -> dict[str, Any]:
        """The values of a keyword, by their own pointers."""
        return {f"{at}/{keyword}": part[keyword] for at, part in self.parts.items() if keyword in part}

    def first(self, keyword: str, default: Any = None) -> Any:
        return next(iter(self.each(keyword).values()), default)

    def at(self, *pointers: str) -> Subschema:
        return self.bundle.subschema(pointers)

    @cached_property
    def engine(self) -> Check:
        checks = [self.bundle.compile(pointer) for pointer in self.pointers]
        return checks[0] if len(checks) == 1 else lambda value: all(check(value) for check in checks)

    def accepts(self, value: Any) -> bool:
        return verdict(self.engine, value)

    @cached_property
    def types(self) -> tuple[str, ...]:
        """The types that a value may have."""
        allowed = set(TYPES)
        for named in self.each("type").values():
            allowed &= _with_integer(named)
        if self.values is not None:
            allowed &= set(map(type_of, self.values))
        for negated in map(_as_object, self.each("not").values()):
            if negated.keys() <= {"type", *ANNOTATIONS}:
                allowed -= _with_integer(negated.get("type", TYPES))
        for branches in self.unions.values():
            allowed &= {each for branch in branches for each in self.at(branch).types}
        return tuple(each for each in TYPES if each in allowed)

    @cached_property
    def values(self) -> list[Any] | None:
        """What every `const` and `enum` lists, or None if there is neither."""
        lists = [*([value] for value in self.each("const").values()), *self.each("enum").values()]
        if not lists:
            return None
        return [value for value in lists[0] if all(obeys("enum", other, value) for other in lists[1:])]

    @cached_property
    def declared(self) -> dict[str, Subschema]:
        """The keys that `properties` or `required` names."""
        keys = [key for keys in self.each("properties").values() for key in keys]
        return {key: self.member(key) for key in (*keys, *self.required)}

    @cached_property
    def required(self) -> dict[str, None]:
        return {key: None for keys in self.each("required").values() for key in keys}

    @cached_property
    def fixed(self) -> dict[str, str]:
        """The keys that can hold just one string."""
        single = {key: each.values for key, each in self.declared.items() if len(each.values or ()) == 1}
        return {key: values[0] for key, values in single.items() if values and isinstance(values[0], str)}

    def member(self, key: str | None) -> Subschema:
        """What applies to the value of a key. None is a key that nothing names or matches."""
        pointers = []
        for at, part in self.parts.items():
            pointers += (own := _for_key(at, part, key))
            if not own and "unevaluatedProperties" in part:
                inner = self.at(at).in_place.items()
                if not any(_for_key(*each, key) or _closes(at, *each, "Properties") for each in inner):
                    pointers.append(f"{at}/unevaluatedProperties")
        return self.at(*pointers)

    def mentions(self, key: str) -> bool:
        """Whether `properties` or `patternProperties` has this key, if only on some condition."""
        pointers = (each for at, part in self.in_place.items() for each in _for_key(at, part, key))
        return any(not each.endswith("/additionalProperties") for each in pointers)

    def matched_members(self) -> list[Subschema]:
        """What each `patternProperties` pattern asks of the keys that it matches."""
        patterns = {at: part.get("patternProperties", ()) for at, part in self.parts.items()}
        return [
            self.at(at + pointer_to(["patternProperties", each])) for at in patterns for each in patterns[at]
        ]

    @cached_property
    def prefix(self) -> int:
        """How many of an array's first items have rules of their own."""
        return max((len(part.get("prefixItems", ())) for part in self.in_place.values()), default=0)

    def item(self, index: int) -> Subschema:
        pointers = []
        for at, part in self.parts.items():
            pointers += (own := _for_index(at, part, index))
            if not own and "unevaluatedItems" in part:
                inner = self.at(at).in_place.items()
                if not any(
                    _for_index(*each, index) or "contains" in each[1] or _closes(at, *each, "Items")
                    for each in inner
                ):
                    pointers.append(f"{at}/unevaluatedItems")
        return self.at(*pointers)

    @cached_property
    def in_place(self) -> dict[str, Schema]:
        """`parts`, and the schemas that apply to the same value only on some condition."""
        found = dict(self.parts)
        for at, part in self.parts.items():
            for pointer in conditional_pointers(at, part):
                found |= self.at(pointer).in_place
        return found

    @cached_property
    def unions(self) -> dict[str, list[str]]:
        """The pointers of each `oneOf` and `anyOf` that is not yet chosen, and of its branches."""
        return {
            f"{at}/{keyword}": _listed_at(at, part, keyword)
            for at, part in self.parts.items()
            for keyword in UNIONS
            if keyword in part and f"{at}/{keyword}" not in self.chosen
        }

    def branches(self, union: str) -> list[Subschema]:
        """Each branch of one of `unions`, with all the rules that stand beside it."""
        chosen = self.chosen | {union}
        return [self.bundle.subschema((branch, *self.pointers), chosen) for branch in self.unions[union]]

    def alternatives(self) -> Iterator[Subschema]:
        """The branches of nested unions in one row, or this alone if it is not just one union."""
        if len(self.unions) != 1 or self.declared:
            yield self
        else:
            for branch in self.branches(*self.unions):
                yield from branch.alternatives()


def tag_of(objects: Sequence[Subschema]) -> str | None:
    """The key that tells these apart: each lists strings for it, but for one that may take the others."""
    best, most = None, 1
    for key in dict.fromkeys(key for each in objects[:2] for key in each.declared):
        members = [each.declared.get(key) for each in objects]
        if all(member and member.types == ("string",) for member in members):
            lists = [member.values for member in members if member and member.values is not None]
            unlisted = [member for member in members if member and member.values is None]
            is_open = len(unlisted) == 1 and bool(unlisted[0].each("not"))
            distinct = len(set(map(frozenset, lists))) + is_open
            if (is_open or not unlisted) and distinct > most:
                best, most = key, distinct
    return best


def type_of(value: Any) -> str:
    if isinstance(value, float):
        return "integer" if value.is_integer() else "number"
    return _PYTHON_TYPES.get(type(value), "null")


def target_of(schema: Schema) -> str:
    return unquote(schema["$ref"][1:])


def conditional_pointers(at: str, part: Schema) -> Iterable[str]:
    for keyword in UNIONS:
        yield from _listed_at(at, part, keyword)
    yield from (f"{at}/{keyword}" for keyword in ("if", "then", "else") if keyword in part)
    yield from (at + pointer_to(["dependentSchemas", key]) for key in part.get("dependentSchemas", ()))


def _as_object(schema: Schema | bool) -> Schema:
    return schema if isinstance(schema, dict) else {} if schema else {"not": {}}


def _with_integer(named: str | Iterable[str]) -> set[str]:
    types = {named} if isinstance(named, str) else set(named)
    return types | {"integer"} if "number" in types else types


def _listed_at(at: str, part: Schema, keyword: str) -> list[str]:
    return [f"{at}/{keyword}/{number}" for number in range(len(part.get(keyword, ())))]


def _for_key(at: str, part: Schema, key: str | None) -> list[str]:
    steps = [("properties", key)] if key is not None and key in part.get("properties", ()) else []
    if key is not None and "patternProperties" in part:
        steps += [
            ("patternProperties", each) for each in part["patternProperties"] if obeys("pattern", each, key)
        ]
    if steps:
        return [at + pointer_to(each) for each in steps]
    return [f"{at}/additionalProperties"] if "additionalProperties" in part else []


def _for_index(at: str, part: Schema, index: int) -> list[str]:
    if index < len(part.get("prefixItems", ())):
        return [f"{at}/prefixItems/{index}"]
    return [f"{at}/items"] if "items" in part else []


def _closes(outer: str, at: str, part: Schema, members: str) -> bool:
    return at != outer and f"unevaluated{members}" in part
