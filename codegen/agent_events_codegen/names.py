"""The Python names of wire names."""

import keyword
import re

from agent_events.runtime.models import Event, Payload

# A field may not hide a method, nor a name that the fields after it are declared with.
_USED_IN_CLASS_BODIES = {"bool", "bytes", "dict", "filled", "float", "int", "list", "now", "self", "str"}
_TAKEN = {*dir(Event), *dir(Payload), *keyword.kwlist, *_USED_IN_CLASS_BODIES}


def snake_case(name: str) -> str:
    words = re.findall("[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z0-9]+", name)
    return "_".join(words).lower()


def attribute(key: str) -> str:
    name = snake_case(key)
    if not name[:1].isalpha():
        name = f"field_{name}"
    return f"{name}_" if name in _TAKEN else name


def member(title: str) -> str:
    """An event's name in `EventType`."""
    return snake_case(title).removesuffix("_event").upper()


def guard(title: str) -> str:
    return f"is_{member(title).lower()}_event"
