"""What generated fields are made of, where pydantic's own types would disagree with JSON Schema."""

from __future__ import annotations

import base64
import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, TypeVar

from pydantic import Field, GetCoreSchemaHandler, GetJsonSchemaHandler, WrapValidator
from pydantic_core import CoreSchema, core_schema

from .patterns import matcher

T = TypeVar("T")

_SLICE = 1000

if TYPE_CHECKING:
    Omittable: TypeAlias = T | None
else:
    # A key that may be absent but never null: it reads as None, and None is left out when writing.
    Omittable = Annotated[T, Field(exclude_if=partial(operator.is_, None))]


def _in_slices(value: Any, validate: Callable[[Any], Any]) -> Any:
    """Stops at the first slice with a bad item, since pydantic spends a kilobyte on each that it meets."""
    if isinstance(value, list | dict) and len(value) > _SLICE:
        rebuild, items = (dict, [*value.items()]) if isinstance(value, dict) else (list, value)
        for start in range(0, len(items), _SLICE):
            try:
                validate(rebuild(items[start : start + _SLICE]))
            except ValueError:
                validate(rebuild(items[: start + _SLICE]))  # fails again, with the true indexes
    return validate(value)


# An array or a map whose items are typed.
Many: TypeAlias = Annotated[T, WrapValidator(_in_slices)]


class Base64(str):
    """Base64 text, kept as it was sent. `bytes(text)` decodes it."""

    __slots__ = ()

    def __bytes__(self) -> bytes:
        return base64.b64decode(self, validate=True)


@dataclass(frozen=True)
class Filled:
    make: Callable[[], object]


def filled(value: str | Callable[[], str]) -> Any:
    """Marks a field that the wire must carry, and that a constructor fills in when it is left out."""
    field = Field()
    field.metadata.append(Filled(value if callable(value) else partial(str, value)))
    return field


def now() -> str:
    return datetime.now(UTC).isoformat()


class Rules:
    """Validates a string or a number by these JSON Schema keywords."""

    def __init__(self, **keywords: Any) -> None:
        self.keywords = keywords

    def __get_pydantic_core_schema__(self, source: type, handler: GetCoreSchemaHandler) -> CoreSchema:
        if self.keywords["type"] == "string":
            return self._string(source)
        return self._integer() if self.keywords["type"] == "integer" else self._number()

    def __get_pydantic_json_schema__(self, _: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return dict(self.keywords)

    def _integer(self) -> CoreSchema:
        bounded = partial(core_schema.int_schema, ge=self.keywords["minimum"], le=self.keywords["maximum"])
        # JSON Schema calls 3.0 an integer; pydantic does so only in lax mode, which also takes "3" and true.
        whole_float = core_schema.chain_schema([core_schema.float_schema(strict=True), bounded(strict=False)])
        return _first_of([bounded(strict=True), whole_float], "int_type")

    def _number(self) -> CoreSchema:
        fraction = core_schema.float_schema(strict=True, allow_inf_nan=False)
        number = _first_of([core_schema.int_schema(strict=True), fraction], "float_type")
        low, high = self.keywords.get("minimum", -math.inf), self.keywords.get("maximum", math.inf)

        def check(value: float) -> float:
            if not low <= value <= high:
                raise ValueError(f"must be from {low} to {high}")
            return value

        bounded = math.isfinite(low) or math.isfinite(high)
        return core_schema.no_info_after_validator_function(check, number) if bounded else number

    def _string(self, runtime_type: type) -> CoreSchema:
        pattern = self.keywords.get("pattern")
        shortest, longest = self.keywords.get("minLength", 0), self.keywords.get("maxLength", math.inf)
        if runtime_type is str and (shortest, longest) == (0, math.inf):
            return core_schema.str_schema(strict=True, pattern=pattern)
        matches = pattern and matcher(pattern)

        # In Python, because pydantic's length check fails on half an emoji.
        def check(text: str) -> object:
            if not shortest <= len(text) <= longest:
                raise ValueError(f"must have from {shortest} to {longest} characters")
            if matches and not matches(text):
                raise ValueError(f"must match {pattern}")
            return runtime_type(text)

        return core_schema.no_info_after_validator_function(check, core_schema.str_schema(strict=True))


def _first_of(choices: list[Any], error: str) -> CoreSchema:
    plain = core_schema.simple_ser_schema("any")
    return core_schema.union_schema(
        choices, mode="left_to_right", custom_error_type=error, serialization=plain
    )
