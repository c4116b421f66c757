"""One contract for the events that AI agents stream. Each family of events is a submodule."""

from importlib import import_module
from typing import TYPE_CHECKING

# Names load on first use, so that validating one family imports nothing else.
_HOMES = {
    "AgentEventBus": "live.bus",
    "Code": "runtime.errors",
    "Event": "runtime.models",
    "InvalidEvent": "runtime.errors",
    "Problem": "runtime.errors",
    "Summary": "runs.summary",
    "UnknownEvent": "runtime.models",
    "UnknownEventType": "runtime.errors",
    "aread": "reading",
    "dumps": "runtime.families",
    "follow": "live.follow",
    "parse": "runtime.families",
    "read": "reading",
    "schema": "runtime.bundles",
    "summarize": "runs.summary",
}

if TYPE_CHECKING:
    from .live.bus import AgentEventBus as AgentEventBus
    from .live.follow import follow as follow
    from .reading import aread as aread
    from .reading import read as read
    from .runs.summary import Summary as Summary
    from .runs.summary import summarize as summarize
    from .runtime.bundles import schema as schema
    from .runtime.errors import Code as Code
    from .runtime.errors import InvalidEvent as InvalidEvent
    from .runtime.errors import Problem as Problem
    from .runtime.errors import UnknownEventType as UnknownEventType
    from .runtime.families import dumps as dumps
    from .runtime.families import parse as parse
    from .runtime.models import Event as Event
    from .runtime.models import UnknownEvent as UnknownEvent
else:
    __all__ = list(_HOMES)

    def __getattr__(name):
        from .runtime.bundles import family_names

        if name in _HOMES:
            globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
            return globals()[name]
        if name in ("activities", "ag_ui", "handlers", "testing", *family_names()):
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *_HOMES})
