"""When the events of a source arrive."""

from __future__ import annotations

import asyncio
import io
from collections.abc import AsyncGenerator, AsyncIterator, Collection
from contextlib import aclosing, suppress
from datetime import UTC, datetime
from pathlib import Path

from ..reading.readers import AsyncReader, Reader
from ..reading.sources import close_source, name_of
from ..runs.activities import Mapper
from ..runtime.envelope import Envelope
from ..runtime.events import Event, UnknownEvent, family_of

_READ_AHEAD = 1000


def is_live(source: object) -> bool:
    """False for a recording, whose events happened at some other time than they are read."""
    if isinstance(source, io.IOBase):
        return not source.seekable()
    if name := name_of(source):
        return not Path(name).is_file()
    return not isinstance(source, Collection | Reader | AsyncReader)


class Clock:
    """Gives the events of one source their times, and `run` as their run's id if they have none."""

    def __init__(self, live: bool, run: str | None = None) -> None:
        self._live = live
        self._run = run
        self._mappers: dict[str | None, Mapper | None] = {}  # None for a family that brings no clock

    def stamp(self, event: Event) -> Event:
        """An event with no time gets an envelope too, so that no handler takes a recorded one for live."""
        time, run, attributes = event.envelope or Envelope()
        time = time or self._carried(event) or (datetime.now(UTC) if self._live else None)
        return event.within(Envelope(time, run or self._run, attributes))

    def _carried(self, event: Event) -> datetime | None:
        """A family's first event decides whether its own times are used, so that a run keeps to one clock."""
        is_first, times = event.family not in self._mappers, []
        if isinstance(event, UnknownEvent):
            return None
        with suppress(Exception):  # a fault in a mapper is logged when the summary meets it
            if is_first:
                make = family.hooks.mapper if (family := family_of(event)) else None
                self._mappers[event.family] = make and make()
            if mapper := self._mappers[event.family]:
                times = [activity.time for activity in mapper(event) if activity.time]
        if is_first and not times:
            self._mappers[event.family] = None
        return times[-1] if times else None


async def events_of(
    source: object, reader: AsyncIterator[Event], clock: Clock
) -> AsyncGenerator[Event, None]:
    """The events of `reader`, each in an envelope. Closes `source` when they end."""
    try:
        async for event in reader:
            yield clock.stamp(event)
    finally:
        await close_source(source)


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
