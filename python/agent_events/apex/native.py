"""Apex's trace.jsonl holds one bare record a line."""

from typing import Any

from .generated import FAMILY

_RECORD = FAMILY.bundle.definition("TraceRecordEvent").declared["record"]
_RECORD_TYPES = tuple(variant.fixed["type"] for variant in _RECORD.alternatives())
# Words as plain as "step" and "task" may one day be event types too.
_RECORD_MARKS = {"agentId", "timestamp", "stepIndex", "systemPromptHash"}


def to_canonical(value: dict[str, Any]) -> dict[str, Any]:
    if value.get("type") in _RECORD_TYPES and len(value.keys() & _RECORD_MARKS) > 1:
        return {"type": "trace-record", "record": value}
    return value
