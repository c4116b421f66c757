"""`agent-events runs`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import click

from ..reading import read
from ..reading.logs import Log
from ..reading.spreading import spread_logs
from ..runs.rows import WRITERS, Row
from ..runs.tracker import NO_KNOWN_EVENT, Tracker
from ..runtime.display import printable
from ..runtime.errors import InvalidEvent
from ..runtime.family import Family
from .inputs import PATH, exclude_option, family_option, find_inputs, jobs_option


class _Complaint(NamedTuple):
    text: str
    exit_status: int = 1


@click.command("runs")
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@family_option
@exclude_option
@jobs_option
@click.option("--payloads", is_flag=True, help="Do not mask secrets in a run's reason.")
@click.option(
    "--format", "output_format", type=click.Choice(list(WRITERS)), default="text", help="How to print."
)
def command(
    paths: tuple[str, ...],
    family: Family[Any] | None,
    exclude: tuple[str, ...],
    jobs: int | None,
    payloads: bool,
    output_format: str,
) -> None:
    """Print one row for each run: its outcome and reason, its time, its tool calls and its tokens.

    A PATH is a file, a folder, or - for standard input. Invalid events are reported on standard error.
    """
    exit_status = 0

    def rows(found: Iterable[Row | _Complaint]) -> Iterator[Row]:
        nonlocal exit_status
        for each in found:
            if isinstance(each, _Complaint):
                print(each.text, file=sys.stderr)
                exit_status = max(exit_status, each.exit_status)
            else:
                yield each

    logs = find_inputs(paths, family, exclude)[0]
    with closing(spread_logs(partial(_runs_of, family, payloads), logs, jobs)) as found:
        WRITERS[output_format](rows(found), sys.stdout)
    sys.exit(exit_status)


def _runs_of(family: Family[Any] | None, payloads: bool, log: Log) -> Iterator[Row | _Complaint]:
    ready: list[Row] = []
    tracker = Tracker(on_run=lambda run: ready.append({"file": log.name} | run.to_row(payloads=payloads)))
    events = read(log.chunks(), family=family)
    while True:
        try:
            for event in events:
                tracker.add(event)
                if ready:
                    yield from ready
                    ready.clear()
            break
        except InvalidEvent as error:  # the reader goes on after it
            tracker.add_invalid(error)
            error.position = error.position._replace(file=log.name)
            yield _Complaint(str(error))
        except (OSError, MemoryError) as error:
            yield _Complaint(printable(f"{log.name}: {log.fault(error)}"), 2)
            break
    tracker.close()
    yield from ready
    if tracker.knows_nothing:
        yield _Complaint(f"{printable(log.name)}: {NO_KNOWN_EVENT}")
