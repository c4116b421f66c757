"""Runs as spans, by OpenTelemetry's conventions for generative AI. Only times that the log gives are used."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from ..runtime.display import shorten
from ..runtime.events import Event
from . import activities as do
from .records import Agent, Run, Step, TokenUsage, ToolUse
from .secrets import masked
from .tracker import Tracker

SCOPE = "agent_events"

_EPOCH = datetime.fromtimestamp(0, UTC)
_LARGEST = 2**63 - 1
_ERRORS = ("failed", "cut_off")
_LONGEST_NAME, _LONGEST_REASON = 200, 1000
_TOKENS = {
    "gen_ai.usage.input_tokens": "input_tokens",
    "gen_ai.usage.output_tokens": "output_tokens",
    "gen_ai.usage.cache_read.input_tokens": "cache_read_tokens",
    "gen_ai.usage.cache_write.input_tokens": "cache_write_tokens",
    "gen_ai.usage.cache_creation.input_tokens": "cache_write_tokens",  # its name until lately
}


@dataclass(eq=False)
class Span:
    """Times are in nanoseconds since 1970. `error` is the status message of a span that failed."""

    run: Run
    parent: Span | None
    name: str = ""
    start: int = 0  # until a time is known
    end: int = 0
    attributes: dict[str, str | int] = field(default_factory=dict)
    error: str | None = None


@dataclass(eq=False)
class _Invocation(Span):
    usage: TokenUsage = field(default_factory=TokenUsage)
    # A call can have several results, and the last one counts. So its span waits for the agent's next call.
    answered: dict[ToolUse, Any] = field(default_factory=dict)


class Spans:
    """Call `add` with each event, then `close`.

    `on_start` gets each span, parents first, once it has a start. `on_end` gets it when it is complete.
    A span that never gets a time goes to neither, and is counted in `untimed`.
    """

    def __init__(
        self, on_start: Callable[[Span], object], on_end: Callable[[Span], object], *, payloads: bool = False
    ) -> None:
        self.tracker = Tracker()
        self.untimed = 0
        self._on_start, self._on_end = on_start, on_end
        self._payloads = payloads
        self._open: dict[Agent, _Invocation] = {}
        self._calls: dict[ToolUse, _Invocation] = {}  # those with no span yet

    def add(self, event: Event) -> None:
        for step in self.tracker.add(event):
            self._take(step)

    def close(self) -> None:
        for step in self.tracker.close():
            self._take(step)

    def _take(self, step: Step) -> None:
        run, activity, agent = step.run, step.activity, step.agent
        if isinstance(activity, do.Start):
            self._begin(run, agent, None)
        elif isinstance(activity, do.SubAgent) and activity.status == "running":
            parent = run.agents.get(activity.agent, run.root)
            self._begin(run, agent, self._open.get(parent) or self._open[run.root])
        # What a sub-agent does after its end is counted to the root.
        if (span := self._open.get(agent) or self._open.get(run.root)) is None:
            return
        # Where a log marks no end, the tracker's is the run's last time, which says nothing of a sub-agent.
        if not _is_implied(activity):
            self._cover(span, _nanoseconds(activity.time))
        if step.call and step.first:
            self._end_answered(span)
            self._calls[step.call] = span
        match activity:
            case do.Usage():
                span.usage.add(activity)
            case do.ToolResult() if step.call in self._calls:
                span.answered[step.call] = activity.result
            case do.NoResult() if step.call in self._calls:
                self._end_call(step.call, None)
            case do.SubAgent(status=status) if status != "running":
                self._end_agent(run, agent, "succeeded" if status == "completed" else status, activity.reason)
            case do.End():
                if activity.seconds and span.start and not activity.time:  # the log states how long it took
                    self._cover(span, min(span.start + int(min(activity.seconds, 1e10) * 1e9), _LARGEST))
                self._end_agent(run, agent, activity.outcome, activity.reason)

    def _begin(self, run: Run, agent: Agent, parent: Span | None) -> None:
        self._open[agent] = span = _Invocation(run, parent)
        _describe_agent(span, agent)

    def _cover(self, innermost: Span, time: int) -> None:
        unstarted = []
        span = innermost if time else None
        while span and span.end < time:
            span.end = time
            if not span.start:
                span.start = time
                unstarted.append(span)
            span = span.parent
        for span in reversed(unstarted):
            self._on_start(span)

    def _end_agent(self, run: Run, agent: Agent, outcome: str, reason: str) -> None:
        span = self._open.pop(agent)
        self._end_answered(span)
        _describe_agent(span, agent)
        if span.usage.total_tokens:
            counts = {key: min(getattr(span.usage, name), _LARGEST) for key, name in _TOKENS.items()}
            span.attributes |= {key: count for key, count in counts.items() if count or "cache" not in key}
        reason = reason if self._payloads else shorten(masked(reason), _LONGEST_REASON)
        self._end(span, str(outcome), reason)

    def _end_answered(self, owner: _Invocation) -> None:
        for call, result in owner.answered.items():
            self._end_call(call, result)
        owner.answered.clear()

    def _end_call(self, call: ToolUse, result: Any) -> None:
        owner = self._calls.pop(call)
        start, end = _nanoseconds(call.started), _nanoseconds(call.ended)
        if call.seconds and end and 0 < call.seconds < end / 1e9:  # the log can state a call's duration
            start = end - round(call.seconds * 1e6) * 1000
        span = Span(owner.run, owner, start=start or end, end=max(start, end))
        names = {"gen_ai.tool.name": call.name or "unknown", "gen_ai.tool.call.id": call.id}
        _describe(
            span, "execute_tool", names | {"gen_ai.agent.name": owner.attributes.get("gen_ai.agent.name")}
        )
        if self._payloads:
            span.attributes["gen_ai.tool.call.arguments"] = _json(
                call.arguments if call.complete else call.partial_arguments
            )
            if call.answered and not call.failed:
                span.attributes["gen_ai.tool.call.result"] = _json(result)
        if span.start:
            self._cover(owner, span.end)
            self._on_start(span)
        outcome = "failed" if call.failed else "succeeded" if call.answered else "unknown"
        self._end(span, outcome, result if self._payloads and call.failed else "")

    def _end(self, span: Span, outcome: str, reason: str) -> None:
        span.attributes["agent_events.outcome"] = outcome
        if outcome in _ERRORS:
            span.attributes["error.type"], span.error = outcome, _encodable(reason)
        if span.start:
            self._on_end(span)
        else:
            self.untimed += 1


def _is_implied(activity: do.Activity) -> bool:
    return isinstance(activity, do.NoResult) or (
        isinstance(activity, do.SubAgent) and activity.status in ("unknown", "cut_off")
    )


def _describe_agent(span: Span, agent: Agent) -> None:
    names = {
        "gen_ai.agent.name": masked(agent.name) if span.parent else span.run.family,
        "gen_ai.agent.id": agent.id,
        "gen_ai.provider.name": span.run.family,
        "gen_ai.request.model": agent.model,
    }
    _describe(span, "invoke_agent", names)


def _describe(span: Span, operation: str, names: dict[str, Any]) -> None:
    """The first of `names` goes in the span's name too."""
    names = names | {"gen_ai.operation.name": operation, "gen_ai.conversation.id": span.run.id}
    span.attributes |= {key: _encodable(shorten(name, _LONGEST_NAME)) for key, name in names.items() if name}
    span.name = f"{operation} {span.attributes.get(next(iter(names)), '')}".strip()


def _nanoseconds(time: datetime | None) -> int:
    """0 for no time, and for one that a span cannot hold."""
    count = (time - _EPOCH) // timedelta(microseconds=1) * 1000 if time else 0
    return count if 0 < count <= _LARGEST else 0


def _json(value: Any) -> str:
    return _encodable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str))


def _encodable(text: str) -> str:
    """Protocol buffers refuse half an emoji."""
    return text.encode(errors="backslashreplace").decode()
