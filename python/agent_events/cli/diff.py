"""`agent-events diff`."""

from __future__ import annotations

import json
import sys
from collections import Counter

import click

from ..catalog import BUNDLES
from ..contract.diff.comparing import Change, Verdict, compare
from ..contract.diff.sides import is_in_git, paired_families
from ..contract.errors import ContractError
from ..runtime.display import printable
from .common import CouldNotRun, format_option

_HARMS = {
    "stored_events": "the new contract {} stored events",
    "old_readers": "old readers {} new events",
}


@click.command("diff")
@click.argument("old")
@click.argument("new", required=False)
@click.option(
    "--tag", metavar="KEY", help="The key that holds an event's type. It is usually found by itself."
)
@format_option
def command(old: str, new: str | None, tag: str | None, output_format: str) -> None:
    """Report the changes between two contracts, and fail on breaking ones.

    OLD and NEW are each a family, a folder of families, a vendored folder, or git's REF:PATH. NEW defaults
    to PATH in the working tree if OLD is in git, and otherwise to the installed contract. A breaking change
    comes with a witness: a small event that one side accepts and the other rejects.
    """
    new = new or (old.partition(":")[2] if is_in_git(old) else str(BUNDLES))
    try:
        changes = [change for pair in paired_families(old, new, tag) for change in compare(*pair)]
    except ContractError as error:
        raise CouldNotRun(str(error)) from None
    for change in sorted(changes, key=lambda change: list(Verdict).index(change.verdict)):
        print(_as_json(change) if output_format == "json" else _as_text(change))
    counts = Counter(change.verdict for change in changes)
    totals = {verdict.value: counts[verdict] for verdict in Verdict}
    if output_format == "json":
        print(_compact({"changes": len(changes)} | totals))
    else:
        summary = ", ".join(f"{count} {_spaced(verdict)}" for verdict, count in totals.items())
        print(f"Changes: {summary}." if changes else "No changes.")
    if any(change.breaks for change in changes):
        sys.exit(1)


def _as_json(change: Change) -> str:
    return _compact({"verdict": change.verdict} | change._asdict())


def _as_text(change: Change) -> str:
    place = " ".join(filter(None, [change.family, change.type, change.pointer]))
    lines = [f"{_spaced(change.verdict)}: {place}: {change.message}"]
    for victim, witness in change.breaks.items():
        if witness is not None:
            lines.append(f"  {_HARMS[victim].format('will reject')} such as {_compact(witness)}")
        else:
            lines.append(f"  {_HARMS[victim].format('may reject')}; no witness was found")
    return "\n".join(map(printable, lines))


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
