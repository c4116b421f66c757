"""Puts typed handlers behind PandaAGI's SDK."""

from collections.abc import Callable, Iterable

from ..live.dispatch import HandlerLike, as_listeners, call_now, log, log_invalid, refuse_async
from ..runtime.errors import InvalidEvent
from .documented import as_documented
from .generated import from_native


class Adapter:
    """What the SDK takes for one handler."""

    def __init__(
        self, handlers: HandlerLike | Iterable[HandlerLike], on_invalid: Callable[[InvalidEvent], object]
    ) -> None:
        self._listeners = as_listeners(handlers)
        self._on_invalid = on_invalid
        for listener in self._listeners:
            refuse_async(listener, "PandaAGI's SDK")

    def process(self, native: object) -> None:
        try:
            event = from_native(native, allow_unknown=True)
        except InvalidEvent as error:
            self._skip(error)
        else:
            call_now(self._listeners, as_documented(event))

    def _skip(self, error: InvalidEvent) -> None:
        try:
            self._on_invalid(error)
        except Exception:  # the SDK is our caller
            log.exception("on_invalid failed")


def adapt(
    handlers: HandlerLike | Iterable[HandlerLike],
    *,
    on_invalid: Callable[[InvalidEvent], object] | None = None,
) -> Adapter:
    """For `agent.run(event_handlers=[adapt(handlers)])`: each handler gets typed, documented events.

    An invalid event goes to `on_invalid`, or else is logged.
    """
    return Adapter(handlers, on_invalid or log_invalid)
