"""The base classes of the generated models."""

from __future__ import annotations

import base64
from collections.abc import ItemsView, Iterator, KeysView, ValuesView
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, get_args

from pydantic import BaseModel, ConfigDict, ModelWrapValidatorHandler, PrivateAttr, model_validator

from .display import suggestion
from .fields import Base64, Filled

if TYPE_CHECKING:
    from pydantic._internal._model_construction import ModelMetaclass as _Constructor
else:

    class _Constructor(type(BaseModel)):
        # Not `__init__`, which validation would call too: there, Python names are unknown keys.
        def __call__(cls, /, **arguments):
            return super().__call__(**_wire_arguments(cls, arguments))


class Model(BaseModel, metaclass=_Constructor):
    """A JSON object with declared keys. Unknown keys are kept, in `model_extra`."""

    model_config = ConfigDict(
        frozen=True, strict=True, extra="allow", serialize_by_alias=True, protected_namespaces=()
    )

    @property
    def model_extra(self) -> dict[str, Any]:
        """The unknown keys."""
        return self.__pydantic_extra__ or {}  # None, where a validator was told that there are none

    def to_dict(self) -> dict[str, Any]:
        """The JSON object, with wire names and only the keys present. Free-form values are not copied."""
        present, values = self.model_fields_set, self.__dict__
        wire = {}
        for name, key, omittable, typed, _ in _layout(type(self)):
            if name in present:
                value = values[name]
                if value is not None or not omittable:
                    wire[key] = _plain(value) if typed else value
        if extra := self.__pydantic_extra__:
            wire.update(extra)
        return wire


class Payload(Model):
    """An object inside an event. It can also be read as the dict that it was on the wire."""

    def __getitem__(self, key: str) -> Any:
        for name, wire_key, omittable, typed, _ in _layout(type(self)):
            if wire_key == key and name in self.model_fields_set:
                value = self.__dict__[name]
                if value is not None or not omittable:
                    return _plain(value) if typed else value
        return self.model_extra[key]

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


class Event(Model):
    """The base of every event."""

    family: ClassVar[str | None] = None
    type: str

    def model_dump_json(self, **options: Any) -> str:
        """With no options this is `dumps`, which loses nothing."""
        from .families import dumps

        if not options:
            return dumps(self)
        options.setdefault("exclude_unset", True)
        return super().model_dump_json(**options)


class UnknownEvent(Event):
    """An event of a type that the contract does not have, kept whole: see `to_dict()`."""

    _family: str | None = PrivateAttr(None)

    if not TYPE_CHECKING:

        @property
        def family(self):
            """The family that it arrived among, if that is known."""
            return self._family

    @classmethod
    def keep(cls, value: dict[str, Any], family: str | None) -> Self:
        event = cls.model_validate(value)
        event._family = family
        return event


class Shadowable(Model):
    """For models where an unknown key `app_name` would make pydantic count an absent `appName` as present."""

    @model_validator(mode="wrap")
    @classmethod
    def _keep_absent(cls, value: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        model = validate(value)
        if isinstance(value, dict):
            model.model_fields_set.difference_update(f.name for f in _layout(cls) if f.key not in value)
        return model


class _Field(NamedTuple):
    name: str
    key: str
    omittable: bool
    typed: bool  # may hold one of our own types, where JSON has a plain one
    base64: bool


@cache
def _layout(model: type[Model]) -> tuple[_Field, ...]:
    fields = []
    for name, field in model.model_fields.items():
        classes = list(_classes_in(field.annotation))
        typed = any(issubclass(each, Model | Base64) for each in classes)
        fields.append(_Field(name, field.alias or name, bool(field.exclude_if), typed, Base64 in classes))
    return tuple(fields)


def _classes_in(annotation: Any) -> Iterator[type]:
    annotation = getattr(annotation, "__value__", annotation)
    if isinstance(annotation, type):
        yield annotation
    for argument in get_args(annotation):
        yield from _classes_in(argument)


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Base64):
        return str(value)
    return value.to_dict() if isinstance(value, Model) else value


def _wire_arguments(model: type[Model], arguments: dict[str, Any]) -> dict[str, Any]:
    wire = {}
    for name, key, omittable, _, is_base64 in _layout(model):
        if (given := name if name in arguments else key) in arguments:
            value = arguments.pop(given)
            if is_base64 and isinstance(value, bytes):
                value = base64.b64encode(value).decode()
            if value is not None or not omittable:
                wire[key] = value
        else:
            for mark in model.model_fields[name].metadata:
                if isinstance(mark, Filled):
                    wire[key] = mark.make()
    if arguments and model is not UnknownEvent:
        unknown = next(iter(arguments))
        if unknown in wire:
            raise TypeError(f"{model.__name__} got the field {unknown!r} under both its names")
        raise TypeError(f"{model.__name__} has no field {unknown!r}{suggestion(unknown, model.model_fields)}")
    return wire | arguments
