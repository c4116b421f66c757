"""Apex's trace.jsonl holds one bare record a line."""

from typing import Any

from ..runtime.bundles import installed_bundle

_BUNDLE = installed_bundle("apex")
_RECORD_TYPES = tuple(_BUNDLE.variants(_BUNDLE.events["trace-record"]["properties"]["record"])[1])
# Words as plain as "step" and "task" may one day be event types too.
_RECORD_MARKS = {"agentId", "timestamp", "stepIndex", "systemPromptHash"}


def to_canonical(value: dict[str, Any]) -> dict[str, Any]:
    if value.get("type") in _RECORD_TYPES and len(value.keys() & _RECORD_MARKS) > 1:
        return {"type": "trace-record", "record": value}
    return value
