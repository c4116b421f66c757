"""Events that stand for the activities that a test names, so that a view is tested apart from any mapper."""

from copy import copy
from datetime import UTC, datetime, timedelta

from agent_events import Hooks
from agent_events.runtime.bundle import Bundle
from agent_events.runtime.envelope import Envelope
from agent_events.runtime.events import UntypedEvent
from agent_events.runtime.family import Family

_ACTIVITIES = []  # of each event, by its number
_HOOKS = Hooks(mapper=lambda: lambda event: map(copy, _ACTIVITIES[event.number]))
TOY = Family("toy", Bundle({}), (), load_hooks=lambda: _HOOKS)


def at(second):
    return datetime(2026, 5, 1, 12, tzinfo=UTC) + timedelta(seconds=second)


def scripted(*script, run=None):
    """One event for each activity, or for each list of them. Its type is the first one's class name."""
    events = []
    for each in script:
        _ACTIVITIES.append(activities := each if isinstance(each, list) else [each])
        name = type(activities[0]).__name__ if activities else "Repeat"
        event = UntypedEvent.keep({"type": name, "number": len(_ACTIVITIES) - 1}, TOY)
        events.append(event.within(Envelope(None, run)))
    return events
