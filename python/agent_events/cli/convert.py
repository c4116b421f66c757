"""`agent-events convert`."""

from __future__ import annotations

import sys
from functools import partial
from typing import Any

import click
import msgspec

from ..live.attributes import for_json_data
from ..reading.checking import Ended, Passed, check_logs
from ..reading.decoder import Options
from ..reading.logs import Log
from ..reading.outcomes import Checked, Valid
from ..runtime.display import printable
from ..runtime.family import Family
from ..runtime.jsontext import as_line, compact
from .common import CouldNotRun
from .inputs import PATH, exclude_option, family_option, find_inputs, jobs_option

# `as_line` escapes every line end, so an event cannot break out of its frame.
_FRAMES = {"jsonl": ("", "\n"), "sse": ("data: ", "\n\n")}
_VIEWS = ("ag-ui", "otlp")


@click.command("convert")
@click.argument("path", type=PATH)
@click.option("--to", "target", type=click.Choice([*_FRAMES, "cloudevents", *_VIEWS]), help="What to write.")
@click.option(
    "--redact", is_flag=True, help="Remove all free text, for a public bug report. [default --to: jsonl]"
)
@click.option("--payloads", is_flag=True, help="With ag-ui or otlp: include payloads, with no secret masked.")
@family_option
@exclude_option
@jobs_option
def command(
    path: str,
    target: str | None,
    redact: bool,
    payloads: bool,
    family: Family[Any] | None,
    exclude: tuple[str, ...],
    jobs: int | None,
) -> None:
    """Write a log as canonical JSON Lines or SSE, as CloudEvents, as AG-UI events, or as OTLP spans.

    PATH is a file, a folder, or - for standard input. Invalid events are reported on standard error.
    """
    if target is None and not redact:
        raise click.UsageError("give --to, --redact or both")
    if payloads and target not in _VIEWS:
        raise click.UsageError("--payloads applies only to --to ag-ui and --to otlp")
    logs = find_inputs([path], family, exclude)[0]
    frame = _FRAMES["sse" if target == "sse" else "jsonl"]
    if target in _FRAMES and not redact:
        sys.exit(_copy(logs, family, frame, jobs))
    from .exporting import Export  # it imports the models, which a copy does without

    sys.exit(Export(family, target or "jsonl", frame, redact, payloads).write(logs))


def _copy(logs: list[Log], family: Family[Any] | None, frame: tuple[str, str], jobs: int | None) -> int:
    status = 0
    for result in check_logs(logs, Options(family=family), partial(_framed, *frame), jobs):
        if isinstance(result, Passed):
            sys.stdout.writelines(result.output)
            sys.stdout.flush()  # the next read may block
        elif not isinstance(result, Ended):
            print(result, file=sys.stderr)
            status = 1
        elif result.fault:
            raise CouldNotRun(printable(f"{result.log.name}: {result.fault}"))
    return status


def _framed(start: str, end: str, outcome: Valid | Checked, _: object) -> str:
    if isinstance(outcome, Valid):
        texts = [msgspec.json.format(text, indent=-1) for text in outcome.texts]
    elif outcome.envelope:  # without it, the event would lose its time and its run
        attributes = compact(for_json_data(outcome.envelope.attributes or {}))
        texts = [b'%s,"data":%s}' % (attributes[:-1], compact(outcome.value))]
    else:
        texts = [compact(outcome.value)]
    return start + (end + start).join(map(as_line, texts)) + end
