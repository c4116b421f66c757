"""One contract for the events that AI agents stream. Each family of events is a submodule."""

from importlib import import_module
from typing import TYPE_CHECKING

# Names load on first use, so that validating one family imports nothing else.
_HOMES = {
    "AgentEventBus": "live.bus",
    "Code": "runtime.errors",
    "ContractError": "contract.errors",
    "Event": "runtime.events",
    "Family": "runtime.family",
    "Hooks": "runtime.hooks",
    "InvalidEvent": "runtime.errors",
    "Problem": "runtime.errors",
    "Summary": "runs.summary",
    "UnknownEvent": "runtime.events",
    "UnknownEventType": "runtime.errors",
    "aread": "reading",
    "dumps": "runtime.events",
    "follow": "live.follow",
    "parse": "reading",
    "read": "reading",
    "schema": "contract.naming",
    "summarize": "runs.summary",
    "validate": "validation",
}

if TYPE_CHECKING:
    from .contract.errors import ContractError as ContractError
    from .contract.naming import schema as schema
    from .live.bus import AgentEventBus as AgentEventBus
    from .live.follow import follow as follow
    from .reading import aread as aread
    from .reading import parse as parse
    from .reading import read as read
    from .runs.summary import Summary as Summary
    from .runs.summary import summarize as summarize
    from .runtime.errors import Code as Code
    from .runtime.errors import InvalidEvent as InvalidEvent
    from .runtime.errors import Problem as Problem
    from .runtime.errors import UnknownEventType as UnknownEventType
    from .runtime.events import Event as Event
    from .runtime.events import UnknownEvent as UnknownEvent
    from .runtime.events import dumps as dumps
    from .runtime.family import Family as Family
    from .runtime.hooks import Hooks as Hooks
    from .validation import validate as validate
else:
    __all__ = list(_HOMES)

    def __getattr__(name):
        from .catalog import FAMILIES

        if name in _HOMES:
            globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
            return globals()[name]
        if name in ("activities", "handlers", "testing", *FAMILIES):
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *_HOMES})
