"""What happened in a run."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..reading.readers import Reader, read
from ..reading.sources import Source
from ..runtime.models import Event
from . import activities as do
from .totals import Totals


@dataclass
class ToolUse:
    """`arguments` is None for a call that was never completed; `partial_arguments` is what came of them."""

    id: str
    name: str | None
    agent: str | None
    arguments: Any = None
    results: list[Any] = field(default_factory=list)
    failed: bool = False
    _pieces: list[str] | None = field(default_factory=list, repr=False)  # None once it is complete

    @property
    def result(self) -> Any:
        """The last of `results`, or None."""
        return self.results[-1] if self.results else None

    @property
    def partial_arguments(self) -> str:
        return do.join_halves("".join(self._pieces or ()))


@dataclass
class Agent:
    """`id` is None for the root agent. `status` is None where the log does not say."""

    id: str | None
    name: str | None = None
    status: str | None = None
    parent: str | None = None
    _children: dict[str | None, Agent] = field(default_factory=dict, repr=False)
    _pieces: list[str] = field(default_factory=list, repr=False)

    @property
    def children(self) -> list[Agent]:
        return list(self._children.values())

    @property
    def text(self) -> str:
        return do.join_halves("".join(self._pieces))


class Summary(Totals):
    """Call `add` with each event, and read the attributes at any time."""

    def __init__(self) -> None:
        super().__init__()
        self.root = Agent(None)
        self.agents: dict[str | None, Agent] = {None: self.root}
        self.tool_calls: list[ToolUse] = []
        self.errors: list[str] = []
        self._latest_calls: dict[tuple[str | None, str], ToolUse] = {}

    @property
    def text(self) -> str:
        """The root agent's."""
        return self.root.text

    def to_dict(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome.value,
            "success": self.success,
            "reason": self.reason,
            "structured_output": self.structured_output,
            "runs": [outcome.value for outcome in self.runs],
            "events": self.counts.total(),
            "counts": dict(self.counts),
            "usage": dict(vars(self.usage)),
            "errors": list(self.errors),
            "tool_calls": [
                _pick(call, "id", "name", "agent", "arguments", "partial_arguments", "results", "failed")
                for call in self.tool_calls
            ],
            "agents": [
                _pick(agent, "id", "name", "status", "parent", "text") for agent in self.agents.values()
            ],
        }

    def __repr__(self) -> str:
        return f"<Summary: {self.outcome}, {self.counts.total()} events, {len(self.tool_calls)} tool calls>"

    def _take(self, event: Event, activity: do.Activity) -> None:
        agent = self.agents.get(activity.agent) or self._new_agent(activity.agent, self.root)
        match activity:
            case do.Text():
                agent._pieces += (
                    ["\n", activity.text] if activity.whole and agent._pieces else [activity.text]
                )
            case do.ToolCallDelta():
                call = self._call(activity, starts_anew=activity.name is not None)
                if call._pieces is not None:
                    call._pieces.append(activity.text)
            case do.ToolCall():
                call = self._call(activity, starts_anew=True)
                call.arguments, call._pieces = activity.arguments, None
            case do.ToolResult():
                call = self._call(activity, starts_anew=False)
                call.results.append(activity.result)
                call.failed = activity.failed
            case do.SubAgent():
                self._note_sub_agent(activity, agent)
            case do.Error():
                self.errors.append(activity.message)

    def _call(self, activity: do.ToolCallDelta | do.ToolCall | do.ToolResult, starts_anew: bool) -> ToolUse:
        key = activity.agent, activity.id
        call = self._latest_calls.get(key)
        # An id may be used again once its call is over.
        is_another = call and (
            (starts_anew and (call.results or call._pieces is None))
            or (call.name and activity.name and call.name != activity.name)
        )
        if call is None or is_another:
            call = self._latest_calls[key] = ToolUse(activity.id, activity.name, activity.agent)
            self.tool_calls.append(call)
        call.name = call.name or activity.name
        return call

    def _new_agent(self, id: str | None, parent: Agent) -> Agent:
        agent = self.agents[id] = parent._children[id] = Agent(id, parent=parent.id)
        return agent

    def _note_sub_agent(self, activity: do.SubAgent, parent: Agent) -> None:
        agent = self.agents.get(activity.id) or self._new_agent(activity.id, parent)
        # One that was heard of before its spawn was taken for a child of the root.
        if agent.parent is None and parent is not self.root and not self._is_within(parent, agent):
            parent._children[agent.id] = self.root._children.pop(agent.id)
            agent.parent = parent.id
        agent.status, agent.name = activity.status, activity.name or agent.name

    def _is_within(self, inner: Agent, outer: Agent) -> bool:
        while outer._children and inner is not outer and inner is not self.root:
            inner = self.agents[inner.parent]
        return inner is outer


def summarize(events: Source = ()) -> Summary:
    """The summary of these events, or of anything that `read` takes. With none, an empty one to `add` to."""
    summary = Summary()
    for event in events if isinstance(events, Reader) else read(events):
        summary.add(event)
    return summary


def _pick(source: object, *names: str) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}
