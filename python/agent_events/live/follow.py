"""Follows a live run: its events as they come, then its summary."""

from __future__ import annotations

import asyncio
import weakref
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Callable, Generator, Iterable
from functools import partial
from typing import Any, Self

from ..contract.naming import FamilyLike
from ..reading.readers import OnInvalid, aread
from ..reading.sources import Source, close_source
from ..runs.activities import Outcome
from ..runs.summary import Summary
from ..runtime.errors import InvalidEvent
from ..runtime.events import Event
from . import dispatch
from .arrival import Clock, events_of, is_live, read_ahead

_HANDOVER_SECONDS = 0.1  # asyncio closes the generator of a loop a moment after its `break`


class Run:
    """A run that is being followed. `summary` is up to date with the last event taken.

    The attributes of a workflow's own handler, such as `ctx`, can be read here too.
    """

    def __init__(
        self,
        source: Any,
        listeners: Iterable[dispatch.Listener],
        summary: Summary,
        read: Callable[[Any], AsyncIterator[Event]],
        live: bool,
    ) -> None:
        self.summary = summary
        self._listeners = (summary.add, *listeners)
        self._read = read
        self._workflow = source if hasattr(source, "stream_events") else None
        self._source = source if self._workflow is None else source.stream_events()
        self._clock = Clock(live, getattr(self._workflow, "run_id", None))
        self._events = events_of(self._source, read(self._source), self._clock)
        if self._workflow is not None:
            self._events = read_ahead(self._events)
        self._turn = asyncio.Lock()  # to read one event, and give it to the handlers
        self._read_scope: asyncio.Timeout | None = None  # closing the run makes it expire
        self._loops: list[asyncio.Task[Any] | None] = []  # the task of each open loop over the events
        self._loop_ended = asyncio.Event()
        self._is_over = False
        self._is_closed = False
        self._loop_was_cancelled = False
        self._closing = asyncio.Lock()
        self._failure: Exception | None = None

    def stream_events(self) -> _Stream:
        """Each event, after the handlers have had it. After a `break`, the run can still be awaited."""
        return _Stream(self)

    def __await__(self) -> Generator[Any, None, Summary]:
        return self._result().__await__()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """Closes the source. A workflow that is still running is cancelled."""
        await asyncio.shield(self._close())

    async def cancel_run(self, **options: Any) -> None:
        """Cancels a workflow, whose remaining events can still be read. Any other source is closed."""
        await (self.aclose() if self._workflow is None else self._workflow.cancel_run(**options))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or self._workflow is None:
            raise AttributeError(f"this run has no attribute {name!r}")
        return getattr(self._workflow, name)

    async def _result(self) -> Summary:
        try:
            await asyncio.sleep(0)  # a task that was just created to stream the events gets them all
            await self._wait_for_other_loops()
            while await self._next():
                await self._wait_for_other_loops()
        except asyncio.CancelledError:
            await self.aclose()
            raise
        if self._failure:
            raise self._failure
        return self.summary

    async def _loop(self) -> AsyncGenerator[Event, None]:
        try:
            async with asyncio.timeout(_HANDOVER_SECONDS):
                await self._wait_for_other_loops()
        except TimeoutError:
            raise RuntimeError(
                "another task is streaming this run; use handlers for a second consumer"
            ) from None
        self._loops.append(task := asyncio.current_task())
        try:
            while event := await self._next():
                yield event
        finally:
            self._loops.remove(task)
            self._loop_ended.set()
            self._note_exit(task)
            if self._loop_was_cancelled:  # in its body, where `_next` does not see it
                await self._close()

    def _note_exit(self, task: asyncio.Task[Any] | None) -> None:
        """asyncio closes a loop's generator a moment too late: by then a timeout has uncancelled the task."""
        self._loop_was_cancelled |= bool(task and task.cancelling())

    async def _wait_for_other_loops(self) -> None:
        while self._loops and self._loops[0] is not asyncio.current_task():
            self._loop_ended.clear()
            await self._loop_ended.wait()

    async def _next(self) -> Event | None:
        try:
            async with self._turn:
                if event := await self._take():
                    await self._deliver(event)
                return event
        except asyncio.CancelledError:
            await self.aclose()
            raise

    async def _take(self) -> Event | None:
        if self._is_closed or self._is_over:
            return None
        scope = asyncio.timeout(None)
        try:
            async with scope:
                self._read_scope = scope
                if event := await anext(self._events, None):
                    return event
                await self._wait_for_workflow()
        except Exception as error:
            if not scope.expired():
                self._failure = error
                self._end()
                raise
        else:
            self._end()
        finally:
            self._read_scope = None
        return None

    async def _wait_for_workflow(self) -> None:
        try:
            if self._workflow is not None:
                await self._workflow
        except Exception:
            # A workflow raises what its last event has told of already.
            if self.summary.outcome not in (Outcome.FAILED, Outcome.CANCELLED):
                raise

    async def _deliver(self, event: Event) -> None:
        if pending := dispatch.call(self._listeners, event):
            await pending

    async def _close(self) -> None:
        async with self._closing:
            if self._is_closed:
                return
            self._is_closed = True
            if self._read_scope:
                self._read_scope.reschedule(0)
                async with self._turn:
                    pass
            await self._events.aclose()
            await close_source(self._source)
            last = await _cancel(self._workflow)
        # The summary and the handlers learn from this event that the run was cancelled, and not cut off.
        if last is not None and not self._is_over:
            async for event in self._read([last]):
                if event.type not in self.summary.counts:
                    await self._deliver(self._clock.stamp(event))
        self._end()

    def _end(self) -> None:
        if not self._is_over:
            self._is_over = True
            dispatch.tell(self._listeners, "source_ended")
            dispatch.tell(self._listeners, "flush")


async def _cancel(workflow: Any) -> object:
    """Cancels a workflow that is still running, and returns the event that it ended with."""
    if workflow is not None and not workflow.is_done():
        await workflow.cancel_run()
    return workflow.get_stop_event() if hasattr(workflow, "get_stop_event") else None


class _Stream:
    """Gives each `async for` a generator of its own, so that leaving the loop ends that generator."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def __aiter__(self) -> AsyncIterator[Event]:
        loop = self._run._loop()
        weakref.finalize(loop, self._run._note_exit, asyncio.current_task())
        return loop

    async def __anext__(self) -> Event:
        if event := await self._run._next():
            return event
        raise StopAsyncIteration


def follow(
    source: Source | AsyncIterable[object] | Any,
    handlers: dispatch.HandlerLike | Iterable[dispatch.HandlerLike] = (),
    *,
    family: FamilyLike | None = None,
    on_invalid: OnInvalid = None,
    details: bool = True,
    live: bool | None = None,
) -> Run:
    """`async for event in run.stream_events()`, then `await run` for the summary; or `await run` alone.

    `source` is anything that `aread` takes, or the handler of a llama-index workflow. An invalid event is
    counted, and logged or given to `on_invalid`. Without `details`, the summary keeps only figures, in flat
    memory. `live` says whether events are timed by their arrival; by default a recording's are not.
    """
    summary = Summary(details=details)

    def skip(error: InvalidEvent) -> object:
        summary.add_invalid(error)
        return (on_invalid or dispatch.log_invalid)(error)

    read = partial(aread, family=family, on_invalid=skip)
    listeners = dispatch.as_listeners(dispatch.for_source(handlers))
    return Run(source, listeners, summary, read, is_live(source) if live is None else live)
