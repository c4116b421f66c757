"""From the PATH arguments to files, and from a file to its events."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator

import click

from ..reading import read
from ..reading.logs import Log, find_logs
from ..runtime.errors import Code, InvalidEvent
from ..runtime.events import Event
from .common import FAMILY

PATH = click.Path(exists=True, allow_dash=True)
family_option = click.option("--family", type=FAMILY, help="Read every event as this family's.")
exclude_option = click.option(
    "--exclude", metavar="GLOB", multiple=True, help="Skip these files and folders within a folder."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1), help="Processes to spread the work over. [default: the cores]"
)

Input = Log


def find_inputs(
    paths: Iterable[str], family: object = None, exclude: Iterable[str] = ()
) -> tuple[list[Log], int]:
    return find_logs(paths, exclude)


class LiveEvents:
    """Reads for a command that writes as it goes. Invalid events go to standard error."""

    def __init__(self, family: str | None) -> None:
        self._family = family
        self.exit_status = 0

    def of(
        self, source: Input, *, raise_cut: bool = False, on_invalid: Callable[[], None] | None = None
    ) -> Iterator[Event]:
        """With `raise_cut`, input that is cut off also raises `InvalidEvent`."""
        cuts: list[InvalidEvent] = []

        def report(error: InvalidEvent) -> None:
            self.report(source, error)
            if on_invalid:
                on_invalid()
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
