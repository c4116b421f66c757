"""From the PATH arguments to files, and from a file to its events."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, NoReturn

import click

from ..reading import read
from ..reading.sources import is_compressed, items_of
from ..runtime.display import printable
from ..runtime.errors import Code, InvalidEvent
from ..runtime.models import Event
from .common import FAMILY, CouldNotRun

_ENDINGS = (".json", ".jsonl", ".ndjson", ".sse")

PATH = click.Path(exists=True, allow_dash=True)
family_option = click.option("--family", type=FAMILY, help="Read every event as this family's.")


class Input(NamedTuple):
    path: str
    size: int | None  # None for a pipe

    @property
    def is_plain(self) -> bool:
        """Whether `size` is what will be read."""
        return self.size is not None and not is_compressed(self.path)

    @property
    def weight(self) -> int:
        """Roughly the work, in bytes of plain text."""
        return 8192 + (self.size or 0) * (1 if self.is_plain else 10)

    @property
    def name(self) -> str:
        return "<stdin>" if self.path == "-" else self.path

    def chunks(self) -> Iterator[object]:
        return items_of(sys.stdin.buffer if self.path == "-" else self.path)


def find_inputs(paths: Iterable[str]) -> tuple[list[Input], int]:
    """The files to read, in a fixed order, and how many others their folders hold."""
    inputs, skipped = [], 0
    for path in paths:
        if path == "-" and sys.stdin is None:
            raise CouldNotRun("standard input is closed")
        if path == "-" or not Path(path).is_dir():
            inputs.append(_input(path))
            continue
        files = sorted(
            Path(folder, name) for folder, _, names in os.walk(path, onerror=_fail) for name in names
        )
        wanted = [file for file in files if _is_log(file)]
        if not wanted:
            raise CouldNotRun(
                f"{printable(path)} holds no event files ({', '.join(_ENDINGS)}, or .gz of these)"
            )
        inputs += [_input(str(file)) for file in wanted]
        skipped += len(files) - len(wanted)
    return inputs, skipped


class LiveEvents:
    """Reads for a command that writes as it goes. Invalid events go to standard error."""

    def __init__(self, family: str | None) -> None:
        self._family = family
        self.exit_status = 0

    def of(self, source: Input, *, raise_cut: bool = False) -> Iterator[Event]:
        """With `raise_cut`, input that is cut off also raises `InvalidEvent`."""
        cuts: list[InvalidEvent] = []

        def report(error: InvalidEvent) -> None:
            self.report(source, error)
            if raise_cut and error.problems[0].code is Code.CUT_OFF:
                cuts.append(error)

        yield from read(_flushing(source.chunks()), family=self._family, on_invalid=report)
        if cuts:
            raise cuts[0]

    def report(self, source: Input, error: InvalidEvent) -> None:
        self.exit_status = 1
        error.position = error.position._replace(file=source.name)
        sys.stdout.flush()
        print(error, file=sys.stderr)


def _flushing(chunks: Iterable[object]) -> Iterator[object]:
    for chunk in chunks:
        yield chunk
        sys.stdout.flush()  # the next read may block


def _is_log(file: Path) -> bool:
    # A pipe could block for ever. A broken link is kept, to be reported.
    return file.name.lower().removesuffix(".gz").endswith(_ENDINGS) and (file.is_file() or not file.exists())


def _input(path: str) -> Input:
    return Input(path, Path(path).stat().st_size if path != "-" and Path(path).is_file() else None)


def _fail(error: OSError) -> NoReturn:
    raise error
