"""What each step of our paths costs by itself, to show where the time goes."""

from collections.abc import Iterator
from itertools import chain
from operator import methodcaller

import msgspec
from agent_events.runtime.bundles import installed_bundle
from agent_events.runtime.families import get_family
from agent_events.runtime.shapes import Shapes

from agent_events.reading.framing import Framer
from agent_events.runtime import jsontext

from .timing import Work, draining, over, seconds
from .workloads import FAMILIES, Workloads, texts


def report(workloads: Workloads) -> None:
    cases = [
        *((workload, family) for workload in ("small", "mixed") for family in FAMILIES),
        ("nested", "apex"),
    ]
    print(
        f"{'microseconds an event':<34}"
        + "".join(f"{f'{workload} {family}':>17}" for workload, family in cases)
    )
    rows: dict[str, str] = {}
    for workload, family in cases:
        lines = texts(getattr(workloads, workload)(family))
        for name, work in _steps(family, lines):
            rows[name] = (
                rows.get(name, "") + f"{min(seconds(work) for _ in range(15)) / len(lines) * 1e6:>17.2f}"
            )
    for name, row in rows.items():
        print(f"{name:<34}{row}")


def _steps(name: str, lines: list[bytes]) -> Iterator[tuple[str, Work]]:
    family = get_family(name)
    values, events = list(map(jsontext.load, lines)), list(map(family.parse, lines))
    frames = [b"data: %b\n\n" % line for line in lines]
    yield "decode, untyped", over(msgspec.json.Decoder().decode, lines)
    yield "decode, with the text rules", over(jsontext.load, lines)
    yield (
        "decode to a struct, with patterns",
        over(Shapes(installed_bundle(name), unknown_keys=False).decode, lines),
    )
    yield "build the model from a value", over(lambda value: family.validators[value["type"]](value), values)
    yield "model to dict", over(methodcaller("to_dict"), events)
    yield "encode, read back and compare", over(jsontext.encode, values)
    yield "frame SSE, in one chunk", draining(Framer().feed, b"".join(frames))
    yield "frame SSE, a chunk an event", draining(lambda: chain.from_iterable(map(Framer().feed, frames)))
