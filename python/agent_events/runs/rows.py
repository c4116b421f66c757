"""Rows of runs, written as a table, as JSON Lines or as CSV."""

from __future__ import annotations

import csv
import json
from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import Any, TextIO, TypeAlias

from ..runtime.display import printable, shorten
from .records import Run

Row: TypeAlias = dict[str, Any]

_MEASURED_ROWS = 200  # that set a table's widths
_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
# Each column's cell, and its alignment.
_COLUMNS: dict[str, tuple[Callable[[Row], str | None], str]] = {
    "file": (lambda row: row["file"], "<"),
    "family": (lambda row: row["family"], "<"),
    "run": (lambda row: row["run"] and shorten(row["run"], 40), "<"),
    "outcome": (lambda row: row["outcome"], "<"),
    "started": (lambda row: row["started"] and row["started"][:19].replace("T", " "), "<"),
    "seconds": (lambda row: None if row["seconds"] is None else f"{row['seconds']:,.1f}", ">"),
    "events": (lambda row: f"{row['events']:,}", ">"),
    "invalid": (lambda row: f"{row['invalid']:,}", ">"),
    "calls": (lambda row: f"{row['tool_calls']:,}", ">"),
    "failed": (lambda row: f"{row['failed_calls']:,}", ">"),
    "tokens": (lambda row: _tokens(row["usage"]), ">"),
    "reason": (lambda row: row["reason"] and shorten(row["reason"], 80), ""),
}


def write_table(rows: Iterable[Row], stream: TextIO) -> None:
    lines = ([printable(cell(row) or "-") for cell, _ in _COLUMNS.values()] for row in rows)
    measured = [list(_COLUMNS), *islice(lines, _MEASURED_ROWS)]
    widths = [max(map(len, column)) for column in zip(*measured, strict=True)]
    formats = [side and f"{side}{width}" for (_, side), width in zip(_COLUMNS.values(), widths, strict=True)]
    for cells in chain(measured, lines):
        stream.write("  ".join(map(format, cells, formats)) + "\n")


def write_json(rows: Iterable[Row], stream: TextIO) -> None:
    stream.writelines(json.dumps(row) + "\n" for row in rows)


def write_csv(rows: Iterable[Row], stream: TextIO) -> None:
    # All text is quoted, so that no spreadsheet splits it at a separator of its own locale.
    writer = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    stream.write(",".join(["file", *Run().to_row()]) + "\n")
    writer.writerows(map(_csv_cell, row.values()) for row in rows)


def _csv_cell(value: Any) -> Any:
    if isinstance(value, dict):
        return json.dumps(value)
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(_FORMULA_STARTS) + printable(value)


def _tokens(usage: dict[str, int] | None) -> str | None:
    """A plus marks a total that some model calls are missing from."""
    if not usage or not usage["total_tokens"]:
        return None
    return f"{usage['total_tokens']:,}" + "+" * bool(usage["unreported"])


WRITERS = {"text": write_table, "json": write_json, "csv": write_csv}
