"""Times two pieces of work in turns, and prints their ratio."""

import gc
import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

Work = Callable[[], object]


class Race(NamedTuple):
    name: str
    target: float | None
    events: int
    ours: Work
    peer: Work
    rounds: int = 15

    def run(self) -> None:
        ours, peer = map(
            min, zip(*((seconds(self.ours), seconds(self.peer)) for _ in range(self.rounds)), strict=True)
        )
        report(self.name, self.target, self.events, ours, peer)


def over(function: Callable[[Any], object], items: Iterable[Any]) -> Work:
    return lambda: deque(map(function, items), maxlen=0)


def draining(make: Callable[..., Iterable[object]], *arguments: object) -> Work:
    return lambda: deque(partial(make, *arguments)(), maxlen=0)


def seconds(work: Work) -> float:
    gc.collect()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(name: str, target: float | None, events: int, ours: float, peer: float) -> None:
    verdict = "" if target is None else f"target {target:g}x" + " MISSED" * (round(peer / ours, 2) < target)
    print(
        f"{name:<38}{ours / events * 1e6:>12.2f}{peer / events * 1e6:>12.2f}{peer / ours:>8.2f}x  {verdict}",
        flush=True,
    )
