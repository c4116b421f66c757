"""The handlers that record a run with its times: as envelopes, or as spans."""

from __future__ import annotations

import json
import re
from copy import copy
from functools import partial
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Self, TextIO
from uuid import uuid4

from ..live import dispatch
from ..live.arrival import Clock
from ..live.envelopes import CloudEvents, RunNamer
from ..runs.spans import Spans
from ..runtime.envelope import Envelope
from ..runtime.events import Event
from .base import BaseHandler

if TYPE_CHECKING:
    from opentelemetry.trace import TracerProvider


class CloudEventsHandler(BaseHandler):
    """Records each event as one line, in an envelope with its time and its run's id.

    `to` is a text stream, or the path of a file to append to. `run` is made up, unless the events have one.
    """

    def __init__(
        self, to: str | PathLike[str] | TextIO, *, run: str | None = None, name: str | None = None
    ) -> None:
        super().__init__(name)
        self._to = Path(to).absolute() if isinstance(to, str | PathLike) else to
        self._run = run
        self._namer = RunNamer(str(uuid4()))
        self._envelopes = CloudEvents()
        self._clock = Clock(live=True)
        self._lock = Lock()
        self._write("")  # a path that cannot be written is an error now, and not a lost log later

    def process(self, event: Event) -> None:
        with self._lock:
            time, _, attributes = _timed(event, self._clock).envelope or Envelope()
            envelope = Envelope(time, self._run or self._namer.run_of(event), attributes)
            self._write(self._envelopes.wrap(event, envelope) + "\n")

    def for_source(self) -> Self:
        fresh = copy(self)
        fresh._namer = RunNamer(str(uuid4()))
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
        from ..live.tracing import LiveSpans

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


def _timed(event: Event, clock: Clock) -> Event:
    """An event with no envelope comes straight from its agent, through a bus or `adapt`."""
    return event if event.envelope else clock.stamp(event)
