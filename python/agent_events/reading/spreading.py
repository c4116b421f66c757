"""Spreads work over the cores, and gives the results that one core would."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TypeVar

from .logs import Log

Item = TypeVar("Item")
Result = TypeVar("Result")

WORTH_SPREADING = 16 << 20  # bytes: below this, starting workers costs more than they save
TASK_BYTES = 2 << 20
_MOST_WORKERS = 61  # Windows cannot wait for more


def spread(
    work: Callable[[Item], Iterable[Result]],
    items: Iterable[Item],
    jobs: int | None = None,
    *,
    weigh: Callable[[Item], int],
) -> Generator[Result, None, None]:
    """Everything that `work` yields for each item, in order, from up to `jobs` processes (None: one a core).

    `work`, the items and the results must pickle. `weigh` gives an item's size in bytes.
    """
    items = list(items)
    tasks = list(_tasks(items, weigh))
    workers = min(worker_count(jobs), len(tasks))
    if workers > 1 and sum(map(weigh, items)) >= WORTH_SPREADING:
        from .pool import results_of

        yield from results_of(work, tasks, workers)
    else:
        for item in items:
            yield from work(item)


def spread_logs(
    work: Callable[[Log], Iterable[Result]], logs: list[Log], jobs: int | None = None
) -> Generator[Result, None, None]:
    """As `spread`. Only this process can read its pipes, so with one among the logs, it does all the work."""
    return spread(work, logs, jobs if all(log.is_file for log in logs) else 1, weigh=lambda log: log.weight)


def worker_count(jobs: int | None) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(jobs or cores, _MOST_WORKERS)


def _tasks(items: list[Item], weigh: Callable[[Item], int]) -> Iterator[list[Item]]:
    task, weight = [], 0
    for item in items:
        task.append(item)
        weight += weigh(item)
        if weight >= TASK_BYTES:
            yield task
            task, weight = [], 0
    if task:
        yield task
