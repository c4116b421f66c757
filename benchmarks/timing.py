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
    events: int
    ours: Work
    peer: Work
    rounds: int = 15
    clock: Callable[[], float] = time.process_time  # whole processes go by the wall clock

    def run(self) -> None:
        ours, peer = map(
            min,
            zip(
                *(
                    (seconds(self.ours, self.clock), seconds(self.peer, self.clock))
                    for _ in range(self.rounds)
                ),
                strict=True,
            ),
        )
        report(self.name, self.events, ours, peer)


def over(function: Callable[[Any], object], items: Iterable[Any]) -> Work:
    return lambda: deque(map(function, items), maxlen=0)


def draining(make: Callable[..., Iterable[object]], *arguments: object) -> Work:
    return lambda: deque(partial(make, *arguments)(), maxlen=0)


def seconds(work: Work, clock: Callable[[], float]) -> float:
    gc.collect()
    start = clock()
    work()
    return clock() - start


def report(name: str, events: int, ours: float, peer: float) -> None:
    print(
        f"{name:<50}{ours / events * 1e6:>12.2f}{peer / events * 1e6:>12.2f}{peer / ours:>8.2f}x", flush=True
    )
