"""Follows a live run: its events as they come, then its summary."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Coroutine, Generator, Iterable
from contextlib import suppress
from typing import Any, Self

from ..reading.readers import OnInvalid, aread
from ..reading.sources import Source, close_source
from ..runs.activities import Outcome
from ..runs.summary import Summary
from ..runtime.events import Event
from . import dispatch


class Run:
    """Reads its source only as fast as its events are taken. `summary` is up to date with the last one."""

    def __init__(
        self, source: Any, listeners: Iterable[dispatch.Listener], family: str | None, on_invalid: OnInvalid
    ) -> None:
        self.summary = Summary()
        self._workflow = source if hasattr(source, "stream_events") else None
        self._source = source if self._workflow is None else source.stream_events()
        self._reader = aread(self._source, family=family, on_invalid=on_invalid)
        self._listeners = listeners
        self._turn = asyncio.Lock()  # to read one event, and give it to the handlers
        self._read_scope: asyncio.Timeout | None = None
        self._streamer: asyncio.Task[Any] | None = None  # the task that is in a loop over the events
        self._loop_ended = asyncio.Event()
        self._closing: asyncio.Task[None] | None = None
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
        await asyncio.shield(self._start_closing())

    async def _result(self) -> Summary:
        try:
            await asyncio.sleep(0)  # a task that was just created to stream the events gets them all
            while True:
                while self._streamer not in (None, asyncio.current_task()):
                    await self._loop_ended.wait()
                if not await self._next():
                    break
        except asyncio.CancelledError:
            await self.aclose()
            raise
        if self._failure:
            raise self._failure
        return self.summary

    async def _next(self) -> Event | None:
        event = None
        try:
            async with self._turn:
                if not self._closing and (read := await self._read()):
                    self.summary.add(read)
                    if pending := dispatch.call(self._listeners, read):
                        await pending
                    event = read
        except Exception as error:
            self._failure = error
            raise
        finally:
            if event is None:
                await self.aclose()
        return event

    async def _next_or_stop(self) -> Event:
        if event := await self._next():
            return event
        raise StopAsyncIteration

    async def _read(self) -> Event | None:
        scope = asyncio.timeout(None)  # closing the run makes it expire
        try:
            async with scope:
                self._read_scope = scope
                if event := await anext(self._reader, None):
                    return event
                if self._workflow is not None:
                    await self._workflow
        except Exception:
            # A failed workflow raises what its last event has told of already.
            is_told = self._workflow is not None and self.summary.outcome in (
                Outcome.FAILED,
                Outcome.CANCELLED,
            )
            if not (scope.expired() or is_told):
                raise
        finally:
            self._read_scope = None
        return None

    def _start_closing(self) -> asyncio.Task[None]:
        if self._closing is None:
            self._closing = asyncio.create_task(self._close())
        return self._closing

    async def _close(self) -> None:
        if self._read_scope:
            self._read_scope.reschedule(0)
            async with self._turn:
                pass
        if self._workflow is not None and not self._workflow.is_done():
            await self._workflow.cancel_run()
        await self._reader.aclose()
        await close_source(self._source)
        dispatch.flush(self._listeners)


class _Stream:
    def __init__(self, run: Run) -> None:
        self._run = run

    def __aiter__(self) -> AsyncIterator[Event]:
        return _Loop(self._run)

    def __anext__(self) -> Coroutine[Any, Any, Event]:
        return self._run._next_or_stop()  # not async itself, or a traceback would keep a `_Loop` alive


class _Loop(_Stream):
    """One `async for`. It alone holds this object, so however it is left, `__del__` runs at that moment."""

    _task = None

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        task = asyncio.current_task()
        if run._streamer not in (None, task):
            raise RuntimeError("another task is streaming this run; use handlers for a second consumer")
        run._streamer = self._task = task
        run._loop_ended.clear()

    def __aiter__(self) -> Self:
        return self

    def __del__(self) -> None:
        if self._task:
            self._run._streamer = None
            with suppress(RuntimeError):  # the event loop is gone
                self._run._loop_ended.set()
                if self._task.cancelling() and asyncio.get_running_loop():
                    self._run._start_closing()


def follow(
    source: Source | AsyncIterable[object] | Any,
    handlers: dispatch.HandlerLike | Iterable[dispatch.HandlerLike] = (),
    *,
    family: str | None = None,
    on_invalid: OnInvalid = None,
) -> Run:
    """`async for event in run.stream_events()`, then `await run` for the summary; or `await run` alone.

    `source` is anything that `aread` takes, or the handler of a llama-index workflow.
    """
    return Run(source, dispatch.as_listeners(handlers), family, on_invalid)
