"""AG-UI allows one run at a time. Runs that overlap wait their turn, on disk, so that memory stays flat."""

from __future__ import annotations

import json
import sqlite3
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from functools import cached_property

from .wire import AgUiEvent


class RunQueue:
    def __init__(self) -> None:
        self._is_over: OrderedDict[int, bool] = OrderedDict()  # by run. The first is being sent

    def send(self, run: int, events: Iterable[AgUiEvent]) -> Iterable[AgUiEvent]:
        self._is_over.setdefault(run, False)
        if run == next(iter(self._is_over)):
            return events
        self._waiting.executemany("INSERT INTO waiting VALUES (?, ?)", ((run, json.dumps(e)) for e in events))
        return ()

    def end(self, run: int) -> Iterator[AgUiEvent]:
        """The events of the runs whose turn comes now."""
        self._is_over[run] = True
        while next(iter(self._is_over.values()), False):
            self._is_over.popitem(last=False)
            if self._is_over:
                turn = [next(iter(self._is_over))]
                for [text] in self._waiting.execute(
                    "SELECT event FROM waiting WHERE run = ? ORDER BY rowid", turn
                ):
                    yield json.loads(text)
                self._waiting.execute("DELETE FROM waiting WHERE run = ?", turn)

    def close(self) -> None:
        if "_waiting" in vars(self):
            self._waiting.close()

    @cached_property
    def _waiting(self) -> sqlite3.Connection:
        # With no name, a temporary file. A web framework may advance a generator from any of its threads.
        database = sqlite3.connect("", check_same_thread=False)
        database.executescript("CREATE TABLE waiting (run, event); CREATE INDEX by_run ON waiting (run)")
        return database
