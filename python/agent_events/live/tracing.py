"""Hands spans to a tracer of OpenTelemetry's API."""

from __future__ import annotations

from weakref import WeakKeyDictionary

try:
    from opentelemetry import trace
except ImportError as error:
    raise ImportError("tracing needs the `otel` extra: pip install 'agent-events[otel]'") from error

from ..runs.spans import SCOPE, Span


class LiveSpans:
    def __init__(self, provider: trace.TracerProvider | None) -> None:
        self._tracer = trace.get_tracer(SCOPE, tracer_provider=provider)
        self._started: WeakKeyDictionary[Span, trace.Span] = WeakKeyDictionary()

    def start(self, span: Span) -> None:
        context = trace.set_span_in_context(self._started[span.parent]) if span.parent else None
        self._started[span] = self._tracer.start_span(
            span.name, context, attributes=span.attributes, start_time=span.start
        )

    def end(self, span: Span) -> None:
        started = self._started[span]
        started.update_name(span.name)
        started.set_attributes(span.attributes)
        if span.error is not None:
            started.set_status(trace.StatusCode.ERROR, span.error)
        started.end(span.end)
