"""Sub-agents. Their lines bear the id of the call that started them, so that is their id here too."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

from ..runs import activities as do
from . import generated as claude

_ENDINGS: dict[str | None, Literal["completed", "failed", "cancelled"]] = {
    "completed": "completed",
    "failed": "failed",
    "stopped": "cancelled",
    "killed": "cancelled",
}


class Tasks:
    def __init__(self) -> None:
        self.went_to_background = False  # in this turn
        self._calls: dict[str, str] = {}  # of each task that has not ended, be it a sub-agent or a command
        self._task_ids: dict[str, str] = {}  # the same, by call
        self._running: dict[str, None] = {}  # the sub-agents that this turn has met

    def start(self, task: claude.TaskStartedEvent, is_in_turn: bool) -> Iterator[do.Activity]:
        id = self._calls[task.task_id] = task.tool_use_id or task.task_id
        self._task_ids[id] = task.task_id
        if is_in_turn and (task.subagent_type or (task.task_type or "agent").endswith("agent")):
            yield from self.meet(id, task.subagent_type or task.description)
        else:
            yield do.Other("task started")

    def meet(self, id: str, name: str | None) -> Iterator[do.Activity]:
        """Older versions announce no task, and a background one can outlive its turn."""
        if id not in self._running:
            self._running[id] = None
            yield do.SubAgent(id, "running", name, call=id)

    def update(
        self, task_id: str, status: str | None, reason: str | None, at: float | None = None
    ) -> Iterator[do.Activity]:
        ending = _ENDINGS.get(status)
        id = self._calls.pop(task_id, None) if ending else None
        self._task_ids.pop(id or "", None)
        if ending and id in self._running:
            del self._running[id]
            yield do.SubAgent(
                id, ending, reason="" if ending == "completed" else reason or "", time=do.time_of(at)
            )
        else:
            yield do.Other(id and f"task {status}")

    def answer(self, result: do.ToolResult, details: Any) -> Iterator[do.Activity]:
        """A call's result ends its sub-agent, unless that goes on in the background."""
        has_completed = isinstance(details, dict) and details.get("status") == "completed"
        if not (result.failed or has_completed) and result.id in self._task_ids:
            self.went_to_background = True
            return
        if result.id in self._task_ids:
            self._calls.pop(self._task_ids.pop(result.id), None)
        if result.id in self._running:
            del self._running[result.id]
            yield do.SubAgent(result.id, "failed" if result.failed else "completed")

    def end_turn(self, went_well: bool) -> Iterator[do.Activity]:
        if went_well:  # then those that are left are not cut off, but still at work
            yield from (do.SubAgent(id, "unknown") for id in reversed(self._running))
        self._running.clear()
        self.went_to_background = False
