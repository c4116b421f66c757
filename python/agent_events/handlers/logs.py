"""The handler that prints a timeline."""

from __future__ import annotations

import sys
import weakref
from itertools import count
from threading import Lock
from typing import Any, TextIO, cast

from ..live.envelopes import RunNamer
from ..runs.timeline import Timeline
from ..runtime.events import Event
from .base import BaseHandler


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
        self._sources = 0  # that have not ended
        self._numbers = count(2)
        weakref.finalize(self, self._timeline.flush)  # an Apex run has no end that would do it

    def process(self, event: Event) -> Any:
        with self._lock:
            self._timeline.add(event)
            self._stream.flush()

    def flush(self) -> None:
        """Prints the unfinished lines of agents that spoke at the same time. A run's end does so too."""
        with self._lock:
            self._timeline.flush()
            self._stream.flush()

    def for_source(self) -> BaseHandler:
        self._sources += 1
        return self if self._sources == 1 else _Apart(self, f"run {next(self._numbers)}")

    def source_ended(self) -> None:
        """After the last of its sources, prints the calls and the runs that were left unfinished."""
        with self._lock:
            self._sources = max(self._sources - 1, 0)
            if not self._sources:
                self._timeline.close()


class _Apart(BaseHandler):
    """Names the runs of a source that shares a handler, which would otherwise seem to cut each other off."""

    def __init__(self, shared: LogsHandler, label: str) -> None:
        super().__init__(shared.name)
        self._shared = shared
        self._namer = RunNamer(label)
        self.flush, self.source_ended = shared.flush, shared.source_ended

    def process(self, event: Event) -> Any:
        return self._shared.process(self._namer.named(event))


class _Escaping:
    """A text stream that writes an escape for each character that its encoding lacks."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._encoding = getattr(stream, "encoding", None) or "utf-8"

    def write(self, text: str) -> int:
        return self._stream.write(text.encode(self._encoding, "backslashreplace").decode(self._encoding))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
