"""`agent-events show`."""

from __future__ import annotations

import json
import sys

import click

from ..runs.summary import summarize
from ..runs.timeline import Timeline
from ..runtime.display import printable
from .common import format_option
from .inputs import PATH, LiveEvents, family_option, find_inputs


@click.command("show")
@click.argument("path", type=PATH)
@family_option
@click.option("--compact", is_flag=True, help="Leave out reasoning, notes and results that did not fail.")
@format_option
def command(path: str, family: str | None, compact: bool, output_format: str) -> None:
    """Print a run's timeline and its summary, or with --format json, the summary alone.

    PATH is a file, a folder, or - for standard input. Invalid events are reported on standard error.
    """
    reader = LiveEvents(family)
    inputs = find_inputs([path])[0]
    for number, source in enumerate(inputs):
        if output_format == "json":
            print(json.dumps({"file": source.name} | summarize(reader.of(source)).to_dict()))
            continue
        if len(inputs) > 1:
            print("\n" * bool(number) + f"# {printable(source.name)}")
        timeline = Timeline(sys.stdout, compact=compact)
        for event in reader.of(source):
            timeline.add(event)
        timeline.write_summary()
    sys.exit(reader.exit_status)
