"""Progress of each worker in an Apex swarm.

python examples/apex_swarm.py examples/logs/apex.jsonl
"""

import sys
from collections import Counter

from agent_events import AgentEventBus, apex, read

names: dict[str, str] = {}
calls: Counter[str | None] = Counter()


def started(event: apex.SubagentSpawnEvent) -> None:
    names[event.subagent_id] = event.name or event.subagent_id


def finished(event: apex.SubagentCompleteEvent) -> None:
    name = names.get(event.subagent_id, event.subagent_id)
    print(f"{name!r} {event.status}; tool calls: {calls[event.subagent_id]}")


bus = (
    AgentEventBus()
    .on(apex.SubagentSpawnEvent, started)
    .on(apex.ToolCallCompleteEvent, lambda event: calls.update([event.subagent_id]))
    .on(apex.SubagentCompleteEvent, finished)
    .on(apex.ErrorEvent, lambda event: print(f"an error in {event.subagent_id or 'root'!r}"))
)
for event in read(sys.argv[1]):
    bus.emit(event)
