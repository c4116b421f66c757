"""Spans as OTLP/JSON. Unlike the usual JSON of protocol buffers, it has hex ids and numbers for enums."""

from __future__ import annotations

import json
from collections.abc import Callable
from hashlib import blake2b
from typing import Any
from weakref import WeakKeyDictionary

from .spans import SCOPE, Span

_INTERNAL = 1  # a span's kind
_ERROR = 2  # a status code


class OtlpLines:
    """Writes one export request a line. The same `log`, with the same events, always gets the same ids."""

    def __init__(self, write: Callable[[str], object], log: str) -> None:
        self._write = write
        self._log = log
        self.count = 0
        self._ids: WeakKeyDictionary[Span, tuple[str, str]] = WeakKeyDictionary()  # of the trace, and its own

    def start(self, span: Span) -> None:
        self.count += 1
        seed = ascii((self._log, span.run.family, span.run.id, span.start, self.count)).encode()
        trace = self._ids[span.parent][0] if span.parent else blake2b(seed, digest_size=16).hexdigest()
        self._ids[span] = trace, blake2b(seed, digest_size=8).hexdigest()

    def end(self, span: Span) -> None:
        trace_id, span_id = self._ids[span]
        record = {
            "traceId": trace_id,
            "spanId": span_id,
            **({"parentSpanId": self._ids[span.parent][1]} if span.parent else {}),
            "name": span.name,
            "kind": _INTERNAL,
            "startTimeUnixNano": str(span.start),
            "endTimeUnixNano": str(span.end),
            "attributes": _attributes(span.attributes),
            "status": {} if span.error is None else {"code": _ERROR, "message": span.error},
        }
        resource_spans = {
            "resource": {"attributes": _attributes({"service.name": span.run.family or SCOPE})},
            "scopeSpans": [{"scope": {"name": SCOPE}, "spans": [record]}],
        }
        self._write(json.dumps({"resourceSpans": [resource_spans]}, separators=(",", ":")) + "\n")


def _attributes(values: dict[str, str | int]) -> list[dict[str, Any]]:
    return [
        {"key": key, "value": {"stringValue" if isinstance(value, str) else "intValue": str(value)}}
        for key, value in values.items()
    ]
