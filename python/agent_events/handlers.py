"""Handlers: objects whose `process` method gets each event. It may be sync or async."""

from __future__ import annotations

import inspect
import sys
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterable
from threading import Lock
from typing import Any, TextIO

from .live import dispatch
from .runs.timeline import Timeline
from .runtime.events import Event

__all__ = ["BaseHandler", "CompositeHandler", "FilterHandler", "LogsHandler"]


class BaseHandler(ABC):
    def __init__(self, name: str | None = None) -> None:
        self.name = name or type(self).__name__

    @abstractmethod
    def process(self, event: Any) -> Any:
        """Takes one event. `Any`, so that a subclass may name its family's base."""

    @property
    def is_async(self) -> bool:
        """Whether what `process` returns must be awaited."""
        return inspect.iscoroutinefunction(self.process)


class FilterHandler(BaseHandler):
    """Passes the events that `should_process` picks to `process_filtered_event`. Either may be async."""

    @abstractmethod
    def should_process(self, event: Any) -> Any: ...

    @abstractmethod
    def process_filtered_event(self, event: Any) -> Any: ...

    def process(self, event: Event) -> Any:
        wanted = self.should_process(event)
        if inspect.isawaitable(wanted):
            return self._process_if(wanted, event)
        return self.process_filtered_event(event) if wanted else None

    @property
    def is_async(self) -> bool:
        return any(map(inspect.iscoroutinefunction, (self.should_process, self.process_filtered_event)))

    async def _process_if(self, wanted: Any, event: Event) -> None:
        if await wanted and inspect.isawaitable(pending := self.process_filtered_event(event)):
            await pending


class CompositeHandler(BaseHandler):
    """Passes each event to each of `handlers`, in order. One that raises is logged, and stops no other."""

    def __init__(self, handlers: Iterable[dispatch.HandlerLike], name: str | None = None) -> None:
        super().__init__(name)
        self.handlers = list(handlers)

    def process(self, event: Event) -> Any:
        return dispatch.call(dispatch.as_listeners(self.handlers), event)

    @property
    def is_async(self) -> bool:
        return any(map(dispatch.is_async, dispatch.as_listeners(self.handlers)))

    def flush(self) -> None:
        dispatch.flush(dispatch.as_listeners(self.handlers))


class LogsHandler(BaseHandler):
    """Prints the timeline of `agent-events show`. Colours need a terminal, and NO_COLOR unset."""

    def __init__(
        self,
        name: str | None = None,
        *,
        use_colors: bool = True,
        show_timestamps: bool = True,
        compact_mode: bool = False,
        stream: TextIO | None = None,
    ) -> None:
        super().__init__(name)
        self._stream = stream or sys.stdout
        self._timeline = Timeline(
            self._stream, colors=use_colors, timestamps=show_timestamps, compact=compact_mode
        )
        self._lock = Lock()
        weakref.finalize(self, self._timeline.flush)  # an Apex run has no end that would do it

    def process(self, event: Event) -> None:
        with self._lock:
            self._timeline.add(event)
            self._stream.flush()

    def flush(self) -> None:
        """Prints the unfinished lines of agents that spoke at the same time. A run's end does so too."""
        with self._lock:
            self._timeline.flush()
            self._stream.flush()
