"""Tells the runs of a log apart, and turns its events into the steps that every view reads."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import TypeAlias

from ..runtime.errors import InvalidEvent
from ..runtime.events import Event, UnknownEvent, family_of
from . import activities as do
from .progress import Progress
from .records import Run, Step

Key: TypeAlias = tuple[str | None, str | None]  # a family, and the run id that its events carry

NO_KNOWN_EVENT = "the log holds no event of a known type"

_MOST_STREAMS = 10_000  # past this, the one that has been silent longest is closed
_MOST_RESTING = 256  # streams whose run has ended, and that a late event can still be counted to


@dataclass(eq=False)
class Stream:
    """The events under one key. They can hold several runs, one after another."""

    key: Key
    mapper: do.Mapper
    progress: Progress  # of the open run, or of the next one
    previous: Run | None = None


class Tracker:
    """Call `add` with each event, and `close` at the end of the log. Both return steps.

    Whatever the log leaves out, a run's steps begin with `Start` and finish with `End`, and a sub-agent's lie
    between two `SubAgent` steps or come late. Each call gets a `ToolResult` or a `NoResult`. Children and
    calls that are still open end before their run. Only an `Other` can lie outside a run.

    Memory is flat, unless `details` asks to keep each run's text, calls, results and errors. `on_run` gets
    each run once its counts are final, which can be later than its `End`.
    """

    def __init__(self, *, details: bool = False, on_run: Callable[[Run], object] | None = None) -> None:
        self.latest = Run()  # the run that last did anything
        self.known = 0  # events of a known type
        self.unknown = 0
        self._details = details
        self._on_run = on_run
        self._runs = 0
        self._streams: OrderedDict[Key, Stream] = OrderedDict()
        self._resting: OrderedDict[Key, None] = OrderedDict()
        self._run_finders: dict[str | None, Callable[[Event], str | None] | None] = {}
        self._named: dict[str | None, str] = {}  # the run that each family's events last named
        # Of the latest known event. What comes before the first is counted to that one's stream.
        self.stream = Stream((None, None), _unmapped, Progress(Run(), details))

    @property
    def knows_nothing(self) -> bool:
        """Whether there were events, and none of a known type. No view may then pass for a run's."""
        return bool(self.unknown) and not self.known

    def add(self, event: Event) -> list[Step]:
        steps: list[Step] = []
        envelope = event.envelope
        run_id, time = (envelope.run, envelope.time) if envelope else (None, None)
        if type(event) is UnknownEvent:
            self.unknown += 1
            progress = self._streams.get((event.family, run_id), self.stream).progress
            progress.add(do.Other(event.type, time=time), steps)
            progress.run.events += 1
            return steps
        stream = self._stream_of(event, run_id, steps)
        self.known += 1
        run, latest = None, time
        for activity in stream.mapper(event):
            activity.time = time or activity.time
            latest = activity.time or latest
            run = self._take(stream, activity, steps)
        run = run or _last_run(stream)
        if not run.number and not stream.previous:  # the log's first event says nothing
            self._begin(stream, time, steps)
        run.events += 1
        if latest and run.number:
            _note_time(run, latest)
        elif run.owes_end and not run.first_time:
            run.starts_untimed = True
        return steps

    def add_invalid(self, error: InvalidEvent | None = None) -> None:
        """Counts an event that could not be read: to the run that its envelope names, or to the latest."""
        key = (error.family, error.envelope.run) if error and error.envelope else self.stream.key
        self._streams.get(key, self.stream).progress.run.invalid += 1

    def close(self) -> list[Step]:
        """Ends the runs that are still open, in the order in which they began."""
        steps: list[Step] = []
        for stream in sorted(self._streams.values(), key=lambda each: _last_run(each).number):
            self._retire(stream, steps)
        self.stream = Stream((None, None), _unmapped, Progress(Run(), self._details))
        return steps

    def _stream_of(self, event: Event, run_id: str | None, steps: list[Step]) -> Stream:
        family = event.family
        if family not in self._run_finders:
            self._run_finders[family] = getattr(_mapper_class(event), "run_of", None)
        if run_id is None and (run_of := self._run_finders[family]):
            run_id = self._name(family, run_of(event))
        key = family, run_id
        if key == self.stream.key and self._streams:
            return self.stream
        if (stream := self._streams.get(key)) is None:
            make = _mapper_class(event)
            progress = Progress(Run(), self._details) if self._streams else self.stream.progress
            progress.run.family, progress.run.id = key
            stream = self._streams[key] = Stream(key, make() if make else _unmapped, progress)
        self._streams.move_to_end(key)
        self._resting.pop(key, None)
        if self.stream.previous and self.stream is not stream:
            self._resting[self.stream.key] = None
        self.stream = stream
        for table, most in (self._resting, _MOST_RESTING), (self._streams, _MOST_STREAMS):
            if len(table) > most:
                self._retire(self._streams[next(iter(table))], steps)
        return stream

    def _name(self, family: str | None, run_id: str | None) -> str | None:
        if run_id is None:
            return self._named.get(family)
        if family not in self._named and (early := self._streams.pop((family, None), None)):
            self._resting.pop(early.key, None)
            early.key, early.progress.run.id = (family, run_id), run_id  # it came before the first name
            self._streams[early.key] = early
        self._named[family] = run_id
        return run_id

    def _take(self, stream: Stream, activity: do.Activity, steps: list[Step]) -> Run:
        run = stream.progress.run
        if type(activity) is do.Start:
            if run.owes_end:
                self._finish(stream, None, steps)
                run = stream.progress.run
            run.owes_end, run.end, run.id = True, None, run.id or activity.run
        is_other = type(activity) is do.Other
        # A stray event after a run's end must not pass for another run.
        if not run.number and not (is_other and stream.previous):
            self._begin(stream, activity.time, steps)
        if not is_other:
            self.latest = run
        if type(activity) is do.End:
            self._finish(stream, activity, steps)
        elif type(activity) is not do.Start:
            stream.progress.add(activity, steps)
        return run

    def _begin(self, stream: Stream, time: datetime | None, steps: list[Step]) -> None:
        if stream.previous and self._on_run:
            self._on_run(stream.previous)
        stream.previous = None
        run = stream.progress.run
        run.number = self._runs = self._runs + 1
        if not self.latest.number:
            self.latest = run
        steps.append(Step(run, do.Start(run.id, time=time), run.root))

    def _finish(self, stream: Stream, end: do.End | None, steps: list[Step]) -> None:
        run = stream.previous = stream.progress.run
        run.end = end or run.end
        stream.progress.finish(end or do.End(run.outcome, run.reason, time=run.latest_time), steps)
        stream.progress = Progress(Run(*stream.key), self._details)

    def _retire(self, stream: Stream, steps: list[Step]) -> None:
        if stream.progress.run.number:
            self._finish(stream, None, steps)
        del self._streams[stream.key]
        self._resting.pop(stream.key, None)
        if run := stream.previous:
            run.events += stream.progress.run.events
            run.invalid += stream.progress.run.invalid
            if self._on_run:
                self._on_run(run)


def _last_run(stream: Stream) -> Run:
    return stream.previous or stream.progress.run


def _note_time(run: Run, time: datetime) -> None:
    if run.first_time is None:
        run.first_time = time
    elif time < run.first_time:
        run.first_time, run.ended = time, run.latest_time
    elif run.ended is None or time > run.ended:
        run.ended = time


def _mapper_class(event: Event) -> Callable[[], do.Mapper] | None:
    return family.hooks.mapper if (family := family_of(event)) else None


def _unmapped(event: Event) -> Iterable[do.Activity]:
    return [do.Other(event.type)]
