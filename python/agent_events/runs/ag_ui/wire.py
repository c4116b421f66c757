"""Values in the form, and of the size, that an AG-UI client takes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeAlias

from ...runtime.jsontext import as_line, compact

AgUiEvent: TypeAlias = dict[str, Any]

# @ag-ui/client drops the whole stream at a frame of 10 Mi characters.
_LARGEST_VALUE = 9 << 20
_LONGEST_DELTA = _LARGEST_VALUE // 6  # an escape takes up to six characters


def as_sse(event: AgUiEvent) -> str:
    """One Server-Sent Events frame. Every line end in the event is escaped."""
    return f"data: {as_line(compact(event))}\n\n"


def as_json(value: Any) -> str:
    return compact(value).decode()


def metadata(**marks: Any) -> dict[str, Any]:
    """What AG-UI has no field for, and a reader needs to get the same run back."""
    present = {name: value for name, value in marks.items() if value}
    return {"metadata": present} if present else {}


def deltas(text: str) -> Iterator[str]:
    """`text` in pieces that each fit a frame. None is empty."""
    return (text[start : start + _LONGEST_DELTA] for start in range(0, len(text), _LONGEST_DELTA))


def fitting(value: Any) -> Any:
    """For what cannot be sent in pieces: `value`, or a note in its place if no frame can hold it."""
    if isinstance(value, str) and len(value) <= _LONGEST_DELTA:
        return value
    size = len(as_line(compact(value)).encode())
    return value if size <= _LARGEST_VALUE else f"[left out: {size:,} bytes are too many for one event]"
