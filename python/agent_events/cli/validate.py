"""`agent-events validate`."""

from __future__ import annotations

import os
import sys
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any

import click

from .checking import FileCheck, Options, Tally, totals
from .common import format_option
from .inputs import PATH, Input, family_option, find_inputs
from .progress import ProgressBar

_WORTH_SPREADING = 16 << 20  # bytes: below this, starting workers costs more than they save


@click.command("validate")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@family_option
@click.option("--allow-unknown", is_flag=True, help="Pass event types that the contract does not have.")
@click.option("--canonical", is_flag=True, help="Refuse the agents' native layouts.")
@click.option("--strict", is_flag=True, help="Refuse unknown keys too. For producers.")
@click.option("--order", is_flag=True, help="Check the order of events, and that no run is cut off.")
@click.option("--jobs", type=click.IntRange(1), help="Processes to spread files over. [default: the cores]")
@format_option
def command(paths: tuple[str, ...], jobs: int | None, **flags: Any) -> None:
    """Report every problem in event logs.

    A PATH is a file, a folder, or - for standard input.
    """
    options = Options(**flags)
    inputs, skipped = find_inputs(paths)
    tally: Tally = Counter(skipped=skipped)
    total = sum(source.size or 0 for source in inputs) if all(source.is_plain for source in inputs) else None
    bar = ProgressBar(total, enabled=not ("-" in paths and sys.stdin.isatty()))
    try:
        with closing(_report(inputs, options, tally, bar.advance, jobs or _cores())) as lines:
            for line in lines:
                bar.hide()
                sys.stdout.write(line)
    finally:
        bar.hide()
    print(totals(tally, options))
    problems = tally["invalid"] + tally["out_of_order"] + tally["unknown"] * (not options.allow_unknown)
    sys.exit(2 if tally["unreadable"] else 1 if problems else 0)


def _report(
    inputs: list[Input], options: Options, tally: Tally, advance: Callable[[int], None], jobs: int
) -> Generator[str, None, None]:
    are_files = all(source.size is not None for source in inputs)
    if min(jobs, len(inputs)) > 1 and are_files and sum(each.weight for each in inputs) >= _WORTH_SPREADING:
        from . import parallel

        yield from parallel.report(inputs, options, tally, advance, jobs)
    else:
        for source in inputs:
            yield from FileCheck(source, options, tally).report(advance)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
