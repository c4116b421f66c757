"""From the PATH arguments to files, and from a file to its events."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ..contract.errors import ContractError
from ..contract.naming import find_family
from ..reading import read
from ..reading.logs import Log, find_logs
from ..runtime.errors import Code, InvalidEvent
from ..runtime.family import Family
from .common import CURRENT_LOG, CouldNotRun

if TYPE_CHECKING:
    from ..runtime.events import Event

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(exists=True, allow_dash=True)
exclude_option = click.option(
    "--exclude", metavar="GLOB", multiple=True, help="Skip these files and folders within a folder."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1), help="Processes to spread the work over. [default: the cores]"
)

find_inputs = find_logs


def family_option(command: Command) -> Command:
    """Adds `--family` and `--tag`. The command gets one parameter, `family`: a `Family`, or None."""

    def keep_tag(context: click.Context, _: object, tag: str | None) -> None:
        context.meta["tag"] = tag

    def find(context: click.Context, _: object, choice: str | None) -> Family[Any] | None:
        if choice is None and context.meta["tag"] is not None:
            raise click.UsageError("--tag needs --family")
        try:
            return None if choice is None else find_family(choice, context.meta["tag"])
        except ContractError as error:
            raise CouldNotRun(str(error)) from None

    tag_help = "With schemas as --family: the key that holds an event's type."
    family_help = "Read every event as this family's: a name, a generated package, or a path to schemas."
    tag = click.option(
        "--tag", metavar="KEY", is_eager=True, expose_value=False, callback=keep_tag, help=tag_help
    )
    return click.option("--family", metavar="FAMILY", callback=find, help=family_help)(tag(command))


class LiveEvents:
    """Reads for a command that writes as it goes. Invalid events go to standard error."""

    def __init__(self, family: Family[Any] | None) -> None:
        self._family = family
        self.exit_status = 0

    def of(
        self,
        source: Log,
        *,
        raise_cut: bool = False,
        on_invalid: Callable[[InvalidEvent], None] | None = None,
    ) -> Iterator[Event]:
        """With `raise_cut`, input that is cut off or wholly invalid also raises `InvalidEvent`."""
        cut: InvalidEvent | None = None
        last: InvalidEvent | None = None
        event = None
        click.get_current_context().meta[CURRENT_LOG] = source.name

        def report(error: InvalidEvent) -> None:
            nonlocal cut, last
            self.report(source, last := error)
            if on_invalid:
                on_invalid(error)
            if error.problems[0].code is Code.CUT_OFF:
                cut = error

        for event in read(_flushing(source.chunks()), family=self._family, on_invalid=report):
            yield event
        if raise_cut and (fault := cut if event else last):
            raise fault

    def report(self, source: Log, error: InvalidEvent) -> None:
        self.exit_status = 1
        error.position = error.position._replace(file=source.name)
        sys.stdout.flush()
        print(error, file=sys.stderr)


def _flushing(chunks: Iterable[object]) -> Iterator[object]:
    for chunk in chunks:
        yield chunk
        sys.stdout.flush()  # the next read may block
