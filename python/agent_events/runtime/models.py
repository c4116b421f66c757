"""A JSON object as a frozen model: reading its keys, writing it back, and building one by hand."""

from __future__ import annotations

import base64
import sys
from collections.abc import ItemsView, Iterator, KeysView, ValuesView
from contextlib import contextmanager
from functools import cache
from threading import RLock
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ModelWrapValidatorHandler, ValidationError, model_validator
from pydantic_core import InitErrorDetails, PydanticCustomError
from typing_extensions import TypeAliasType

from .display import printable, suggestion
from .errors import InvalidEvent, path_of
from .fields import Base64, Filled
from .jsontext import load

if TYPE_CHECKING:
    from pydantic._internal._model_construction import ModelMetaclass as _Constructor

    from .family import Family
else:

    class _Constructor(type(BaseModel)):
        # Not `__init__`, which validation would call too: there, Python names are unknown keys.
        def __call__(cls, /, **arguments):
            if cls.__family__ is not None:
                arguments = _wire_arguments(cls, arguments)
            return super().__call__(**(checked(cls, arguments) if issubclass(cls, Payload) else arguments))


_BUILDING = RLock()


class Model(BaseModel, metaclass=_Constructor):
    """A JSON object with declared keys. Unknown keys are kept, in `model_extra`."""

    model_config = ConfigDict(
        frozen=True,
        strict=True,
        extra="allow",
        defer_build=True,
        serialize_by_alias=True,
        hide_input_in_errors=True,
        protected_namespaces=(),
    )
    __family__: ClassVar[Family[Any] | None] = None
    # The pointers of its schemas in that family's bundle.
    __schemas__: ClassVar[tuple[str, ...]] = ()

    if not TYPE_CHECKING:

        @classmethod
        def model_rebuild(cls, **options):
            with room_to_build():
                return super().model_rebuild(**options)

    @property
    def model_extra(self) -> dict[str, Any]:
        """The unknown keys."""
        return self.__pydantic_extra__ or {}  # None, in a closed object

    def to_dict(self) -> dict[str, Any]:
        """The JSON object, with wire names and only the keys present. Free-form values are not copied."""
        present, values = self.__pydantic_fields_set__, self.__dict__
        wire = {}
        fields, has_typed_extra = _layout(type(self))
        for name, key, omittable, typed, _ in fields:
            if name in present:
                value = values[name]
                if value is not None or not omittable:
                    wire[key] = _plain(value) if typed else value
        if extra := self.__pydantic_extra__:
            wire.update(_plain(extra) if has_typed_extra else extra)
        return wire


class Payload(Model):
    """An object inside an event. It can also be read as the dict that it was on the wire."""

    def __getitem__(self, key: str) -> Any:
        for name, wire_key, omittable, typed, _ in _layout(type(self))[0]:
            if wire_key == key and name in self.model_fields_set:
                value = self.__dict__[name]
                if value is not None or not omittable:
                    return _plain(value) if typed else value
        return _plain(self.model_extra[key])

    def get(self, key: str, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key: str) -> bool:
        return self.get(key, self) is not self

    def __iter__(self) -> Iterator[str]:  # type: ignore[override]  # pydantic's gives pairs
        return iter(self.to_dict())

    def __len__(self) -> int:
        return len(self.to_dict())

    def keys(self) -> KeysView[str]:
        return self.to_dict().keys()

    def values(self) -> ValuesView[Any]:
        return self.to_dict().values()

    def items(self) -> ItemsView[str, Any]:
        return self.to_dict().items()


class Shadowable(Model):
    """For models where an unknown key `app_name` would make pydantic count an absent `appName` as present."""

    @model_validator(mode="wrap")
    @classmethod
    def _keep_absent(cls, value: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        model = validate(value)
        if model.__pydantic_extra__ and isinstance(value, dict):
            model.model_fields_set.difference_update(f.name for f in _layout(cls)[0] if f.key not in value)
        return model


def checked(model: type[Model], value: Any) -> Any:
    """`value` as JSON that the model's schemas accept. Raises pydantic's error, for callers of pydantic."""
    from .explain import problems_of

    if model.__family__ is None or not isinstance(value, dict):
        return value
    try:
        value = load(_plain(value))
        if problems := problems_of(model.__family__.bundle.subschema(model.__schemas__), value):
            raise InvalidEvent(problems)
    except InvalidEvent as error:
        raise as_validation_error(model.__name__, error) from None
    return value


def as_validation_error(title: str, error: InvalidEvent) -> ValidationError:
    details = [
        InitErrorDetails(
            type=PydanticCustomError(code.value, "{message}", {"message": message}),
            loc=tuple(int(step) if step.isdecimal() else step for step in path_of(printable(pointer))),
            input=None,
        )
        for pointer, code, message in error.problems
    ]
    return ValidationError.from_exception_data(title, details, hide_input=True)


@contextmanager
def room_to_build() -> Iterator[None]:
    """pydantic spends a dozen frames on each model in a chain, and large schemas have chains of hundreds."""
    with _BUILDING:
        sys.setrecursionlimit((usual := sys.getrecursionlimit()) + 20_000)
        try:
            yield
        finally:
            sys.setrecursionlimit(usual)


class _Field(NamedTuple):
    name: str
    key: str
    omittable: bool
    typed: bool  # may hold a model, a tuple or Base64, where JSON has a plain value
    base64: bool


@cache
def _layout(model: type[Model]) -> tuple[tuple[_Field, ...], bool]:
    """Its fields, and whether its unknown keys are typed."""
    model.model_rebuild()
    fields = []
    for name, field in model.model_fields.items():
        kinds = list(_kinds_in(field.annotation))
        key = name if field.alias is None else field.alias
        fields.append(_Field(name, key, bool(field.exclude_if), bool(kinds), Base64 in kinds))
    return tuple(fields), any(
        "__pydantic_extra__" in vars(each).get("__annotations__", ()) for each in _own(model)
    )


def _own(model: type) -> list[type]:
    return [each for each in model.__mro__ if issubclass(each, Model)]


def _kinds_in(annotation: Any) -> Iterator[object]:
    """The parts of an annotation that JSON lacks. An alias is taken for one."""
    kind = get_origin(annotation) or annotation
    if isinstance(kind, TypeAliasType) or (
        isinstance(kind, type) and issubclass(kind, Model | Base64 | tuple)
    ):
        yield kind
    for argument in get_args(annotation):
        yield from _kinds_in(argument)


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Base64):
        return str(value)
    return value.to_dict() if isinstance(value, Model) else value


def _wire_arguments(model: type[Model], arguments: dict[str, Any]) -> dict[str, Any]:
    wire = {}
    for name, key, omittable, _, is_base64 in _layout(model)[0]:
        # A key may be given by its wire name, unless that is another field's Python name.
        if (given := name if name in arguments or key in model.model_fields else key) in arguments:
            value = arguments.pop(given)
            if is_base64 and isinstance(value, bytes):
                value = base64.b64encode(value).decode()
            if value is not None or not omittable:
                wire[key] = value
        else:
            for mark in model.model_fields[name].metadata:
                if isinstance(mark, Filled):
                    wire[key] = mark.make()
    for unknown in arguments:
        if unknown in wire:
            raise TypeError(f"{model.__name__} got the field {unknown!r} under both its names")
        raise TypeError(f"{model.__name__} has no field {unknown!r}{suggestion(unknown, model.model_fields)}")
    return wire
