"""One contract for the events that AI agents stream. Each family of events is a submodule."""

from importlib import import_module
from typing import TYPE_CHECKING

# Names load on first use, so that validating one family imports nothing else.
_HOMES = {
    "AgentEventBus": "consuming.bus",
    "Code": "core.errors",
    "Event": "core.models",
    "InvalidEvent": "core.errors",
    "Problem": "core.errors",
    "Summary": "consuming.summary",
    "UnknownEvent": "core.models",
    "UnknownEventType": "core.errors",
    "aread": "reading",
    "dumps": "core.families",
    "follow": "consuming.follow",
    "parse": "core.families",
    "read": "reading",
    "schema": "core.bundles",
    "summarize": "consuming.summary",
}

if TYPE_CHECKING:
    from .consuming.bus import AgentEventBus as AgentEventBus
    from .consuming.follow import follow as follow
    from .consuming.summary import Summary as Summary
    from .consuming.summary import summarize as summarize
    from .core.bundles import schema as schema
    from .core.errors import Code as Code
    from .core.errors import InvalidEvent as InvalidEvent
    from .core.errors import Problem as Problem
    from .core.errors import UnknownEventType as UnknownEventType
    from .core.families import dumps as dumps
    from .core.families import parse as parse
    from .core.models import Event as Event
    from .core.models import UnknownEvent as UnknownEvent
    from .reading import aread as aread
    from .reading import read as read
else:
    __all__ = list(_HOMES)

    def __getattr__(name):
        from .core.bundles import family_names

        if name in _HOMES:
            globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
            return globals()[name]
        if name in ("ag_ui", "handlers", "testing", *family_names()):
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *_HOMES})
