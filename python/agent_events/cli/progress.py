"""A progress bar on standard error, for work that turns out to be long."""

from __future__ import annotations

import sys
import time
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_DELAY, _INTERVAL = 0.5, 0.1  # seconds


class ProgressBar:
    def __init__(self, total_bytes: int | None, *, enabled: bool) -> None:
        self._total = total_bytes
        self._done = 0
        self._due = time.monotonic() + _DELAY if enabled and sys.stderr.isatty() else float("inf")
        self._is_shown = False

    @cached_property
    def _bar(self) -> Progress:
        from rich.console import Console
        from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

        columns = BarColumn(), DownloadColumn(), TimeRemainingColumn()
        bar = Progress(
            *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
        )
        bar.add_task("", total=self._total)
        return bar

    def advance(self, size: int) -> None:
        self._done += size
        sys.stdout.flush()  # the next read may block
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _INTERVAL
            self._bar.start()
            self._bar.update(self._bar.task_ids[0], completed=self._done, refresh=True)
            self._is_shown = True

    def hide(self) -> None:
        """Clears the line for other output, until the next advance."""
        if self._is_shown:
            self._bar.stop()
            self._is_shown = False
