"""Spreads many files over the cores, and gives the report that one core would."""

from __future__ import annotations

import multiprocessing
import signal
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory

from .checking import FileCheck, Options, Tally
from .common import CouldNotRun
from .inputs import Input

_BATCH_BYTES = 2 << 20


def report(
    inputs: list[Input], options: Options, tally: Tally, advance: Callable[[int], None], workers: int
) -> Generator[str, None, None]:
    batches = list(_batches(inputs))
    pool = ProcessPoolExecutor(min(workers, len(batches)), initializer=_die_quietly_on_ctrl_c)
    # Reports wait on disk for their turn, so that memory stays flat however many problems there are.
    with TemporaryDirectory(prefix="agent-events-") as folder, pool:
        spools = [Path(folder, str(number)) for number in range(len(batches))]
        try:
            for spool, (counts, size) in zip(
                spools, pool.map(_check, batches, repeat(options), spools), strict=True
            ):
                with spool.open(encoding="utf-8", newline="\n") as lines:
                    yield from lines
                spool.unlink()
                tally.update(counts)
                advance(size)
        except BrokenExecutor:
            raise CouldNotRun("a worker process was killed; try --jobs 1") from None
        finally:
            for worker in multiprocessing.active_children():
                worker.kill()


def _batches(inputs: list[Input]) -> Iterator[list[Input]]:
    batch, weight = [], 0
    for source in inputs:
        batch.append(source)
        weight += source.weight
        if weight >= _BATCH_BYTES:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def _check(batch: list[Input], options: Options, spool: Path) -> tuple[Tally, int]:
    tally: Tally = Counter()
    read: Tally = Counter()
    with spool.open("w", encoding="utf-8", newline="\n") as lines:
        for source in batch:
            lines.writelines(FileCheck(source, options, tally).report(lambda size: read.update(bytes=size)))
    return tally, read["bytes"]


def _die_quietly_on_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
