"""The forms of `convert` that need typed events: envelopes, AG-UI, spans, and any redacted log."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from ..live.envelopes import CloudEvents, RunNamer, in_envelopes
from ..reading.logs import Log
from ..runs.ag_ui import as_sse, convert
from ..runs.redaction import Redactor
from ..runs.spans import Spans
from ..runs.spans_otlp import OtlpLines
from ..runs.tracker import NO_KNOWN_EVENT
from ..runtime.display import printable
from ..runtime.errors import InvalidEvent
from ..runtime.events import Event, dumps
from ..runtime.family import Family
from .inputs import LiveEvents

_HOW_TO_RECORD = (
    "To record times, write the run with agent_events.handlers.CloudEventsHandler in Python, "
    "or in CloudEvents envelopes with `record` in TypeScript"
)
_STORY_CHANGED = (
    "the redacted log has other outcomes or counts than the original, "
    "because the family's mapper reads something that was removed"
)


class Export:
    def __init__(
        self, family: Family[Any] | None, target: str, frame: tuple[str, str], redact: bool, payloads: bool
    ) -> None:
        self._reader = LiveEvents(family)
        self._target = target
        self._frame = frame
        self._redactor = Redactor() if redact else None
        self._payloads = payloads
        self._envelopes = CloudEvents()

    def write(self, logs: list[Log]) -> int:
        """Returns the exit status."""
        view = {"ag-ui": self._ag_ui, "otlp": self._spans}.get(self._target)
        for number, log in enumerate(logs, 1):
            events: Iterable[Event] = self._reader.of(log, raise_cut=self._target == "ag-ui")
            if self._redactor:
                events = self._redacted(log, events, self._redactor)
            if len(logs) > 1 and not view:  # in one stream, a run that marks no end would run into the next
                events = map(RunNamer(f"log-{number}").named, in_envelopes(events))
            elif self._target == "cloudevents":
                events = in_envelopes(events)
            (view or self._events)(log, events)
        return self._reader.exit_status

    def _redacted(self, log: Log, events: Iterable[Event], redactor: Redactor) -> Iterator[Event]:
        try:
            for event in events:
                try:
                    yield redactor.redact(event)
                except InvalidEvent as error:
                    self._reader.report(log, error)
        finally:
            if not redactor.end_log():
                self._complain(log, _STORY_CHANGED)

    def _events(self, log: Log, events: Iterable[Event]) -> None:
        start, end = self._frame
        for event in events:
            try:
                line = self._envelopes.wrap(event, event.envelope) if event.envelope else dumps(event)
            except InvalidEvent as error:  # escapes can take an event past the size limit
                self._reader.report(log, error)
            else:
                sys.stdout.write(start + line + end)

    def _ag_ui(self, log: Log, events: Iterable[Event]) -> None:
        with suppress(InvalidEvent):  # it has been reported, and the run has ended in RUN_ERROR
            for converted in convert(events, payloads=self._payloads):
                sys.stdout.write(as_sse(converted))
                if converted["type"] == "RUN_ERROR" and converted.get("message") == NO_KNOWN_EVENT:
                    self._complain(log, NO_KNOWN_EVENT)

    def _spans(self, log: Log, events: Iterable[Event]) -> None:
        lines = OtlpLines(sys.stdout.write, log.name)
        spans = Spans(lines.start, lines.end, payloads=self._payloads)
        for event in events:
            spans.add(event)
        spans.close()
        if spans.tracker.knows_nothing:
            self._complain(log, NO_KNOWN_EVENT)
        elif spans.untimed and lines.count:
            self._complain(
                log, f"{spans.untimed:,} of its spans have no time, and are left out. {_HOW_TO_RECORD}"
            )
        elif spans.untimed:
            self._complain(log, f"it has no times, and spans need them. {_HOW_TO_RECORD}")

    def _complain(self, log: Log, message: str) -> None:
        self._reader.exit_status = 1
        sys.stdout.flush()
        print(f"{printable(log.name)}: {message}", file=sys.stderr)
