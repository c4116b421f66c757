"""`agent-events validate`."""

from __future__ import annotations

import json
import sys
from contextlib import closing
from typing import Any

import click

from ..runtime.display import printable
from ..validation import Totals, validate
from .common import format_option
from .inputs import PATH, exclude_option, family_option, jobs_option
from .progress import ProgressBar


@click.command("validate")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@family_option
@click.option("--type", metavar="NAME", help="The type of every event, where the events do not hold it.")
@exclude_option
@click.option("--allow-unknown", is_flag=True, help="Pass event types that the contract does not have.")
@click.option("--canonical", is_flag=True, help="Refuse the agents' native layouts.")
@click.option("--strict", is_flag=True, help="Refuse unknown keys too. For producers.")
@click.option("--order", is_flag=True, help="Check the order of events, and that no run is cut off.")
@jobs_option
@format_option
def command(paths: tuple[str, ...], output_format: str, **options: Any) -> None:
    """Report every problem in event logs.

    A PATH is a file, a folder, or - for standard input.
    """
    validation, is_json = validate(paths, **options), output_format == "json"
    logs = validation.logs
    size = sum(log.size or 0 for log in logs) if all(log.is_plain for log in logs) else None
    bar = ProgressBar(size, enabled=not ("-" in paths and sys.stdin.isatty()))

    def say(line: str) -> None:
        bar.hide()
        sys.stdout.write(line + "\n")

    validation.on_progress = bar.advance
    if not is_json:
        validation.on_empty = lambda file: say(f"{printable(file)}: empty: it holds no events")
    try:
        with closing(validation):
            for finding in validation:
                say(json.dumps(finding.to_dict()) if is_json else str(finding))
    finally:
        bar.hide()
    totals = validation.totals
    say(_in_json(totals, options["order"]) if is_json else _in_words(totals, options["order"]))
    sys.exit(2 if totals.unreadable else 0 if validation.passed else 1)


def _in_json(totals: Totals, order: bool) -> str:
    hidden = () if order else ("out_of_order", "warnings")
    return json.dumps({key: count for key, count in totals.to_dict().items() if key not in hidden})


def _in_words(totals: Totals, order: bool) -> str:
    counts = [f"{totals.valid:,} valid", f"{totals.invalid:,} invalid", f"{totals.unknown:,} unknown"]
    if order:
        counts += [f"{totals.out_of_order:,} out of order", _many(totals.warnings, "warning")]
    notes = [
        (totals.converted, "event", "converted from a native layout"),
        (totals.skipped, "other file", "skipped"),
        (totals.unreadable, "file", "could not be read"),
    ]
    total = f"{_many(totals.events, 'event')} in {_many(totals.files, 'file')}: {', '.join(counts)}"
    return "".join(f"{_many(count, noun)} {fate}\n" for count, noun, fate in notes if count) + total


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
