"""What generated fields are made of. The engine has given the verdict, so these only choose Python types."""

from __future__ import annotations

import base64
import operator
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, TypeVar

from pydantic import Field, GetCoreSchemaHandler, GetPydanticSchema, Strict
from pydantic_core import CoreSchema, core_schema

from .bundle import Bundle

T = TypeVar("T")

if TYPE_CHECKING:
    Omittable: TypeAlias = T | None
else:
    # A key that may be absent but never null: it reads as None, and None is left out when writing.
    Omittable = Annotated[T, Field(exclude_if=partial(operator.is_, None))]


def _int_or(other: CoreSchema, name: str) -> GetPydanticSchema:
    schema = core_schema.union_schema(
        [core_schema.int_schema(strict=True), other],
        mode="left_to_right",
        custom_error_type="int_type" if name == "integer" else "float_type",
        serialization=core_schema.simple_ser_schema("any"),
    )
    return GetPydanticSchema(lambda *_: schema.copy(), lambda *_: {"type": name})


def _whole(number: float) -> int:
    if not number.is_integer():
        raise ValueError("has a fraction")
    return int(number)


_FLOAT = core_schema.float_schema(strict=True)
# JSON Schema calls 3.0 an integer; pydantic does so only in lax mode, which also takes "3" and true.
Integer: TypeAlias = Annotated[
    int, _int_or(core_schema.no_info_after_validator_function(_whole, _FLOAT), "integer")
]
Number: TypeAlias = Annotated[int | float, _int_or(_FLOAT, "number")]
# Marks a tuple, which strict validation would not make of a list.
FROM_ARRAY = Strict(False)
EmptyTuple: TypeAlias = Annotated[tuple[()], FROM_ARRAY]


class Base64(str):
    """Base64 text, kept as it was sent. `bytes(text)` decodes it."""

    __slots__ = ()

    def __bytes__(self) -> bytes:
        return base64.b64decode(self, validate=True)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: type, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_after_validator_function(cls, core_schema.str_schema(strict=True))


@dataclass(frozen=True)
class Filled:
    make: Callable[[], object]


def filled(value: Any, *, optional: bool = False) -> Any:
    """Marks a field that a constructor fills in, with `value` or with what that returns."""
    field = Field(default=value) if optional else Field()
    field.metadata.append(Filled(value if callable(value) else lambda: value))
    return field


def now() -> str:
    return datetime.now(UTC).isoformat()


@dataclass(frozen=True, eq=False)
class ByTag:
    """Marks a union of objects whose class is told by one key. The variant under None takes any other string.

    Here and in `FirstOf` a function gives the types, since those of a recursive union are defined after it.
    """

    key: str
    variants: Callable[[], dict[str | None, Any]]

    def __get_pydantic_core_schema__(self, source: type, handler: GetCoreSchemaHandler) -> CoreSchema:
        choices = {tag: handler.generate_schema(each) for tag, each in self.variants().items()}
        if None not in choices:
            return core_schema.tagged_union_schema(choices, self.key, serialization=_BY_VALUE)

        def tag_or_other(value: Any) -> str | int | None:
            tag = value.get(self.key) if isinstance(value, dict) else None
            return None if not isinstance(tag, str) else tag if tag in choices else 0

        numbered = {0 if tag is None else tag: each for tag, each in choices.items()}
        return core_schema.tagged_union_schema(numbered, tag_or_other, serialization=_BY_VALUE)


@dataclass(frozen=True, eq=False)
class FirstOf:
    """Marks a union whose value takes the first type that accepts it: a model, or a type and its pointers."""

    bundle: Bundle
    branches: Callable[[], list[Any]]

    def __get_pydantic_core_schema__(self, source: type, handler: GetCoreSchemaHandler) -> CoreSchema:
        branches = [each if isinstance(each, tuple) else (each, each.__schemas__) for each in self.branches()]
        schemas = list(enumerate(self.bundle.subschema(pointers) for _, pointers in branches))

        def first_that_accepts(value: Any) -> int | None:
            for number, schema in schemas:
                if schema.accepts(value):
                    return number
            return None

        choices = {number: handler.generate_schema(hint) for number, (hint, _) in enumerate(branches)}
        return core_schema.tagged_union_schema(choices, first_that_accepts, serialization=_BY_VALUE)


# A model knows how to write itself, so the union need not choose again.
_BY_VALUE = core_schema.simple_ser_schema("any")
