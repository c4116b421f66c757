"""The vendors' own event classes against our schemas. A failure here means that a vendor has moved."""

import enum
import json
import re
import types
import typing
from importlib import import_module
from pathlib import Path

import mobilerun as mobilerun_sdk
import pytest
import workflows.events
from panda_agi.client import agent as panda_agent
from panda_agi.client import models as panda_models
from pydantic import BaseModel
from workflows.context.serializers import JsonSerializer

from agent_events import UnknownEvent, dumps, mobilerun, pandaagi, parse

PNG = b"\x89PNG\r\n\x1a\n\xfb\xff"
# Classes that a release defines and never streams.
NEVER_SENT = {"TelemetryEvent", "UseSkillResultEvent"}
LIBRARY_EVENTS = ["StartEvent", "WorkflowFailedEvent", "WorkflowTimedOutEvent", "WorkflowCancelledEvent"]


class Answer(BaseModel):
    items: list[str] = ["one"]


def sample(annotation):
    """A value that fills every optional part of the annotation."""
    origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType, typing.Annotated):
        return sample(arguments[0])
    if origin is typing.Literal:
        return arguments[0]
    if origin is list:
        return [sample(arguments[0])]
    if origin is dict:
        return {"key": sample(arguments[1]) if arguments else 1}
    if origin is BaseModel:
        return Answer()
    if isinstance(origin, type) and issubclass(origin, BaseModel):
        return instance(origin)
    if isinstance(origin, type) and issubclass(origin, enum.Enum):
        return next(iter(origin))
    return {bytes: PNG, bool: True, int: 1, float: 0.5, Exception: ValueError("no")}.get(origin, "text")


def instance(model, **given):
    fields = {name: field for name, field in model.model_fields.items() if name not in ("type", "timestamp")}
    return model(**{name: sample(field.annotation) for name, field in fields.items()} | given)


def subclasses(base):
    return {each for child in base.__subclasses__() for each in (child, *subclasses(child))}


def mobilerun_classes():
    root = Path(mobilerun_sdk.__file__).parent
    for file in root.rglob("*.py"):
        if re.search(r"^class \w+\(\w*Event\)", file.read_text(encoding="utf-8"), re.MULTILINE):
            import_module(".".join(file.relative_to(root.parent).with_suffix("").parts))
    telemetry = import_module("mobilerun.telemetry.events").TelemetryEvent
    found = subclasses(workflows.events.Event) | subclasses(telemetry)
    own = [each for each in found if each.__module__.startswith("mobilerun.")]
    return by_name([*own, *(getattr(workflows.events, name) for name in LIBRARY_EVENTS)])


def by_name(classes):
    return [
        pytest.param(each, id=each.__name__)
        for each in sorted(classes, key=str)
        if each.__name__ not in NEVER_SENT
    ]


def unknown_keys(value):
    if isinstance(value, list):
        return [key for item in value for key in unknown_keys(item)]
    if isinstance(value, BaseModel):
        return [*value.model_extra, *unknown_keys(list(vars(value).values()))]
    return []


def check(family, live):
    event = family.from_native(live, allow_unknown=True)
    assert not isinstance(event, UnknownEvent), f"our schemas lack the event {event.type}"
    assert not unknown_keys(event), f"our schema of {event.type} lacks the fields {unknown_keys(event)}"
    assert parse(dumps(event)) == event
    return event


@pytest.mark.parametrize("model", mobilerun_classes())
def test_a_mobilerun_class(model):
    live = instance(model)
    event = check(mobilerun, live)
    assert event.to_dict().keys() == {"type", *model.model_fields}
    for name, field in model.model_fields.items():
        if isinstance(choice := sample(field.annotation), enum.Enum):
            for each in type(choice):
                check(mobilerun, instance(model, **{name: each}))
    if mobilerun.is_screenshot_event(event):
        assert bytes(event.screenshot) == PNG
    elif mobilerun.is_result_event(event):
        assert event.structured_output == {"items": ["one"]}
    else:
        assert check(mobilerun, JsonSerializer().serialize(live)) == event


@pytest.mark.parametrize("model", by_name(subclasses(panda_models.BaseStreamEvent)))
def test_a_pandaagi_class(model):
    # The SDK sends one pair of file_find's fields, never both.
    live = instance(model, **dict.fromkeys({"glob_pattern", "path"} if "regex" in model.model_fields else ()))
    event = check(pandaagi, live)
    if not pandaagi.is_web_search_result_event(event):
        assert event.data.to_dict() | {"type": event.type, "timestamp": event.timestamp} == json.loads(
            live.to_json()
        )


def test_every_tool_of_our_table_still_exists():
    from panda_agi.tools import ToolRegistry

    from agent_events.pandaagi.documented import TOOLS

    assert TOOLS.keys() <= set(ToolRegistry.list_handlers())


def test_the_sdks_dispatcher_takes_an_adapter():
    seen = []
    data = {"tool_name": "web_search", "input_params": {"query": "q"}}
    event = {"event_type": "tool_start", "timestamp": "2026-03-14T09:30:00Z", "data": data}
    # Called on no instance: making an Agent would connect to the vendor's service.
    panda_agent.Agent._process_event_with_handlers(None, event, [pandaagi.adapt([seen.append])])
    assert [each.type for each in seen] == ["web_search"]
