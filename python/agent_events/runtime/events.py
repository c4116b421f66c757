"""The base of every event, and how one is made from a valid value and written back."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import (
    GetCoreSchemaHandler,
    GetPydanticSchema,
    ModelWrapValidatorHandler,
    TypeAdapter,
    WrapValidator,
    model_validator,
)

from . import jsontext
from .bundle import Kind
from .envelope import Envelope
from .errors import InvalidEvent
from .family import Family
from .models import Model, as_validation_error, checked, room_to_build


class Event(Model):
    """The base of every event. `type` is its type's name, whatever key holds that."""

    family: ClassVar[str | None] = None
    # When it happened and in which run, if something outside the event says so. Equality ignores it.
    envelope: ClassVar[Envelope | None] = None

    if TYPE_CHECKING:

        @property
        def type(self) -> str: ...

    def within(self, envelope: Envelope | None) -> Self:
        """A copy that has this envelope."""
        event = copy(self)
        vars(event)["envelope"] = envelope
        return event

    def model_dump_json(self, **options: Any) -> str:
        """With no options this is `dumps`, which loses nothing."""
        if not options:
            return dumps(self)
        options.setdefault("exclude_unset", True)
        return super().model_dump_json(**options)

    @model_validator(mode="wrap")
    @classmethod
    def _ask_the_engine(cls, value: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        """Gives constructors and pydantic's own ways in the verdict of `parse`."""
        return validate(checked(cls, value))


class UntypedEvent(Event):
    """An event that has no class of its own, kept whole. Its keys are its attributes."""

    @classmethod
    def keep(cls, value: dict[str, Any], family: Family[Any] | None, type: str | None = None) -> Self:
        event = cls.model_validate(value)
        type = value["type"] if type is None else type
        vars(event).update(type=type, family=family and family.name, __family__=family)
        return event


class UnknownEvent(UntypedEvent):
    """An event of a type that the contract does not have. `family` is the one that it arrived among."""


def dumps(event: Event) -> str:
    """One line of canonical JSON. Raises `InvalidEvent` rather than alter a value or write a bad event."""
    if Event not in type(event).__mro__:  # `isinstance` would run pydantic's own check, in Python
        raise TypeError(f"dumps takes an event, not a {type(event).__name__}; parse it first")
    text, value = jsontext.encode(event.to_dict())
    # Frozen is not immutable: `model_copy` and `list.append` both bypass validation.
    if (family := event.__family__) and type(event) is not UnknownEvent:
        family.check(value, event, event.type if isinstance(event.type, str) else None)
    return jsontext.as_line(text)


def family_of(event: Event | type[Event]) -> Family[Event] | None:
    return event.__family__


def loaded_families() -> list[Family[Event]]:
    """The families whose classes have been imported."""
    return list(dict.fromkeys(each.__family__ for each in Event.__subclasses__() if each.__family__))


def builder(family: Family[Any], kind: Kind) -> Callable[[Any], Any]:
    """The function from a value that the engine has accepted to its event."""
    if (model := family.models.get(kind.name)) is None:
        return lambda value: UntypedEvent.keep(value, family, kind.type)
    unchecked: Any = Annotated[model, GetPydanticSchema(_without_engine)]
    adapter: TypeAdapter[Event] = TypeAdapter(unchecked)
    with room_to_build():
        adapter.rebuild()
    return adapter.validator.validate_python


def any_event(family: Family[Any]) -> WrapValidator:
    """Marks the union of a family's events where no required tag tells them apart."""

    def parse(value: Any, _: object) -> Any:
        try:
            return value if isinstance(value, Event) and value.__family__ == family else family.parse(value)
        except InvalidEvent as error:
            raise as_validation_error(family.name, error) from None

    return WrapValidator(parse)


def _without_engine(model: type[Event], handler: GetCoreSchemaHandler) -> Any:
    """The model's schema inside `_ask_the_engine`, which is its outermost validator."""
    outermost: Any = handler.resolve_ref_schema(handler(model))
    return outermost["schema"]
