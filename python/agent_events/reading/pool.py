"""Worker processes whose results wait on disk for their turn, and which never outlive their parent.

`ProcessPoolExecutor` cannot stop a busy worker, and hangs if a memory cap keeps its threads from starting.
"""

from __future__ import annotations

import multiprocessing
import os
import pickle
import shutil
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, nullcontext, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

_Work: TypeAlias = Callable[[Any], Iterable[Any]]

_TASKS_AHEAD = 4  # for each worker: enough to keep it busy, without filling the disk


def results_of(work: _Work, tasks: list[list[Any]], workers: int) -> Generator[Any, None, None]:
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(prefix="agent-events-", ignore_cleanup_errors=True))
        queue: Any = stack.enter_context(closing(multiprocessing.SimpleQueue()))
        reports: list[Any] = []
        for _ in range(workers):
            ours, theirs = multiprocessing.Pipe(duplex=False)
            reports.append(stack.enter_context(ours))
            with theirs:
                arguments = work, tasks, queue, theirs, folder
                (worker := multiprocessing.Process(target=_serve, args=arguments, daemon=True)).start()
            stack.callback(worker.join)
            stack.callback(worker.kill)

        ahead = _TASKS_AHEAD * workers
        for number in range(min(ahead, len(tasks))):
            queue.put(number)
        finished: dict[int, Exception | None] = {}
        for number in range(len(tasks)):
            while number not in finished:
                finished.update(map(_received, wait(reports)))
            if number + ahead < len(tasks):
                queue.put(number + ahead)
            failure = finished.pop(number)
            # A worker that failed may have left its last result half written, or no file at all.
            with suppress(Exception) if failure else nullcontext():
                yield from _unspooled(Path(folder, str(number)))
            if failure:
                raise failure


def _received(report: Any) -> Any:
    try:
        return report.recv()
    except EOFError:
        raise ChildProcessError("a worker process was killed; try --jobs 1") from None


def _unspooled(spool: Path) -> Iterator[Any]:
    with spool.open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)
    spool.unlink()


def _serve(work: _Work, tasks: list[list[Any]], queue: Any, report: Connection, folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then stops the workers
    threading.stack_size(1 << 18)
    threading.Thread(target=_end_with_parent, args=(folder,), daemon=True).start()
    while True:
        number, failure = queue.get(), None
        try:
            with Path(folder, str(number)).open("wb") as spool:
                for item in tasks[number]:
                    for result in work(item):
                        pickle.dump(result, spool, pickle.HIGHEST_PROTOCOL)
        except Exception as error:
            failure = error
        with suppress(BrokenPipeError):  # the parent has died, and the other thread is tidying up
            report.send((number, failure))


def _end_with_parent(folder: str) -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)
