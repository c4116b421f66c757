"""Follows a live run: its events as they come, then its summary."""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable
from typing import Any, Self

from ..core.models import Event
from ..reading.readers import OnInvalid, aread
from ..reading.sources import Source
from . import dispatch
from .runs import Outcome
from .summary import Summary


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
        self._closed = False
        self._turn = asyncio.Lock()
        self._streamer: asyncio.Task[Any] | None = None
        self._not_streaming = asyncio.Event()
        self._closing: asyncio.Task[None] | None = None

    async def stream_events(self) -> AsyncGenerator[Event, None]:
        """Each event, after the handlers have had it. After a `break`, the run can still be awaited."""
        self._streamer = asyncio.current_task()
        if self._streamer:
            self._streamer.add_done_callback(self._after_streamer)
        self._not_streaming.clear()
        try:
            while event := await self._next():
                yield event
        finally:
            self._not_streaming.set()

    def __await__(self) -> Generator[Any, None, Summary]:
        return self._result().__await__()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """Closes the source. A workflow that is still running is cancelled."""
        if self._closed:
            return
        self._closed = True
        if self._workflow is not None and not self._workflow.is_done():
            await self._workflow.cancel_run()
        if not self._turn.locked():  # otherwise the task that is reading finishes the job
            await self._release()

    async def _result(self) -> Summary:
        try:
            await asyncio.sleep(0)  # a task that was just created to stream the events gets them all
            if self._streamer not in (None, asyncio.current_task()):
                await self._not_streaming.wait()
            while await self._next():
                pass
        except asyncio.CancelledError:
            await self.aclose()
            raise
        return self.summary

    async def _next(self) -> Event | None:
        event = None
        try:
            async with self._turn:
                event = await self._read() if not self._closed else None
        finally:
            if event is None or self._closed:
                await self.aclose()
                await self._release()
        return event

    async def _read(self) -> Event | None:
        event = await anext(self._reader, None)
        if event:
            self.summary.add(event)
            if pending := dispatch.call(self._listeners, event):
                await pending
        elif self._workflow is not None:
            try:
                await self._workflow
            except Exception:
                if self.summary.outcome is not Outcome.FAILED:  # or else an event has told of it
                    raise
        return event

    async def _release(self) -> None:
        await self._reader.aclose()
        close = getattr(self._source, "aclose", None) or getattr(self._source, "close", None)
        if close and inspect.isawaitable(pending := close()):
            await pending

    def _after_streamer(self, task: asyncio.Task[Any]) -> None:
        self._not_streaming.set()
        if task.cancelled() and not self._closed:  # in the body of its loop, where we could not see it
            self._closing = asyncio.create_task(self.aclose())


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
