"""The Python API against its peers."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

import httpx
import httpx_sse
import pyee
from pydantic import BaseModel

from agent_events import AgentEventBus, dumps, read

from . import peers
from .timing import Race, draining, over
from .workloads import OUTSIDE, Workloads, texts

_WORKLOADS = ("small", "mixed", "unknown_keys", "invalid", "nested", "screenshots")


def races(workloads: Workloads, families: list[str]) -> Iterator[Race]:
    for family in families:
        for workload in _WORKLOADS:
            if workload != "screenshots" or family == "mobilerun":
                yield from _single_events(texts(getattr(workloads, workload)(family)), workload, family)
        yield from _streams(workloads, family)
    yield _bus(workloads)


def _single_events(lines: list[bytes], workload: str, family: str) -> Iterator[Race]:
    ours = import_module(family if family == OUTSIDE else f"agent_events.{family}")
    stock, engine = peers.stock_models(family).validate_json, peers.engine(family)

    def race(name: str, first: Callable[[bytes], object], second: Callable[[bytes], object]) -> Race:
        return Race(f"{name} {workload} {family}", len(lines), over(first, lines), over(second, lines))

    assert list(map(ours.is_valid, lines)) == list(map(engine, lines))
    yield race("is_valid", ours.is_valid, engine)
    if workload == "invalid":
        return
    lines = [line for line in lines if _is_read(stock, line)]  # the stock models refuse some valid events
    yield race("parse", ours.parse, stock)
    yield race("parse, beside engine and models", ours.parse, lambda line: engine(line) and stock(line))
    events, models = list(map(ours.parse, lines)), list(map(stock, lines))
    yield Race(
        f"dumps {workload} {family}", len(lines), over(dumps, events), over(BaseModel.model_dump_json, models)
    )


def _streams(workloads: Workloads, family: str) -> Iterator[Race]:
    validate = peers.stock_models(family).validate_json

    def response(chunks: list[bytes]) -> httpx.Response:
        return httpx.Response(200, headers={"content-type": "text/event-stream"}, content=iter(chunks))

    def ours(chunks: list[bytes]) -> Iterator[object]:
        return read(response(chunks).iter_bytes(), family=family)

    def peer(chunks: list[bytes]) -> Iterator[object]:
        return (validate(message.data) for message in httpx_sse.EventSource(response(chunks)).iter_sse())

    frames = [b"data: %b\n\n" % line for line in texts(workloads.mixed(family)) if _is_read(validate, line)]
    body = b"".join(frames)
    blocks = [body[start : start + 16384] for start in range(0, len(body), 16384)]
    for name, chunks in (("16 KB chunks", blocks), ("chunk per event", frames)):
        yield Race(f"read SSE, {name} {family}", len(frames), draining(ours, chunks), draining(peer, chunks))


def _bus(workloads: Workloads) -> Race:
    events = list(read(workloads.small("apex")))
    bus, emitter = AgentEventBus(), pyee.EventEmitter()
    for listener in (lambda event: None, lambda event: None):
        bus.on("text-delta", listener)
        emitter.on("text-delta", listener)
    return Race(
        "emit", len(events), over(bus.emit, events), over(partial(emitter.emit, "text-delta"), events)
    )


def _is_read(parse: Callable[[bytes], object], text: bytes) -> bool:
    try:
        return bool(parse(text))
    except ValueError:
        return False
