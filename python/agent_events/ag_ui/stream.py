"""A log as a thread of AG-UI runs."""

from __future__ import annotations

from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable, Iterator
from itertools import count
from uuid import uuid4

from ..runs import activities as do
from ..runs.runs import Outcome, Runs
from ..runtime.models import Event
from .run import Run, custom
from .wire import AgUiEvent, fitting

_WAITING = 256


def convert(
    events: Iterable[Event],
    *,
    payloads: bool = False,
    thread_id: str | None = None,
    run_id: str | None = None,
) -> Generator[AgUiEvent, None, None]:
    """The AG-UI events for `events`, as they arrive.

    `payloads` puts the whole event, secrets included, in each CUSTOM one. `run_id` names the log's first
    run. If `events` raises, RUN_ERROR comes first and the exception after it.
    """
    thread = _Thread(payloads, thread_id, run_id)
    yield from thread.begin()
    try:
        for event in events:
            yield from thread.add(event)
    except Exception:
        yield from thread.abort()
        raise
    yield from thread.close()


async def aconvert(
    events: AsyncIterable[Event],
    *,
    payloads: bool = False,
    thread_id: str | None = None,
    run_id: str | None = None,
) -> AsyncGenerator[AgUiEvent, None]:
    """As `convert`, for an async iterable."""
    thread = _Thread(payloads, thread_id, run_id)
    for converted in thread.begin():
        yield converted
    try:
        async for event in events:
            for converted in thread.add(event):
                yield converted
    except Exception:
        for converted in thread.abort():
            yield converted
        raise
    for converted in thread.close():
        yield converted


class _Thread:
    def __init__(self, payloads: bool, thread_id: str | None, run_id: str | None) -> None:
        self._payloads = payloads
        self._thread_id = thread_id or str(uuid4())
        self._run_ids = _run_ids(run_id or str(uuid4()))
        self._activities = do.Activities()
        self._run: Run | None = None
        self._runs = Runs()  # of the open run alone
        # Nothing may be sent between runs, and a run opened for a stray event would hide the last outcome.
        self._waiting: deque[AgUiEvent] = deque(maxlen=_WAITING)

    def begin(self) -> Generator[AgUiEvent, None, Run]:
        run = self._run = Run(self._thread_id, next(self._run_ids))
        self._runs = Runs()
        yield run.started()
        while self._waiting:
            yield self._waiting.popleft()
        return run

    def add(self, event: Event) -> Iterator[AgUiEvent]:
        unsent: do.Activity | None = None
        for activity in self._activities.of(event):
            if type(activity) is do.Other:
                unsent = activity
                continue
            if type(activity) is do.Start and self._runs.latest is Outcome.CUT_OFF:
                yield from self.close()
            run = self._run or (yield from self.begin())
            self._runs.add(activity)
            if type(activity) is do.End:
                yield from self.close()
                unsent = None
            else:
                converted = run.add(activity, event)
                unsent = activity if converted is None else None
                yield from converted or ()
        if unsent:
            other = custom(event, payload=fitting(event.to_dict())) if self._payloads else custom(event)
            if self._run:
                yield other | self._run.owner(unsent.agent)
            else:
                self._waiting.append(other)

    def close(self) -> Iterator[AgUiEvent]:
        run, self._run = self._run, None
        if run is None:
            return
        end, outcome = self._runs.end, self._runs.latest
        if outcome is Outcome.CUT_OFF:
            yield from run.fail(outcome.value, "the log stops before the run's end")
        elif end and not end.success:
            yield from run.fail(outcome.value, end.reason or "the run failed")
        else:
            yield from run.finish(end.structured_output if end else None)

    def abort(self) -> Iterator[AgUiEvent]:
        run = self._run or (yield from self.begin())
        # Not the exception's text: it may quote an event, a path or a URL with a key in it.
        yield from run.fail("source_error", "the agent's events could not be read")


def _run_ids(first: str) -> Iterator[str]:
    yield first
    yield from (f"{first}-{number}" for number in count(2))
