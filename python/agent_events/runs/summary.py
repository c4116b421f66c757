"""What happened in a log, and in each of its runs."""

from __future__ import annotations

import json
from collections import Counter
from typing import Any

from ..reading.readers import Reader, read
from ..reading.sources import Source
from ..runtime.errors import InvalidEvent
from ..runtime.events import Event
from . import activities as do
from .records import Agent, Run, TokenUsage, ToolUse
from .secrets import masking
from .tracker import Tracker


class Summary:
    """Call `add` with each event, and read the attributes at any time.

    Without `details` it keeps no text, call, error or sub-agent, and its memory stays flat.
    """

    def __init__(self, *, details: bool = True) -> None:
        self.counts: Counter[str] = Counter()
        self.invalid = 0
        self.usage = TokenUsage()
        self.tool_calls: list[ToolUse] = []
        self.errors: list[str] = []
        self.per_run: list[Run] = []
        self.tracker = Tracker(details=details)
        self._details = details
        self._outcomes: list[do.Outcome] = []
        self._open: set[Run] = set()

    @property
    def runs(self) -> list[do.Outcome]:
        """The outcome of each run in the log."""
        for run in self._open:
            self._outcomes[run.number - 1] = run.outcome
        return list(self._outcomes)

    @property
    def outcome(self) -> do.Outcome:
        """Of the last run, as are `success`, `reason`, `structured_output` and `steps`."""
        return self.tracker.latest.outcome

    @property
    def success(self) -> bool | None:
        """None if the outcome is unknown."""
        return self.tracker.latest.success

    @property
    def reason(self) -> str:
        return self.tracker.latest.reason

    @property
    def structured_output(self) -> Any:
        return self.tracker.latest.structured_output

    @property
    def steps(self) -> int | None:
        return self.tracker.latest.steps

    @property
    def root(self) -> Agent:
        """The root agents of all the runs, as one."""
        if len(self.per_run) == 1:
            return self.per_run[0].root
        root = Agent(None)
        root.said.write("\n".join(filter(None, (run.text for run in self.per_run))))
        root.child_by_id.update(pair for run in self.per_run for pair in run.root.child_by_id.items())
        return root

    @property
    def agents(self) -> dict[str | None, Agent]:
        """Where runs share an id, the last run's agent."""
        if len(self.per_run) == 1:
            return self.per_run[0].agents
        return {id: agent for run in self.per_run for id, agent in run.agents.items()} | {None: self.root}

    @property
    def text(self) -> str:
        """The root agent's."""
        return self.root.text

    def add(self, event: Event) -> None:
        self.counts[event.type] += 1
        for step in self.tracker.add(event):
            match step.activity:
                case do.Text():
                    pass
                case do.Start():
                    self._outcomes.append(do.Outcome.UNKNOWN)
                    self._open.add(step.run)
                    self.per_run += [step.run] * self._details
                case do.End():
                    self._outcomes[step.run.number - 1] = step.run.outcome
                    self._open.remove(step.run)
                case do.Usage() as usage:
                    self.usage.add(usage)
                case do.Error(message) if self._details:
                    self.errors.append(message)
                case _ if step.call and step.first and self._details:
                    self.tool_calls.append(step.call)

    def add_invalid(self, error: InvalidEvent | None = None) -> None:
        """Counts an event that could not be read."""
        self.invalid += 1
        self.tracker.add_invalid(error)

    def to_dict(self, *, payloads: bool = False) -> dict[str, Any]:
        """Plain JSON that any encoder takes. Secrets are masked, unless `payloads` asks for them."""
        shown = masking(payloads)
        sub_agents = [agent for run in self.per_run for agent in run.agents.values() if agent.id is not None]
        return _encodable(
            {
                "outcome": self.outcome,
                "success": self.success,
                "reason": shown(self.reason),
                "structured_output": shown(self.structured_output),
                "runs": self.runs,
                "per_run": [run.to_row(payloads=payloads) for run in self.per_run],
                "events": self.counts.total(),
                "invalid": self.invalid,
                "counts": self.counts,
                "usage": vars(self.usage),
                "errors": shown(self.errors),
                "tool_calls": [
                    _pick(call, "id", "name", "agent")
                    | shown(_pick(call, "arguments", "partial_arguments", "results"))
                    | _pick(call, "complete", "failed", "seconds")
                    for call in self.tool_calls
                ],
                "agents": [
                    _pick(agent, "id", "name", "status", "parent", "model", "text")
                    | {"name": shown(agent.name)}
                    for agent in (self.root, *sub_agents)
                ],
            }
        )

    def __repr__(self) -> str:
        return f"<Summary: {self.outcome}, {self.counts.total()} events, {len(self.tool_calls)} tool calls>"


def summarize(events: Source = ()) -> Summary:
    """The summary of these events, or of anything that `read` takes. With none, an empty one to `add` to."""
    summary = Summary()
    for event in events if isinstance(events, Reader) else read(events):
        summary.add(event)
    return summary


def _pick(source: object, *names: str) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}


def _encodable(value: dict[str, Any]) -> dict[str, Any]:
    """A copy with no half of an emoji, which UTF-8 cannot carry, and no NaN."""
    text = do.well_formed(json.dumps(value, ensure_ascii=False, default=str))
    copy: dict[str, Any] = json.loads(text, parse_constant=str)
    return copy
