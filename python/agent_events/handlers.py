"""Handlers: objects whose `process` method gets each event. It may be sync or async."""

from __future__ import annotations

import inspect
import json
import re
import sys
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterable
from copy import copy
from functools import partial
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Self, TextIO, cast
from uuid import uuid4

from .live import dispatch
from .live.arrival import Clock
from .live.envelopes import CloudEvents
from .runs.spans import Spans
from .runs.timeline import Timeline
from .runtime.envelope import Envelope
from .runtime.events import Event, family_of

if TYPE_CHECKING:
    from opentelemetry.trace import TracerProvider

__all__ = [
    "BaseHandler",
    "CloudEventsHandler",
    "CompositeHandler",
    "FilterHandler",
    "LogsHandler",
    "TracingHandler",
]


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
        payloads: bool = False,
    ) -> None:
        super().__init__(name)
        self._stream = cast("TextIO", _Escaping(stream or sys.stdout))
        self._timeline = Timeline(
            self._stream,
            colors=use_colors,
            timestamps=show_timestamps,
            compact=compact_mode,
            payloads=payloads,
        )
        self._lock = Lock()
        self._sources = 0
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

    def for_source(self) -> Self:
        self._sources += 1
        return self

    def source_ended(self) -> None:
        """After the last of its sources, prints the calls and the runs that were left unfinished."""
        with self._lock:
            self._sources = max(self._sources - 1, 0)
            if not self._sources:
                self._timeline.close()


class CloudEventsHandler(BaseHandler):
    """Records each event as one line, in an envelope with its time and its run's id.

    `to` is a text stream, or the path of a file to append to. `run` is made up, unless the events have one.
    """

    def __init__(
        self, to: str | PathLike[str] | TextIO, *, run: str | None = None, name: str | None = None
    ) -> None:
        super().__init__(name)
        self._to = Path(to).absolute() if isinstance(to, str | PathLike) else to
        self._run, self._made_up_run = run, str(uuid4())
        self._envelopes = CloudEvents()
        self._clock = Clock(live=True)
        self._lock = Lock()
        self._write("")  # a path that cannot be written is an error now, and not a lost log later

    def process(self, event: Event) -> None:
        envelope = _timed(event, self._clock).envelope or Envelope()
        if run := self._run or (None if envelope.run or _names_its_run(event) else self._made_up_run):
            envelope = envelope._replace(run=run)
        with self._lock:
            self._write(self._envelopes.wrap(event, envelope) + "\n")

    def for_source(self) -> Self:
        fresh = copy(self)
        fresh._made_up_run = str(uuid4())
        return fresh

    def _write(self, line: str) -> None:
        if isinstance(self._to, Path):
            with self._to.open("ab") as file:
                file.write(line.encode())
        else:  # JSON is UTF-8, and the stream may not be
            self._to.write(re.sub("[^\0-\x7f]+", lambda found: json.dumps(found[0])[1:-1], line))
            self._to.flush()


class TracingHandler(BaseHandler):
    """Makes OpenTelemetry spans, with your tracer provider or the global one. Needs the `otel` extra."""

    def __init__(
        self,
        tracer_provider: TracerProvider | None = None,
        *,
        payloads: bool = False,
        name: str | None = None,
    ) -> None:
        from .live.tracing import LiveSpans

        super().__init__(name)
        sink = LiveSpans(tracer_provider)
        self._new_spans = partial(Spans, sink.start, sink.end, payloads=payloads)
        self._spans = self._new_spans()
        self._clock = Clock(live=True)
        self._lock = Lock()

    def process(self, event: Event) -> None:
        with self._lock:
            self._spans.add(_timed(event, self._clock))

    def for_source(self) -> Self:
        fresh = copy(self)
        fresh._spans = self._new_spans()
        return fresh

    def flush(self) -> None:
        """Ends the spans that are still open. `follow` calls this when its source ends."""
        with self._lock:
            spans, self._spans = self._spans, self._new_spans()
            spans.close()
        if spans.untimed:
            dispatch.log.warning(
                "Spans left out, because the recording has no time for them: %d", spans.untimed
            )


def _names_its_run(event: Event) -> bool:
    family = family_of(event)
    return family is not None and hasattr(family.hooks.mapper, "run_of")


def _timed(event: Event, clock: Clock) -> Event:
    """An event with no envelope comes straight from its agent, through a bus or `adapt`."""
    return event if event.envelope else clock.stamp(event)


class _Escaping:
    """A text stream that writes an escape for each character that its encoding lacks."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._encoding = getattr(stream, "encoding", None) or "utf-8"

    def write(self, text: str) -> int:
        return self._stream.write(text.encode(self._encoding, "backslashreplace").decode(self._encoding))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
