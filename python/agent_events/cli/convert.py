"""`agent-events convert`."""

from __future__ import annotations

import sys

import click

from ..core.families import dumps
from .inputs import PATH, LiveEvents, family_option, find_inputs

# `dumps` escapes every line end, so an event cannot break out of its frame.
_FRAMES = {"jsonl": "{}\n", "sse": "data: {}\n\n"}


@click.command("convert")
@click.argument("path", type=PATH)
@click.option("--to", "target", type=click.Choice([*_FRAMES, "ag-ui"]), required=True, help="What to write.")
@family_option
@click.option("--payloads", is_flag=True, help="With ag-ui: send whole CUSTOM events. They can hold secrets.")
def command(path: str, target: str, family: str | None, payloads: bool) -> None:
    """Write a log as canonical JSON Lines, as SSE, or as AG-UI events over SSE.

    PATH is a file, a folder, or - for standard input. Invalid events are reported on standard error.
    """
    if payloads and target != "ag-ui":
        raise click.UsageError("--payloads applies only to --to ag-ui")
    reader = LiveEvents(family)
    for source in find_inputs([path])[0]:
        if target == "ag-ui":
            from ..ag_ui import as_sse, convert

            frames = map(as_sse, convert(reader.of(source), payloads=payloads))
        else:
            frames = map(_FRAMES[target].format, map(dumps, reader.of(source)))
        for frame in frames:
            sys.stdout.write(frame)
    sys.exit(reader.exit_status)
