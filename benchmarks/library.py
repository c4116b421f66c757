"""The Python API against its peers."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any

import httpx
import httpx_sse
import pyee
from pydantic import BaseModel

from agent_events import AgentEventBus, dumps, read

from . import peers
from .timing import Race, draining, over
from .workloads import FAMILIES, Workloads, texts

# Each workload's targets for `is_valid`, `parse` and `dumps`.
_TARGETS = {
    "small": (2, 1, 0.7),
    "mixed": (2, 1, 0.7),
    "nested": (0.8, 1.5, 0.7),
    "screenshots": (1, 1, 0.7),
    "unknown_keys": (1, None, None),
    "invalid": (1, None, None),
}


def races(workloads: Workloads) -> Iterator[Race]:
    for family in FAMILIES:
        yield from _single_events(workloads, family)
        yield from _streams(workloads, family)
    yield _bus(workloads)


def _single_events(workloads: Workloads, family: str) -> Iterator[Race]:
    ours, stock, check = (
        import_module(f"agent_events.{family}"),
        peers.stock_models(family),
        peers.schema_check(family),
    )
    for workload, (for_is_valid, for_parse, for_dumps) in _TARGETS.items():
        if workload == "screenshots" and family != "mobilerun":
            continue
        lines, label = texts(getattr(workloads, workload)(family)), f"{workload} {family}"
        assert list(map(ours.is_valid, lines)) == list(map(check, lines))
        yield Race(
            f"is_valid {label}", for_is_valid, len(lines), over(ours.is_valid, lines), over(check, lines)
        )
        parsers = [ours.parse, stock.validate_json]
        if workload == "invalid":
            parsers = [partial(_tolerantly, parser) for parser in parsers]
        yield Race(f"parse {label}", for_parse, len(lines), over(parsers[0], lines), over(parsers[1], lines))
        if for_dumps:
            events, models = (list(map(parser, lines)) for parser in parsers)
            yield Race(
                f"dumps {label}",
                for_dumps,
                len(lines),
                over(dumps, events),
                over(BaseModel.model_dump_json, models),
            )
    lines = texts(workloads.native(family))
    yield Race(
        f"from_native {family}",
        None,
        len(lines),
        over(ours.from_native, lines),
        over(peers.native_glue(family), lines),
    )


def _streams(workloads: Workloads, family: str) -> Iterator[Race]:
    validate = peers.stock_models(family).validate_json

    def response(chunks: list[bytes]) -> httpx.Response:
        return httpx.Response(200, headers={"content-type": "text/event-stream"}, content=iter(chunks))

    def ours(chunks: list[bytes]) -> Iterator[object]:
        return read(response(chunks).iter_bytes())

    def peer(chunks: list[bytes]) -> Iterator[object]:
        return (validate(message.data) for message in httpx_sse.EventSource(response(chunks)).iter_sse())

    frames = [b"data: %b\n\n" % line for line in texts(workloads.mixed(family))]
    body = b"".join(frames)
    blocks = [body[start : start + 16384] for start in range(0, len(body), 16384)]
    for name, chunks in (("16 KB chunks", blocks), ("chunk per event", frames)):
        yield Race(
            f"read SSE, {name} {family}", 1.5, len(frames), draining(ours, chunks), draining(peer, chunks)
        )


def _bus(workloads: Workloads) -> Race:
    events = list(read(workloads.small("apex")))
    bus, emitter = AgentEventBus(), pyee.EventEmitter()
    for listener in (lambda event: None, lambda event: None):
        bus.on("text-delta", listener)
        emitter.on("text-delta", listener)
    return Race(
        "emit", 1, len(events), over(bus.emit, events), over(partial(emitter.emit, "text-delta"), events)
    )


def _tolerantly(parse: Callable[[bytes], Any], text: bytes) -> Any:
    try:
        return parse(text)
    except ValueError:
        return None
