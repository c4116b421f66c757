"""The order that an AG-UI client demands. A run that starts inside another is left to the cut-off check."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

from ..runs.order import Breach, breach
from ..runtime.display import is_word
from . import generated as ag
from .streams import Fault, Move, Recent, Step, Stream, Streams

_ACTIVITY = "activity"
_KIND_BY_ROLE = {"reasoning": Stream.REASONING, "activity": _ACTIVITY}


class Rules:
    def __init__(self) -> None:
        self._streams = Streams()
        self._run = _Run()
        self._state: Literal["new", "running", "finished", "failed"] = "new"
        self._doubts = 0  # unreadable events, each of which may explain one breach

    def forgive(self) -> None:
        self._doubts += 1

    def check(self, event: ag.StreamEvent) -> Iterator[Breach]:
        for found in self._breaches(event):
            if self._doubts:
                self._doubts -= 1
            else:
                yield found

    def _breaches(self, event: ag.StreamEvent) -> Iterator[Breach]:
        if isinstance(event, ag.RunStartedEvent):
            self._streams, self._run, self._state, self._doubts = Streams(), _Run(), "running", 0
        elif self._state != "running":
            if self._state == "failed" or not isinstance(event, ag.RunErrorEvent):
                yield breach(
                    "comes before any RUN_STARTED"
                    if self._state == "new"
                    else f"comes after the run has {self._state}, with no new RUN_STARTED"
                )
            self._run, self._state = _Run(), "running"
        for move in self._streams.moves(event):
            yield from [breach(*move)] if isinstance(move, Fault) else self._run.move(move)
        yield from self._run.check(event)
        if isinstance(event, ag.RunFinishedEvent | ag.RunErrorEvent):
            self._state = "finished" if isinstance(event, ag.RunFinishedEvent) else "failed"


class _Run:
    """After a breach it goes on as if the missing event had come, so that one fault gives one report."""

    def __init__(self) -> None:
        self._open: dict[tuple[Stream, str], None] = {}
        self._steps: dict[tuple[str | None, str], None] = {}
        self._is_running: dict[str, bool] = {}  # of each sub-agent
        self._owners: Recent[tuple[str, str], str | None] = Recent()

    def move(self, move: Move) -> Iterator[Breach]:
        stream, step, id, agent, event = move
        if ((stream, id) in self._open) == (step is Step.OPEN):
            state = "already" if step is Step.OPEN else "not"
            yield breach(f"this {stream} is {state} open", f"/{stream.id_key}")
        if step is Step.CLOSE:
            self._open.pop((stream, id), None)
        else:
            self._open[stream, id] = None
        owned = Stream.REASONING if stream is Stream.STRETCH else stream, id
        if step is Step.OPEN:
            if stream is Stream.CALL and (parent := (Stream.TEXT, event.parent_message_id)) in self._owners:
                yield from self._check_owner(parent, agent)
                agent = self._owners[parent]
                if self._owners.get(owned, agent) != agent:
                    yield breach("belongs to another agent than the call does", "/parentMessageId")
                    return
            self._owners.setdefault(owned, agent)
        yield from self._check_owner(owned, agent)

    def check(self, event: ag.StreamEvent) -> Iterator[Breach]:
        match event:
            case ag.RunStartedEvent() if event.input:
                self._note_owners(event.input.messages[::-1])  # here the first use of an id holds
            case ag.MessagesSnapshotEvent():
                self._note_owners(event.messages)
            case ag.ToolCallResultEvent():
                self._owners[Stream.TEXT, event.message_id] = event.subagent_run_id
            case ag.ActivitySnapshotEvent():
                if event.replace is not False or (_ACTIVITY, event.message_id) not in self._owners:
                    self._owners[_ACTIVITY, event.message_id] = event.subagent_run_id
            case ag.ActivityDeltaEvent():
                yield from self._check_owner((_ACTIVITY, event.message_id), event.subagent_run_id)
            case ag.ReasoningEncryptedValueEvent():
                kind = Stream.TEXT if (Stream.TEXT, event.entity_id) in self._owners else Stream.REASONING
                kind = Stream.CALL if event.subtype == "tool-call" else kind
                yield from self._check_owner((kind, event.entity_id), event.subagent_run_id)
            case ag.StepStartedEvent():
                if (step := (event.subagent_run_id, event.step_name)) in self._steps:
                    yield breach("this agent already has an open step of this name", "/stepName")
                self._steps[step] = None
            case ag.StepFinishedEvent():
                if (step := (event.subagent_run_id, event.step_name)) not in self._steps:
                    yield breach("this agent has no open step of this name", "/stepName")
                self._steps.pop(step, None)
            case ag.SubagentStartedEvent():
                id, parent = event.subagent_run_id, event.parent_subagent_run_id
                if id in self._is_running:
                    yield breach("this sub-agent has been started before in this run", "/subagentRunId")
                if parent is not None and parent not in self._is_running:
                    yield breach("the parent was not started in this run", "/parentSubagentRunId")
                self._is_running[id] = True
            case ag.SubagentFinishedEvent() | ag.SubagentErrorEvent():
                if not self._is_running.get(event.subagent_run_id):
                    yield breach("this sub-agent is not running", "/subagentRunId")
                self._is_running[event.subagent_run_id] = False
            case ag.RunFinishedEvent():
                steps = [("step", name) for _, name in self._steps]
                agents = [("sub-agent", id) for id, is_running in self._is_running.items() if is_running]
                for what, id in *self._open, *steps, *agents:
                    named = f'the {what} "{id}"' if is_word(id) else f"a {what}"
                    yield breach(f"the run finishes while {named} is open")

    def _check_owner(self, owned: tuple[str, str], agent: str | None) -> Iterator[Breach]:
        if agent is not None and self._owners.get(owned, agent) != agent:
            yield breach(f"the {owned[0]} belongs to another agent", "/subagentRunId")

    def _note_owners(self, messages: Iterable[ag.Message]) -> None:
        for message in messages:
            self._owners[_KIND_BY_ROLE.get(message.role, Stream.TEXT), message.id] = message.subagent_run_id
            if isinstance(message, ag.AssistantMessage):
                for call in message.tool_calls or ():
                    self._owners[Stream.CALL, call.id] = message.subagent_run_id
