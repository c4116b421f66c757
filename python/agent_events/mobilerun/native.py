"""Mobilerun's live objects, the wrappers of its workflow library, and the faults of its trajectory writer."""

from typing import Any

from ..runtime.errors import Code, InvalidEvent, Problem
from ..runtime.native import jsonable, merge, without

_WRAPPER_KEYS = ("type", "types", "value", "qualified_name", "__is_pydantic")
_CLOUD = "this is the layout of Mobilerun's cloud API, whose payloads differ; it is not covered"


def from_object(source: Any) -> object:
    kind = type(source)
    # Not `to_dict()` or `model_dump_json()`: the first gives {}, and the second raises on a screenshot.
    fields = getattr(kind, "model_fields", None) or getattr(source, "__dict__", {})
    is_workflow_event = any(base.__name__ == "Event" for base in kind.__mro__)
    if not is_workflow_event:
        _refuse_cloud({name: getattr(source, name, None) for name in fields}, source)
    if not (is_workflow_event or (kind.__name__.endswith("Event") and "type" not in fields)):
        return source
    live = {name: getattr(source, name) for name in fields}
    # The library keeps undeclared fields and a plain StopEvent's result apart. These are its names for them.
    for key, attribute in (("_data", "_data"), ("result", "_result")):
        if (value := getattr(source, attribute, None)) not in (None, {}):
            live.setdefault(key, value)
    return merge({"type": kind.__name__}, {name: _wire_form(value) for name, value in live.items()})


def to_canonical(value: dict[str, Any]) -> dict[str, Any]:
    if "qualified_name" in value and (name := _wrapped_class(value)):
        value = merge(merge({"type": name}, value["value"]), without(value, *_WRAPPER_KEYS))
    _refuse_cloud(value, value)
    if value.get("tool_call_status") == {} and value.get("type") == "FastAgentResponseEvent":
        return without(value, "tool_call_status")
    return value


def _refuse_cloud(value: dict[str, Any], raw: object) -> None:
    if "type" not in value and ("trajectory" in value or str(value.get("event")).endswith("Event")):
        raise InvalidEvent([Problem("", Code.UNSUPPORTED_LAYOUT, _CLOUD)], raw, None, "mobilerun")


def _wrapped_class(value: dict[str, Any]) -> Any:
    """None for an event that merely has keys with a wrapper's names."""
    label = value["qualified_name"]
    name = value.get("type") if label is None else str(label).rpartition(".")[2]
    return name if isinstance(value.get("value"), dict) and value.get("type", name) == name else None


def _wire_form(value: object) -> object:
    if isinstance(value, BaseException):
        kind = type(value)
        return {"exception_type": f"{kind.__module__}.{kind.__qualname__}", "exception_message": str(value)}
    return jsonable(value)
