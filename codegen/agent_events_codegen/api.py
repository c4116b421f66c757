"""Emits a family's public names: the union, the enum, the guards and the parsing functions."""

from agent_events.contract.loading import FamilySchemas

from .layout import python_file
from .names import guard, member

_FUNCTIONS = ("parse", "is_valid", "from_native")


def emit(family: FamilySchemas) -> dict[str, str]:
    titles = {tag: event["title"] for tag, event in family.bundle.events.items()}
    guards = [guard(title) for title in titles.values()]
    classes = sorted(family.bundle.definitions)
    public = sorted([*classes, *guards, *_FUNCTIONS, "BaseStreamEvent", "EventType", "StreamEvent"])
    lines = [
        f'"""The public names of the {family.name} family."""',
        "from enum import StrEnum",
        "from typing import Annotated, TypeAlias",
        "from pydantic import Field",
        "from typing_extensions import TypeIs",
        "from agent_events.runtime.family import Family",
        f"from .models import {', '.join(classes)}",
        "from .types import BaseStreamEvent",
        f"__all__ = {public!r}",
        "",
        f'StreamEvent: TypeAlias = Annotated[{" | ".join(titles.values())}, Field(discriminator="type")]',
        "class EventType(StrEnum):",
        *(f"    {member(title)} = {tag!r}" for tag, title in titles.items()),
        f'FAMILY: Family[StreamEvent] = Family("{family.name}", {{',
        *(f"    {tag!r}: {title}," for tag, title in titles.items()),
        "})",
        *(f"{name} = FAMILY.{name}" for name in _FUNCTIONS),
        *(
            f"def {guard(title)}(event: object) -> TypeIs[{title}]:\n    return isinstance(event, {title})"
            for title in titles.values()
        ),
    ]
    return python_file(family.name, "__init__", "\n".join(lines))
