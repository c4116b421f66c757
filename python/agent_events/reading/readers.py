"""`read` and `aread`."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterable, Awaitable, Callable, Generator
from contextlib import aclosing, closing
from typing import TYPE_CHECKING, Self, TypeAlias, cast

from ..contract.naming import FamilyLike, find_family
from ..runtime.errors import InvalidEvent
from .decoder import Decoder, Options
from .outcomes import Checked
from .parser import Outcome, Parser
from .sources import Source, async_items_of, items_of, name_of

if TYPE_CHECKING:
    from ..runtime.events import Event

OnInvalid: TypeAlias = Callable[[InvalidEvent], object] | None


class Reader:
    """An iterator of events. Unlike a generator, it can go on after it has raised `InvalidEvent`."""

    def __init__(self, outcomes: Generator[Outcome, None, None], on_invalid: OnInvalid) -> None:
        self._outcomes = outcomes
        self._on_invalid = on_invalid

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Event:
        while type(outcome := next(self._outcomes)) is not Checked:
            if not isinstance(outcome, InvalidEvent):
                return cast("Event", outcome)
            if self._on_invalid is None:
                raise outcome
            self._on_invalid(outcome)
        return outcome.event()

    def close(self) -> None:
        """Closes the file, if the reader opened it."""
        self._outcomes.close()


class AsyncReader:
    """As `Reader`."""

    def __init__(self, outcomes: AsyncGenerator[Outcome, None], on_invalid: OnInvalid) -> None:
        self._outcomes = outcomes
        self._on_invalid = on_invalid
        self._interrupted = False

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        while type(outcome := await self._next()) is not Checked:
            if not isinstance(outcome, InvalidEvent):
                return cast("Event", outcome)
            if self._on_invalid is None:
                raise outcome
            if isinstance(pending := self._on_invalid(outcome), Awaitable):
                await pending
        return outcome.event()

    async def _next(self) -> Outcome:
        # Cancelling ends the generators below, and what was left must not pass for the end of the stream.
        if self._interrupted:
            raise RuntimeError("a read was cancelled, so the rest is lost; put the timeout on a task instead")
        try:
            return await anext(self._outcomes)
        except BaseException as error:
            self._interrupted = not isinstance(error, Exception)
            raise

    async def aclose(self) -> None:
        await self._outcomes.aclose()


def read(
    source: Source, *, family: FamilyLike | None = None, type: str | None = None, on_invalid: OnInvalid = None
) -> Reader:
    """The events of a path, a file object, or an iterable of chunks or native events, as they arrive.

    An unknown type comes as an `UnknownEvent`. A bad event raises `InvalidEvent`, or goes to `on_invalid`.
    """
    return Reader(_outcomes_of(source, _parser_for(source, family, type)), on_invalid)


def aread(
    source: Source | AsyncIterable[object],
    *,
    family: FamilyLike | None = None,
    type: str | None = None,
    on_invalid: OnInvalid = None,
) -> AsyncReader:
    """As `read`, and from async iterables and files too. `on_invalid` may be async."""
    return AsyncReader(_async_outcomes_of(source, _parser_for(source, family, type)), on_invalid)


def _parser_for(source: object, family: FamilyLike | None, type: str | None) -> Parser:
    options = Options(None if family is None else find_family(family), type, singly=True)
    return Parser(Decoder(options), name_of(source))


def _outcomes_of(source: Source, parser: Parser) -> Generator[Outcome, None, None]:
    with closing(items_of(source)) as items:
        for item in items:
            yield from parser.feed(item)
    yield from parser.close()


async def _async_outcomes_of(source: object, parser: Parser) -> AsyncGenerator[Outcome, None]:
    async with aclosing(async_items_of(source)) as items:
        async for item in items:
            for outcome in parser.feed(item):
                yield outcome
    for outcome in parser.close():
        yield outcome
