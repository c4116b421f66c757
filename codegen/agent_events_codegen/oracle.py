"""The reference verdict: stdlib json, the text rules and jsonschema. It shares no logic with the package."""

import json
import sys
from typing import Any

from jsonschema import Draft7Validator

from agent_events.runtime.limits import MAX_DEPTH, MAX_EVENT_BYTES


class Oracle:
    def __init__(self, bundle: dict[str, Any]) -> None:
        self.whole = Draft7Validator(bundle)
        events = [bundle["definitions"][branch["$ref"].rpartition("/")[2]] for branch in bundle["oneOf"]]
        self.by_type = {
            event["properties"]["type"]["const"]: self.whole.evolve(schema=event) for event in events
        }

    def accepts_text(self, text: bytes) -> bool:
        try:
            return len(text) <= MAX_EVENT_BYTES and self.accepts(json.loads(text.decode()))
        except (ValueError, RecursionError):
            return False

    def accepts(self, value: Any) -> bool:
        # The branches of the bundle's oneOf differ in their tag, so only the tag's own can match.
        tag = value.get("type") if isinstance(value, dict) else None
        validator = self.by_type.get(tag, self.whole) if isinstance(tag, str) else self.whole
        return obeys_text_rules(value) and validator.is_valid(value)


def obeys_text_rules(value: Any, level: int = 1) -> bool:
    if isinstance(value, dict):
        if any("\ud800" <= character <= "\udfff" for key in value for character in key):
            return False
        value = list(value.values())
    if isinstance(value, list):
        return level <= MAX_DEPTH and all(obeys_text_rules(item, level + 1) for item in value)
    if isinstance(value, int):
        # From half a step above the largest double, rounding goes to infinity.
        return abs(value) < int(sys.float_info.max) + 2**970
    return not isinstance(value, float) or abs(value) <= sys.float_info.max
