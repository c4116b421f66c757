"""The little that Apex guarantees of its order, and the two things that are only usual."""

from collections.abc import Iterator

from ..activities import Breach, breach
from ..runtime.display import excerpt
from . import generated as apex


class Rules:
    def __init__(self) -> None:
        self._spawned: set[str] = set()
        self._doubts = 0  # unreadable events, each of which may have been a spawn
        self._reasoning: set[str | None] = set()
        self._writing: set[tuple[str | None, str]] = set()
        self._tool_names: dict[tuple[str | None, str], str] = {}
        self._next_steps: dict[tuple[str | None, str | None], int] = {}

    def forgive(self) -> None:
        self._doubts += 1
        self._next_steps.clear()
        self._tool_names.clear()

    def check(self, event: apex.StreamEvent) -> Iterator[Breach]:
        agent = vars(event).get("subagent_id") or None
        call = agent, vars(event).get("tool_call_id", "")
        # On the tag, since a class pattern costs a Python call for each model that it is not.
        match event.type:
            case "text-delta":
                pass
            case "reasoning-delta" if agent not in self._reasoning:
                self._reasoning.add(agent)
                yield breach("usually follows a reasoning-start", is_warning=True)
            case "reasoning-start":
                self._reasoning.add(agent)
            case "reasoning-end":
                self._reasoning.discard(agent)
            case "tool-call-delta" if call not in self._writing:
                self._writing.add(call)
                yield breach(
                    "usually lies between its call's start and complete", "/toolCallId", is_warning=True
                )
            case "tool-call-start":
                self._writing.add(call)
                self._tool_names.pop(call, None)
            case "tool-call-complete":
                self._writing.discard(call)
                self._tool_names[call] = event.tool_name
            case "tool-result":
                self._writing.discard(call)
                # After its result, the id is free for another tool.
                if (called := self._tool_names.pop(call, event.tool_name)) != event.tool_name:
                    yield breach(
                        f"is {excerpt(event.tool_name)}, but the call was to {excerpt(called)}", "/toolName"
                    )
            case "subagent-spawn":
                self._spawned.add(event.subagent_id)
            case "subagent-complete" if event.subagent_id not in self._spawned:
                if self._doubts:
                    self._doubts -= 1
                    self._spawned.add(event.subagent_id)
                else:
                    yield breach(f"{excerpt(event.subagent_id)} was never spawned", "/subagentId")
            case "app-analysis-progress" if event.completed_apps > event.total_apps:
                yield breach(
                    f"is {event.completed_apps}, above totalApps ({event.total_apps})", "/completedApps"
                )
            case "trace-record" if event.record.type == "init":
                self._next_steps[agent, event.record.agent_id] = 0
            case "trace-record" if (record := event.record).type == "step":
                due = self._next_steps.get((agent, record.agent_id))
                if due is not None:
                    self._next_steps[agent, record.agent_id] = record.step_index + 1
                    if due != record.step_index:
                        yield breach(f"expected step {due}, got {record.step_index}", "/record/stepIndex")
