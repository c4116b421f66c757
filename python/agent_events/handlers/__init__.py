"""Handlers: objects whose `process` method gets each event. It may be sync or async."""

from .base import BaseHandler, CompositeHandler, FilterHandler
from .logs import LogsHandler
from .recording import CloudEventsHandler, TracingHandler

__all__ = [
    "BaseHandler",
    "CloudEventsHandler",
    "CompositeHandler",
    "FilterHandler",
    "LogsHandler",
    "TracingHandler",
]
