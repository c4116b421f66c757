"""`agent-events convert`."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import Any

import click

from ..runtime.errors import InvalidEvent
from ..runtime.events import dumps
from ..runtime.family import Family
from .inputs import PATH, LiveEvents, family_option, find_inputs

# `dumps` escapes every line end, so an event cannot break out of its frame.
_FRAMES = {"jsonl": "{}\n", "sse": "data: {}\n\n"}


@click.command("convert")
@click.argument("path", type=PATH)
@click.option("--to", "target", type=click.Choice([*_FRAMES, "ag-ui"]), required=True, help="What to write.")
@family_option
@click.option("--payloads", is_flag=True, help="With ag-ui: send whole CUSTOM events. They can hold secrets.")
def command(path: str, target: str, family: Family[Any] | None, payloads: bool) -> None:
    """Write a log as canonical JSON Lines, as SSE, or as AG-UI events over SSE.

    PATH is a file, a folder, or - for standard input. Invalid events are reported on standard error.
    """
    if payloads and target != "ag-ui":
        raise click.UsageError("--payloads applies only to --to ag-ui")
    reader = LiveEvents(family)
    for source in find_inputs([path])[0]:
        if target == "ag-ui":
            from ..ag_ui import as_sse, convert

            with suppress(InvalidEvent):  # it has been reported, and the run has ended in RUN_ERROR
                for converted in convert(reader.of(source, raise_cut=True), payloads=payloads):
                    sys.stdout.write(as_sse(converted))
        else:
            for event in reader.of(source):
                try:
                    sys.stdout.write(_FRAMES[target].format(dumps(event)))
                except InvalidEvent as error:  # escapes can take an event past the size limit
                    reader.report(source, error)
    sys.exit(reader.exit_status)
