"""One AG-UI run: its sub-agents, its steps and its token usage."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count
from typing import Any
from uuid import uuid4

from ..runs import activities as do
from ..runtime.models import Event
from .agent import Agent
from .wire import AgUiEvent, fitting, well_formed

_REMEMBERED_AGENTS = 256  # finished ones, that a late event can still be attributed to
_MOST_TOKENS = 2**53 - 1
_AGENT_METHODS: dict[type, Callable[[Agent, Any], Iterator[AgUiEvent]]] = {
    do.Text: Agent.say,
    do.Reasoning: Agent.say,
    do.ToolCallDelta: Agent.write_call,
    do.ToolCall: Agent.call,
    do.ToolResult: Agent.result,
}


@dataclass(slots=True)
class _Running:
    spawned: bool  # or else it was only heard from, and owes no end
    error: str = "the sub-agent failed"


def custom(event: Event, **details: Any) -> AgUiEvent:
    name = f"{event.family or 'unknown'}.{event.type}"
    return {"type": "CUSTOM", "name": name, "value": {"family": event.family, "type": event.type, **details}}


class Run:
    def __init__(self, thread_id: str, run_id: str) -> None:
        self._names = {"threadId": thread_id, "runId": run_id}
        # Random, since a thread outlives a conversion and the agents' own ids repeat.
        self._ids = map(f"{uuid4().hex[:16]}-{{}}".format, count(1))
        self._agents: dict[str | None, Agent] = {None: Agent(self._ids, {})}
        self._running: dict[str | None, _Running] = {}
        self._finished: OrderedDict[str, None] = OrderedDict()
        self._steps: dict[str, None] = {}
        self._tokens: tuple[int, int] | None = None

    def started(self) -> AgUiEvent:
        return {"type": "RUN_STARTED", **self._names, "protocolVersion": "1.0"}

    def add(self, activity: do.Activity, event: Event) -> Iterable[AgUiEvent] | None:
        """None where AG-UI has no counterpart."""
        if take := _AGENT_METHODS.get(type(activity)):
            if agent := self._agents.get(activity.agent):
                return take(agent, activity)
            return chain(self._meet(activity.agent), take(self._agents[activity.agent], activity))
        match activity:
            case do.Start():
                return ()
            case do.SubAgent():
                return self._sub_agent(activity) or None
            case do.Phase():
                return self._phase(activity) or None
            case do.Error():
                return self._error(activity, event)
            case do.Usage(unreported=0):
                read, written = self._tokens or (0, 0)
                self._tokens = read + activity.input_tokens, written + activity.output_tokens
        return None

    def owner(self, id: str | None) -> dict[str, str]:
        return self._agents[id].owner if id in self._agents else {}

    def finish(self, result: Any) -> Iterator[AgUiEvent]:
        yield from self._close(failed=False)
        output = {} if result is None else {"result": fitting(result)}
        yield {"type": "RUN_FINISHED", **self._names, **output, **self._usage()}

    def fail(self, code: str, message: str) -> Iterator[AgUiEvent]:
        yield from self._close(failed=True)
        yield {"type": "RUN_ERROR", "message": fitting(well_formed(message)), "code": code, **self._usage()}

    def _meet(self, id: str | None) -> list[AgUiEvent]:
        """Starts a sub-agent that the log never spawned."""
        return [] if id is None or id in self._agents else self._start(do.SubAgent(id, "running"), False)

    def _start(self, sub: do.SubAgent, spawned: bool) -> list[AgUiEvent]:
        out = self._forget(sub.id) if sub.id in self._finished else []
        parent_id = self.owner(sub.agent).get("subagentRunId")
        parent = {"parentSubagentRunId": parent_id} if parent_id else {}
        agent = self._agents[sub.id] = Agent(self._ids, {"subagentRunId": next(self._ids)})
        self._running[sub.id] = _Running(spawned)
        return [*out, {"type": "SUBAGENT_STARTED", **agent.owner, "name": sub.name or sub.id, **parent}]

    def _sub_agent(self, sub: do.SubAgent) -> list[AgUiEvent]:
        out = self._meet(sub.agent)
        if sub.status == "running":
            out += self._agents[sub.agent].pause()
        if sub.id not in (self._running if sub.status == "running" else self._agents):
            out += self._start(sub, True)
        if sub.id not in self._running:
            return out
        if sub.status == "running":
            self._running[sub.id].spawned = True
            return out
        error = self._running[sub.id].error if sub.status == "failed" else None
        out += self._stop(sub.id, sub.status, error)
        self._finished[sub.id] = None
        if len(self._finished) > _REMEMBERED_AGENTS:
            out += self._forget(next(iter(self._finished)))
        return out

    def _stop(self, id: str | None, code: str, error: str | None) -> Iterator[AgUiEvent]:
        agent = self._agents[id]
        del self._running[id]
        yield from agent.close()
        if error is None:
            yield {"type": "SUBAGENT_FINISHED", **agent.owner}
        else:
            yield {"type": "SUBAGENT_ERROR", **agent.owner, "message": error, "code": code}

    def _forget(self, id: str) -> list[AgUiEvent]:
        del self._finished[id]
        return list(self._agents.pop(id).close())

    def _phase(self, phase: do.Phase) -> list[AgUiEvent]:
        out: list[AgUiEvent] = []
        if phase.name not in self._steps:
            self._steps[phase.name] = None
            label = {"metadata": {"label": phase.label}} if phase.label else {}
            out += self._agents[None].pause()
            out.append({"type": "STEP_STARTED", "stepName": phase.name, **label})
        if phase.finished:
            del self._steps[phase.name]
            out.append({"type": "STEP_FINISHED", "stepName": phase.name})
        return out

    def _error(self, error: do.Error, event: Event) -> list[AgUiEvent]:
        """Not RUN_ERROR, after which nothing may follow: the agent can go on."""
        out, message = self._meet(error.agent), fitting(well_formed(error.message))
        if running := self._running.get(error.agent):
            running.error = message
        return [*out, custom(event, message=message) | self.owner(error.agent)]

    def _close(self, failed: bool) -> Iterator[AgUiEvent]:
        for id, agent in reversed(self._agents.items()):  # children first
            if running := self._running.get(id):
                cut_off = failed or running.spawned
                yield from self._stop(id, "cut_off", "the log stops before its end" if cut_off else None)
            else:
                yield from agent.close()
        for name in reversed(self._steps):
            yield {"type": "STEP_FINISHED", "stepName": name}

    def _usage(self) -> dict[str, Any]:
        if self._tokens is None:
            return {}
        # The protocol defines the total as this sum, whatever the provider reported.
        read, written = (max(tokens, 0) for tokens in self._tokens)
        counts = {"inputTokens": read, "outputTokens": written, "totalTokens": read + written}
        return {"usage": [{name: min(tokens, _MOST_TOKENS) for name, tokens in counts.items()}]}
