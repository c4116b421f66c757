"""Seeded streams of events, shaped like the logs in examples/."""

import base64
import json
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

from agent_events import pandaagi, read
from agent_events.contract.naming import find_family

Value = dict[str, Any]

LOGS = Path(__file__).parent.parent / "examples/logs"

FAMILIES = ("apex", "mobilerun", "pandaagi", "ag_ui", "claude_code")
# The package that is generated from the OpenAI set, where that lies beside the checkout.
OUTSIDE = "openai_events"
SETS = Path(__file__).parents[2] / "shared/schema-sets"

_SENTENCE = 'the a page login "token" row status 200 café → request\n user of found {id} list, then ok.'
_WORDS = _SENTENCE.split(" ")
_PROSE = {"text", "thought", "output", "content", "query", "summary", "reason", "argsTextDelta", "message"}
_NOW = "2026-03-14T11:05:02.123456"


class Workloads:
    def __init__(self, seed: int) -> None:
        self._random = Random(seed)

    def small(self, family: str, count: int = 5000) -> list[Value]:
        ids = {"subagentId": "worker-3", "sessionId": "ses_7f3a91", "messageId": "msg_0192"}
        make: dict[str, Callable[[str], Value]] = {
            "apex": lambda text: {"type": "text-delta", "text": text, **ids},
            "mobilerun": lambda text: {"type": "FastAgentOutputEvent", "output": text},
            "pandaagi": lambda text: {"type": "user_notification", "timestamp": _NOW, "data": {"text": text}},
            "ag_ui": lambda text: {"type": "TEXT_MESSAGE_CONTENT", "messageId": "msg_0192", "delta": text},
            "claude_code": lambda text: {
                "type": "stream_event",
                "event": {
                    "type": "content_block_delta",
                    "index": 0,
                    "delta": {"type": "text_delta", "text": text},
                },
                "session_id": "ses_7f3a91",
                "parent_tool_use_id": None,
                "uuid": "9b1d-0192",
            },
            OUTSIDE: lambda text: {
                "type": "response.output_text.delta",
                "item_id": "msg_0192",
                "output_index": 0,
                "content_index": 0,
                "sequence_number": 7,
                "delta": text,
                "logprobs": [],
            },
        }
        return [make[family](self._words(1, 4)) for _ in range(count)]

    def mixed(self, family: str, count: int = 5000) -> list[Value]:
        if family == OUTSIDE:  # it has no example log, so its valid vectors stand in for one
            file = Path(find_family(family).bundle.source).with_name(f"{family}.conformance.jsonl")
            vectors = map(json.loads, file.read_text().splitlines())
            values = [
                json.loads(each["text"]) for each in vectors if each["valid"] and each["level"] == "schema"
            ]
            return [dict(value) for value in self._random.choices(values, k=count)]
        [log] = LOGS.glob(f"{family}.*")
        events = list(read(log))
        if family == "pandaagi":
            events += map(pandaagi.as_documented, events.copy())
        return [self._reworded(events[number % len(events)].to_dict()) for number in range(count)]

    def nested(self, family: str, count: int = 30) -> list[Value]:
        tool = {"tool_name": "explore_directory", "input_params": {}}
        make: dict[str, Callable[[Any], Value]] = {
            "apex": lambda rows: {
                "type": "tool-result",
                "toolCallId": "1",
                "toolName": "crawl",
                "result": rows,
            },
            "mobilerun": lambda rows: {"type": "RecordUIStateEvent", "ui_state": rows},
            "pandaagi": lambda rows: {
                "type": "tool_end",
                "timestamp": _NOW,
                "data": tool | {"output_params": rows},
            },
            "ag_ui": lambda rows: {"type": "STATE_SNAPSHOT", "snapshot": rows},
            "claude_code": lambda rows: self.small(family, 1)[0] | {"rows": rows},
            OUTSIDE: lambda rows: self.small(family, 1)[0] | {"rows": rows},
        }
        return [make[family]([self._row(2) for _ in range(100)]) for _ in range(count)]

    def screenshots(self, family: str, count: int = 10) -> list[Value]:
        images = [base64.b64encode(self._random.randbytes(375_000 + number)) for number in range(count)]
        return [{"type": "ScreenshotEvent", "screenshot": image.decode()} for image in images]

    def unknown_keys(self, family: str, count: int = 5000) -> list[Value]:
        return [value | {"seq": n, "host": "worker"} for n, value in enumerate(self.mixed(family, count))]

    def invalid(self, family: str, count: int = 5000) -> list[Value]:
        """One event in twenty has a wrong value."""
        values = self.mixed(family, count)
        for value in self._random.sample(values, count // 20):
            key = next((key for key in value if key != "type" and isinstance(value[key], str)), "type")
            value[key] = 7
        return values

    def _words(self, fewest: int, most: int) -> str:
        return " ".join(self._random.choices(_WORDS, k=self._random.randint(fewest, most)))

    def _reworded(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {key: self._reworded(item, key) for key, item in value.items()}
        return self._words(1, len(value) or 1) if key in _PROSE and isinstance(value, str) else value

    def _row(self, depth: int) -> Value:
        children = [self._row(depth - 1) for _ in range(2 * bool(depth))]
        bounds = [self._random.randrange(2000) for _ in range(4)]
        return {
            "index": self._random.randrange(999),
            "text": self._words(1, 9),
            "bounds": bounds,
            "visible": True,
            "score": round(self._random.random(), 3),
            "children": children,
        }


def texts(values: list[Value]) -> list[bytes]:
    return [json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode() for value in values]
