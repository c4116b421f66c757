"""When the events of a source arrive."""

from __future__ import annotations

import asyncio
import io
from collections.abc import AsyncGenerator, AsyncIterator, Collection
from contextlib import aclosing
from datetime import UTC, datetime
from pathlib import Path

from ..reading.readers import AsyncReader, Reader
from ..reading.sources import close_source, name_of
from ..runtime.envelope import Envelope
from ..runtime.events import Event

_READ_AHEAD = 1000


def is_live(source: object) -> bool:
    """False for a recording, whose events happened at some other time than they are read."""
    if name := name_of(source):
        return not Path(name).is_file()
    if isinstance(source, io.IOBase):
        return not source.seekable()
    return not isinstance(source, Collection | Reader | AsyncReader)


async def events_of(
    source: object, reader: AsyncIterator[Event], live: bool, run: str | None
) -> AsyncGenerator[Event, None]:
    """The events of `reader`, each in an envelope. Closes `source` when they end."""
    try:
        async for event in reader:
            yield arrived(event, live, run)
    finally:
        await close_source(source)


def arrived(event: Event, live: bool, run: str | None) -> Event:
    """A recorded event gets an envelope too, with no time, so that no handler takes it for a live one."""
    time, own_run, attributes = event.envelope or Envelope()
    return event.within(Envelope(time or (datetime.now(UTC) if live else None), own_run or run, attributes))


async def read_ahead(events: AsyncGenerator[Event, None]) -> AsyncGenerator[Event, None]:
    """A workflow does not wait for a slow consumer, so its events must be timed before they are taken."""
    queue: asyncio.Queue[Event | Exception | None] = asyncio.Queue(_READ_AHEAD)

    async def fill() -> None:
        try:
            async with aclosing(events):
                async for event in events:
                    await queue.put(event)
        except Exception as error:
            await queue.put(error)
        else:
            await queue.put(None)

    filling = asyncio.create_task(fill())
    try:
        while (item := await queue.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item
    finally:
        filling.cancel()
        await asyncio.wait([filling])
