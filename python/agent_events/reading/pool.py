"""Worker processes whose results wait on disk for their turn, and which never outlive their parent."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import shutil
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from itertools import islice
from multiprocessing.connection import Connection, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

_TASKS_AHEAD = 4  # for each worker: enough to keep it busy, without filling the disk

# In a worker. It is sent once, since a family that is sent again would be compiled again.
_work: Callable[[Any], Iterable[Any]]


def results_of(
    work: Callable[[Any], Iterable[Any]], tasks: list[list[Any]], workers: int
) -> Generator[Any, None, None]:
    stopped, stop = multiprocessing.Pipe(duplex=False)
    with (
        stopped,
        stop,
        TemporaryDirectory(prefix="agent-events-", ignore_cleanup_errors=True) as folder,
        ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(work, stopped, folder)) as pool,
    ):
        spools = (Path(folder, str(number)) for number in range(len(tasks)))
        started = ((spool, pool.submit(_run, task, spool)) for spool, task in zip(spools, tasks, strict=True))
        try:
            running = deque(islice(started, _TASKS_AHEAD * workers))
            while running:
                spool, task = running.popleft()
                if isinstance(task.exception(), BrokenExecutor):
                    task.result()
                yield from _unspooled(spool)
                task.result()  # raises what `work` raised, after the results that came before
                running.extend(islice(started, 1))
        except BaseException as error:
            stop.send(None)
            if isinstance(error, BrokenExecutor):
                raise ChildProcessError("a worker process was killed; try --jobs 1") from None
            raise


def _run(items: list[Any], spool: Path) -> None:
    with spool.open("wb") as file:
        for item in items:
            for result in _work(item):
                pickle.dump(result, file, pickle.HIGHEST_PROTOCOL)


def _unspooled(spool: Path) -> Iterator[Any]:
    if spool.exists():  # unless the task could not be sent
        with spool.open("rb") as file:
            while file.peek(1):
                yield pickle.load(file)
        spool.unlink()


def _start_worker(work: Callable[[Any], Iterable[Any]], stopped: Connection, folder: str) -> None:
    global _work
    _work = work

    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        if stopped not in wait([parent.sentinel, stopped]) or not parent.is_alive():
            shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then stops the workers
    threading.Thread(target=end_with_parent, daemon=True).start()
