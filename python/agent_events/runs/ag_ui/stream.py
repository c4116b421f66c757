"""A log as a thread of AG-UI runs."""

from __future__ import annotations

from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable, Iterator
from datetime import datetime
from uuid import uuid4

from ...runtime.events import Event, UnknownEvent
from .. import activities as do
from ..records import Step
from ..secrets import masking
from ..tracker import NO_KNOWN_EVENT, Tracker
from .queue import RunQueue
from .relay import Relay
from .run import RunWriter, custom
from .wire import AgUiEvent, fitting

_STRAYS = 256
_REMEMBERED_IDS = 256
# Not the exception's text: it may quote an event, a path or a URL with a key in it.
_SOURCE_ERROR = "source_error", "the agent's events could not be read"


def convert(
    events: Iterable[Event],
    *,
    payloads: bool = False,
    thread_id: str | None = None,
    run_id: str | None = None,
) -> Generator[AgUiEvent, None, None]:
    """The AG-UI events for `events`, as they arrive.

    `payloads` lifts the masks, and puts the whole event in each CUSTOM one. `run_id` names the log's first
    run. If `events` raises, RUN_ERROR comes first and the exception after it.
    """
    thread = _Thread(payloads, thread_id, run_id)
    try:
        yield from thread.begin()
        for event in events:
            yield from thread.add(event)
    except Exception:
        yield from thread.close(_SOURCE_ERROR)
        raise
    else:
        yield from thread.close()
    finally:
        thread.queue.close()


async def aconvert(
    events: AsyncIterable[Event],
    *,
    payloads: bool = False,
    thread_id: str | None = None,
    run_id: str | None = None,
) -> AsyncGenerator[AgUiEvent, None]:
    """As `convert`, for an async iterable."""
    thread = _Thread(payloads, thread_id, run_id)
    try:
        for converted in thread.begin():
            yield converted
        async for event in events:
            for converted in thread.add(event):
                yield converted
    except Exception:
        for converted in thread.close(_SOURCE_ERROR):
            yield converted
        raise
    else:
        for converted in thread.close():
            yield converted
    finally:
        thread.queue.close()


class _Thread:
    def __init__(self, payloads: bool, thread_id: str | None, run_id: str | None) -> None:
        self.queue = RunQueue()
        self._payloads = payloads
        self._thread_id, self._run_id = thread_id, run_id  # the caller's, which come before the log's own
        self._spare_id = str(uuid4())
        self._used_ids: deque[str] = deque(maxlen=_REMEMBERED_IDS)
        self._tracker = Tracker()
        self._writers: dict[int, RunWriter] = {}  # by the run's number
        self._begun = 0
        self._announced = 0  # the runs whose RUN_STARTED has been written
        # Nothing may be sent between runs, and a run opened for a stray event would hide the last outcome.
        self._strays: deque[AgUiEvent] = deque(maxlen=_STRAYS)

    def begin(self) -> Iterator[AgUiEvent]:
        """A front end that has named the run hears of it at once. Otherwise the log may yet name it."""
        if self._thread_id and self._run_id:
            self._announced = 1
            yield RunWriter({"threadId": self._thread_id, "runId": self._run_id}, masking(False)).start()

    def add(self, event: Event) -> Iterator[AgUiEvent]:
        steps = self._tracker.add(event)
        if type(event) is not UnknownEvent and getattr(self._tracker.stream.mapper, "is_ag_ui", False):
            yield from self._relay(event.to_dict(), steps)
            return
        unsent = None
        for step in steps:
            if type(step.activity) is not do.MayEnd:
                converted = self._convert(step, event)
                unsent = step if converted is None else None
                yield from converted or ()
        if unsent:
            other = custom(event, payload=fitting(event.to_dict())) if self._payloads else custom(event)
            if writer := self._writers.get(unsent.run.number):
                yield from self.queue.send(unsent.run.number, [other | writer.owner(unsent.agent.id)])
            else:
                self._strays.append(other)

    def close(self, failure: tuple[str, str] | None = None) -> Iterator[AgUiEvent]:
        """`failure` is the code and the message with which the open runs end."""
        if self._tracker.knows_nothing:
            failure = failure or ("no_known_event", NO_KNOWN_EVENT)
        end, code = do.End(do.Outcome.UNKNOWN), None
        if failure:
            end, code = do.End(do.Outcome.FAILED, failure[1]), failure[0]
        if not self._writers and (failure or not self._begun):
            yield from self._start(self._begun + 1, None, None)
            yield from self._finish(self._begun, end, code)
        for step in self._tracker.close():
            if failure and type(step.activity) is do.End:
                yield from self._finish(step.run.number, end, code)
            else:
                yield from self._convert(step, None) or ()

    def _relay(self, own: AgUiEvent, steps: list[Step]) -> Iterator[AgUiEvent]:
        number = steps[-1].run.number if steps else self._tracker.stream.progress.run.number
        for step in steps:  # first what makes room for this event's run
            if step.run.number != number:
                yield from self._convert(step, None) or ()
            elif type(step.activity) is do.Start:
                yield from self._start(number, step.run.id, None, own if own["type"] == "RUN_STARTED" else {})
        if isinstance(writer := self._writers.get(number), Relay):
            yield from self.queue.send(number, writer.relay(own, steps))
        if steps and isinstance(end := steps[-1].activity, do.End):
            yield from self._finish(number, end)

    def _convert(self, step: Step, event: Event | None) -> Iterable[AgUiEvent] | None:
        number, activity = step.run.number, step.activity
        if type(activity) is do.Start:
            return self._start(number, step.run.id, activity.time)
        if type(activity) is do.End:
            return self._finish(number, activity)
        writer = self._writers.get(number)
        if writer is None or (converted := writer.add(step, event)) is None:
            return None
        time = step.call.started if step.call and type(activity) is do.ToolCall else activity.time
        return self.queue.send(number, _stamped(converted, time))

    def _start(
        self, number: int, id: str | None, time: datetime | None, own: AgUiEvent | None = None
    ) -> Iterator[AgUiEvent]:
        run_id = self._run_id or id or self._spare_id
        if run_id in self._used_ids and not (own and not self._run_id):
            run_id = f"{run_id}-{number}"
        else:
            self._used_ids.append(run_id)
        names = {"threadId": self._thread_id or (own or {}).get("threadId", self._spare_id), "runId": run_id}
        shown = masking(self._payloads)
        writer = self._writers[number] = RunWriter(names, shown) if own is None else Relay(names, shown, own)
        self._begun = number
        first = _stamped([writer.start()] * (number > self._announced), time)
        yield from self.queue.send(number, [*first, *self._strays])
        self._strays.clear()

    def _finish(self, number: int, end: do.End, code: str | None = None) -> Iterator[AgUiEvent]:
        writer = self._writers.pop(number)
        time = None if isinstance(writer, Relay) else end.time
        yield from self.queue.send(number, _stamped(writer.finish(end, code), time))
        yield from self.queue.end(number)


def _stamped(events: Iterable[AgUiEvent], time: datetime | None) -> Iterable[AgUiEvent]:
    if time is None:
        return events
    stamp = {"timestamp": round(time.timestamp() * 1000)}
    return (event | stamp for event in events)
