"""How every listener is called: in order, and with no failure stopping the next or reaching the agent."""

from __future__ import annotations

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from typing import Any, Literal, Protocol, TypeAlias

from ..runtime.display import excerpt
from ..runtime.errors import InvalidEvent
from ..runtime.events import Event

log = logging.getLogger("agent_events")


class Handler(Protocol):
    def process(self, event: Any, /) -> object: ...


Listener: TypeAlias = Callable[[Any], object]
HandlerLike: TypeAlias = Handler | Listener


def as_listeners(handlers: HandlerLike | Iterable[HandlerLike]) -> tuple[Listener, ...]:
    listeners = []
    for handler in _each(handlers):
        listener = getattr(handler, "process", handler)
        if not callable(listener) or isinstance(handler, type):
            raise TypeError(f"a handler is a function or an object with a `process` method, not {handler!r}")
        listeners.append(listener)
    return tuple(listeners)


def for_source(handlers: HandlerLike | Iterable[HandlerLike]) -> list[HandlerLike]:
    """A handler that concurrent sources may share has a `for_source` method, which gives the one to use."""
    return [getattr(type(each), "for_source", lambda same: same)(each) for each in _each(handlers)]


def call(listeners: Iterable[Listener], event: Event) -> Coroutine[Any, Any, None] | None:
    """Calls each listener. From the first async one on, the work is left to the returned coroutine."""
    rest = iter(listeners)
    waiting = _call_until_async(rest, event)
    return _finish(waiting, rest, event) if waiting else None


def call_now(listeners: Iterable[Listener], event: Event) -> None:
    """As `call`, where nobody can wait."""
    rest = iter(listeners)
    while waiting := _call_until_async(rest, event):
        listener, pending = waiting
        if inspect.iscoroutine(pending):  # a task or a future runs by itself
            pending.close()
            log.error("%s is async, and was not awaited. Use it with follow().", _name(listener))


def tell(listeners: Iterable[Listener], news: Literal["source_ended", "flush"]) -> None:
    """Calls the method of that name on each handler that has it."""
    for listener in listeners:
        if method := getattr(_handler_of(listener), news, None):
            try:
                method()
            except Exception:
                log.exception("%s failed in %s", _name(listener), news)


def log_invalid(error: InvalidEvent) -> None:
    log.error("Skipped an invalid event: %s", error)


def is_async(listener: object) -> bool:
    if getattr(_handler_of(listener), "is_async", False):
        return True
    return any(map(inspect.iscoroutinefunction, (listener, type(listener).__call__)))


def refuse_async(listener: Listener, caller: str) -> None:
    if is_async(listener):
        raise TypeError(f"{_name(listener)} is async, and {caller} never awaits; use it with follow()")


def _each(handlers: HandlerLike | Iterable[HandlerLike]) -> Iterable[HandlerLike]:
    return handlers if isinstance(handlers, Iterable) else [handlers]


def _call_until_async(rest: Iterator[Listener], event: Event) -> tuple[Listener, Awaitable[object]] | None:
    for listener in rest:
        try:
            result = listener(event)
        except (Exception, asyncio.CancelledError):  # nothing can cancel us here, so it is the listener's own
            _report(listener, event)
        else:
            if result is not None and inspect.isawaitable(result):
                return listener, result
    return None


async def _finish(
    waiting: tuple[Listener, Awaitable[object]] | None, rest: Iterator[Listener], event: Event
) -> None:
    while waiting:
        try:
            await waiting[1]
        except (Exception, asyncio.CancelledError) as error:
            task = asyncio.current_task()
            if not isinstance(error, Exception) and task and task.cancelling():
                raise  # we were cancelled, and not merely something that the listener awaited
            _report(waiting[0], event)
        waiting = _call_until_async(rest, event)


def _report(listener: Listener, event: Event) -> None:
    log.exception("%s failed on the event %s", _name(listener), excerpt(event.type, word_limit=64))


def _name(listener: object) -> str:
    name = getattr(_handler_of(listener), "name", None)
    return str(name or getattr(listener, "__qualname__", type(listener).__name__))


def _handler_of(listener: object) -> object:
    return getattr(listener, "__self__", None) if getattr(listener, "__name__", "") == "process" else None
