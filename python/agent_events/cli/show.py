"""`agent-events show`."""

from __future__ import annotations

import json
import sys
from typing import Any

import click

from ..runs.summary import Summary
from ..runs.timeline import Timeline
from ..runs.tracker import NO_KNOWN_EVENT
from ..runtime.display import printable
from ..runtime.family import Family
from .common import format_option
from .inputs import PATH, LiveEvents, exclude_option, family_option, find_inputs


@click.command("show")
@click.argument("path", type=PATH)
@family_option
@exclude_option
@click.option("--compact", is_flag=True, help="Leave out reasoning, notes and results that did not fail.")
@click.option("--payloads", is_flag=True, help="Do not mask secrets.")
@format_option
def command(
    path: str,
    family: Family[Any] | None,
    exclude: tuple[str, ...],
    compact: bool,
    payloads: bool,
    output_format: str,
) -> None:
    """Print a run's timeline and its summary, or with --format json, the summary alone.

    PATH is a file, a folder, or - for standard input. Invalid events are reported on standard error.
    """
    reader = LiveEvents(family)
    logs = find_inputs([path], family, exclude)[0]
    for number, log in enumerate(logs):
        view = (
            Summary() if output_format == "json" else Timeline(sys.stdout, compact=compact, payloads=payloads)
        )
        if isinstance(view, Timeline) and len(logs) > 1:
            print("\n" * bool(number) + f"# {printable(log.name)}")
        for event in reader.of(log, on_invalid=view.add_invalid):
            view.add(event)
        if isinstance(view, Timeline):
            view.write_summary()
        else:
            print(json.dumps({"file": log.name} | view.to_dict(payloads=payloads)))
        if view.tracker.knows_nothing:
            sys.stdout.flush()
            print(f"{printable(log.name)}: {NO_KNOWN_EVENT}", file=sys.stderr)
            reader.exit_status = 1
    sys.exit(reader.exit_status)
