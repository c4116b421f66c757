"""The classes that your own handlers build on."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable
from copy import copy
from typing import Any, Self

from ..live import dispatch
from ..runtime.events import Event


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

    def for_source(self) -> Self:
        if (handlers := dispatch.for_source(self.handlers)) == self.handlers:
            return self
        fresh = copy(self)
        fresh.handlers = handlers
        return fresh

    def flush(self) -> None:
        dispatch.tell(dispatch.as_listeners(self.handlers), "flush")

    def source_ended(self) -> None:
        dispatch.tell(dispatch.as_listeners(self.handlers), "source_ended")
