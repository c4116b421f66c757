"""One AG-UI run: its sub-agents, its steps and its token usage."""

from __future__ import annotations

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any
from uuid import uuid4

from ...runtime.events import Event
from .. import activities as do
from ..progress import REMEMBERED_AGENTS
from ..records import Step, TokenUsage
from .agent import AgentWriter
from .wire import AgUiEvent, fitting, metadata

_MOST_TOKENS = 2**53 - 1
_SUB_AGENT_ERRORS = {
    "failed": "the sub-agent failed",
    "cancelled": "the sub-agent was cancelled",
    "cut_off": "the log stops before its end",
}


@dataclass(slots=True)
class _Invocation:
    """A sub-agent, from its start until its end has been sent."""

    parent: _Invocation | None
    children: int = 0  # that have not ended
    error: str = ""
    end: AgUiEvent | None = None  # while it waits for them


def custom(event: Event, **details: Any) -> AgUiEvent:
    name = f"{event.family or 'unknown'}.{event.type}"
    return {"type": "CUSTOM", "name": name, "value": {"family": event.family, "type": event.type, **details}}


class RunWriter:
    def __init__(self, names: dict[str, str], shown: Callable[[Any], Any]) -> None:
        self.names = names  # threadId and runId
        self._shown = shown
        # Random, since a thread outlives a conversion and the agents' own ids repeat.
        self._ids = map(f"{uuid4().hex[:16]}-{{}}".format, count(1))
        self._agents: dict[str | None, AgentWriter] = {None: AgentWriter(self._ids, {}, shown)}
        self._running: dict[str | None, _Invocation] = {}
        self._finished: OrderedDict[str, None] = OrderedDict()
        self._steps: dict[str, None] = {}
        self._usage: defaultdict[str | None, TokenUsage] = defaultdict(TokenUsage)  # by model

    def start(self) -> AgUiEvent:
        return {"type": "RUN_STARTED", **self.names, "protocolVersion": "1.0"}

    def add(self, step: Step, event: Event | None) -> Iterable[AgUiEvent] | None:
        """None where AG-UI has no counterpart."""
        match activity := step.activity:
            case do.Text() | do.Reasoning():
                return self._agents[step.agent.id].say(activity, step.first)
            case _ if step.call:
                return self._agents[step.agent.id].call(activity, step.call)
            case do.SubAgent(status="running"):
                return self._start(activity)
            case do.SubAgent():
                return self._stop(activity)
            case do.Phase():
                return list(self._phase(activity)) or None
            case do.Error() if event:  # not RUN_ERROR, after which nothing may follow: the agent can go on
                message = self._words(activity.message)
                if invocation := self._running.get(activity.agent):
                    invocation.error = message
                return [custom(event, message=message) | self.owner(activity.agent)]
            case do.Usage() if activity.total_tokens:
                self._usage[activity.model or step.agent.model].add(activity)
        return None

    def owner(self, id: str | None) -> dict[str, str]:
        return self._agents[id].owner if id in self._agents else {}

    def finish(self, end: do.End, code: str | None = None) -> Iterator[AgUiEvent]:
        """`code` is for a failure that is not the agent's."""
        yield from self._close()
        if end.outcome in (do.Outcome.FAILED, do.Outcome.CUT_OFF):
            message = self._words(end.reason) or "the run failed"
            yield {
                "type": "RUN_ERROR",
                "message": message,
                "code": code or str(end.outcome),
                **self._tokens(),
            }
            return
        last: AgUiEvent = {"type": "RUN_FINISHED", **self.names, **self._tokens()}
        if end.structured_output is not None:
            last["result"] = fitting(self._shown(end.structured_output))
        if end.outcome == do.Outcome.CANCELLED:
            last["outcome"] = {"type": "cancelled"}
        is_unknown = end.outcome == do.Outcome.UNKNOWN
        yield last | metadata(outcome=is_unknown and "unknown", reason=self._words(end.reason))

    def _close(self) -> Iterator[AgUiEvent]:
        for agent in self._agents.values():
            yield from agent.end_message()
        for name in reversed(self._steps):
            yield {"type": "STEP_FINISHED", "stepName": name}

    def _start(self, sub: do.SubAgent) -> Iterator[AgUiEvent]:
        parent = self._agents[sub.agent]
        yield from parent.pause()
        links = {
            "parentSubagentRunId": parent.owner.get("subagentRunId"),
            "parentToolCallId": parent.id_of_call(sub.call),
        }
        if above := self._running.get(sub.agent):
            above.children += 1
        self._running[sub.id] = _Invocation(above)
        self._finished.pop(sub.id, None)
        agent = self._agents.setdefault(sub.id, AgentWriter(self._ids, {}, self._shown))
        yield from agent.end_message()  # of an earlier invocation
        links = {name: id for name, id in links.items() if id}
        links |= metadata(restarts=agent.owner.get("subagentRunId"))  # AG-UI lets an id start only once
        agent.owner = {"subagentRunId": next(self._ids)}
        yield {"type": "SUBAGENT_STARTED", **agent.owner, "name": self._shown(sub.name) or sub.id, **links}

    def _stop(self, sub: do.SubAgent) -> Iterator[AgUiEvent]:
        agent, ending = self._agents[sub.id], self._running.pop(sub.id)
        yield from agent.end_message()
        if fallback := _SUB_AGENT_ERRORS.get(sub.status):
            message = self._words(sub.reason) or (sub.status == "failed" and ending.error) or fallback
            ending.end = {"type": "SUBAGENT_ERROR", **agent.owner, "message": message, "code": sub.status}
        else:
            marks = metadata(outcome=sub.status == "unknown" and "unknown")
            ending.end = {"type": "SUBAGENT_FINISHED", **agent.owner, **marks}
        # A parent's end waits for those of its children.
        invocation: _Invocation | None = ending
        while invocation and invocation.end and not invocation.children:
            yield invocation.end
            if invocation := invocation.parent:
                invocation.children -= 1
        self._finished[sub.id] = None
        if len(self._finished) > 2 * REMEMBERED_AGENTS:
            id, _ = self._finished.popitem(last=False)
            yield from self._agents.pop(id).end_message()

    def _phase(self, phase: do.Phase) -> Iterator[AgUiEvent]:
        if phase.name not in self._steps:
            self._steps[phase.name] = None
            yield from self._agents[None].pause()
            yield {"type": "STEP_STARTED", "stepName": phase.name, **metadata(label=self._shown(phase.label))}
        if phase.finished:
            del self._steps[phase.name]
            yield {"type": "STEP_FINISHED", "stepName": phase.name}

    def _words(self, text: str) -> str:
        words: str = fitting(do.well_formed(self._shown(text)))
        return words

    def _tokens(self) -> dict[str, Any]:
        entries = [_usage_entry(model, usage) for model, usage in self._usage.items()]
        return {"usage": entries} if entries else {}


def _usage_entry(model: str | None, usage: TokenUsage) -> dict[str, Any]:
    counts = {
        "inputTokens": usage.input_tokens,
        "outputTokens": usage.output_tokens,
        # The protocol defines the total as this sum, whatever the provider reported.
        "totalTokens": usage.input_tokens + usage.output_tokens,
    }
    cache = {"cachedInputTokens": usage.cache_read_tokens, "cacheWriteInputTokens": usage.cache_write_tokens}
    counts |= {name: tokens for name, tokens in cache.items() if tokens}
    entry: dict[str, Any] = {name: min(max(tokens, 0), _MOST_TOKENS) for name, tokens in counts.items()}
    return {"model": model} | entry if model else entry
