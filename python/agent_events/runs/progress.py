"""The inside of one run: pairs calls with results, nests sub-agents, and settles the outcome."""

from __future__ import annotations

from collections import OrderedDict, defaultdict
from collections.abc import Callable
from typing import Any

from . import activities as do
from .records import Agent, Run, Step, ToolUse, seconds_between

# For a late event to be joined to. Without limits, memory would grow with the log.
_REMEMBERED_CALLS = 1024  # of each agent
REMEMBERED_AGENTS = 256  # that have finished


class Progress:
    """Each method adds to `steps` what the views must hear, the steps that the log leaves out included."""

    def __init__(self, run: Run, details: bool) -> None:
        self.run = run
        self._details = details
        self._calls: defaultdict[str | None, OrderedDict[str, ToolUse]] = defaultdict(OrderedDict)
        self._unanswered: defaultdict[str | None, dict[ToolUse, None]] = defaultdict(dict)
        self._messages: defaultdict[str | None, dict[type, str | None]] = defaultdict(dict)
        self._running: dict[str, Agent] = {}  # a parent always comes before its children
        self._finished: OrderedDict[str, None] = OrderedDict()

    def add(self, activity: do.Activity, steps: list[Step]) -> None:
        agent = self.run.agents.get(activity.agent) or self._meet(activity, steps)
        step = Step(self.run, activity, agent)
        if take := _TAKERS.get(type(activity)):
            take(self, step, activity, steps)
        steps.append(step)
        if self.run.end and _is_work_of_root(activity):
            self.run.end = None

    def finish(self, end: do.End, steps: list[Step]) -> None:
        went_well = end.outcome in (do.Outcome.SUCCEEDED, do.Outcome.UNKNOWN)
        for id, agent in reversed(list(self._running.items())):
            # One that was only heard from, and never spawned, owes no end.
            stop = do.SubAgent(id, "unknown" if went_well and not agent.status else "cut_off", time=end.time)
            self._give_up_calls(agent, stop, steps)
            steps.append(Step(self.run, stop, agent))
            agent.status = agent.status and "cut_off"
        for owner in list(self._unanswered):
            self._give_up_calls(self.run.agents[owner], end, steps)
        steps.append(Step(self.run, end, self.run.root))

    def _say(self, step: Step, said: do.Text | do.Reasoning, _: list[Step]) -> None:
        if not said.text:
            return
        if said.whole or said.message is not None:
            messages = self._messages[said.agent]
            step.first = said.whole or messages.get(type(said)) != said.message
            messages[type(said)] = said.message
        if self._details and type(said) is do.Text:
            text = step.agent.said
            text.write("\n" + said.text if step.first and text.tell() else said.text)

    def _write_call(self, step: Step, delta: do.ToolCallDelta, steps: list[Step]) -> None:
        call = self._find_call(step, delta, delta.name is not None, steps)
        if delta.text and self._is_being_written(call):
            call.pieces.append(delta.text)

    def _end_call(self, step: Step, end: do.ToolCallEnd, steps: list[Step]) -> None:
        step.activity = do.Other(agent=end.agent, time=end.time)
        call = self._calls[end.agent].get(end.id)
        if call is None or not self._is_being_written(call):
            return
        arguments = do.decoded(call.partial_arguments or "{}")
        step.activity = whole = do.ToolCall(end.id, call.name, arguments, agent=end.agent, time=end.time)
        self._call(step, whole, steps)

    def _call(self, step: Step, whole: do.ToolCall, steps: list[Step]) -> None:
        call = self._find_call(step, whole, True, steps)
        call.arguments, call.complete = whole.arguments, True
        # The tool runs once the model has written the call.
        call.started = self.run.latest_time if whole.afterwards else whole.time or call.started
        call.pieces.clear()

    def _result(self, step: Step, result: do.ToolResult, steps: list[Step]) -> None:
        call = self._find_call(step, result, False, steps)
        self.run.failed_calls += result.failed - call.failed
        call.answered, call.failed, call.ended = True, result.failed, result.time
        if call.started is call.ended:  # one event told of both, which says nothing of the duration
            call.started = None
        call.seconds = seconds_between(call.started, call.ended) if result.seconds is None else result.seconds
        self._unanswered[result.agent].pop(call, None)
        if self._details:
            if result.corrects:
                del call.results[-1:]
            call.results.append(result.result)

    def _find_call(
        self, step: Step, about: do.ToolCallDelta | do.ToolCall | do.ToolResult, anew: bool, steps: list[Step]
    ) -> ToolUse:
        calls = self._calls[about.agent]
        call = calls.get(about.id)
        # An id may be used again once its call is over.
        if (
            call is None
            or (anew and not self._is_being_written(call))
            or (call.name and about.name and call.name != about.name)
        ):
            if call or len(calls) == _REMEMBERED_CALLS:
                self._give_up(calls.pop(about.id if call else next(iter(calls))), step.agent, about, steps)
            call = calls[about.id] = ToolUse(about.id, about.name, about.agent, about.time)
            self._unanswered[about.agent][call] = None
            self.run.call_count += 1
            step.first = True
            if self._details:
                self.run.tool_calls.append(call)
        call.name = call.name or about.name
        step.call = call
        return call

    def _is_being_written(self, call: ToolUse) -> bool:
        return not call.complete and call in self._unanswered[call.agent]

    def _give_up(self, call: ToolUse, agent: Agent, cause: do.Activity, steps: list[Step]) -> None:
        if call in self._unanswered[agent.id]:
            del self._unanswered[agent.id][call]
            steps.append(Step(self.run, do.NoResult(agent=agent.id, time=cause.time), agent, call))

    def _give_up_calls(self, agent: Agent, cause: do.Activity, steps: list[Step]) -> None:
        for call in list(self._unanswered.get(agent.id, ())):
            self._give_up(call, agent, cause, steps)

    def _meet(self, activity: do.Activity, steps: list[Step]) -> Agent:
        """Starts a sub-agent that the log has not spawned."""
        assert activity.agent is not None
        return self._start(do.SubAgent(activity.agent, "running", time=activity.time), self.run.root, steps)

    def _start(self, sub: do.SubAgent, parent: Agent, steps: list[Step] | None) -> Agent:
        if (agent := self.run.agents.get(sub.id)) is None:
            agent = self.run.agents[sub.id] = Agent(sub.id, sub.name, parent=parent.id)
            if self._details:
                parent.child_by_id[sub.id] = agent
        agent.depth = parent.depth + 1
        self._running[sub.id] = agent
        self._finished.pop(sub.id, None)
        if steps is not None:
            start = do.SubAgent(sub.id, "running", sub.name, sub.call, agent=parent.id, time=sub.time)
            steps.append(Step(self.run, start, agent))
        return agent

    def _sub_agent(self, step: Step, sub: do.SubAgent, steps: list[Step]) -> None:
        parent, starts = self._caller(sub) or step.agent, sub.status == "running"
        sub.agent = parent.id
        if not starts and sub.id not in self.run.agents:
            self._start(sub, parent, steps)
        if starts == (sub.id in self._running):  # views hear of each start and each end once
            step.activity = do.Other(sub.status, agent=sub.id, time=sub.time)
        elif starts:
            self._start(sub, parent, None)
        else:
            self._stop(sub, steps)
        agent = step.agent = self.run.agents[sub.id]
        agent.status, agent.name = None if sub.status == "unknown" else sub.status, sub.name or agent.name
        self._adopt(agent, parent)

    def _caller(self, sub: do.SubAgent) -> Agent | None:
        if sub.call is None or sub.agent is not None:
            return None
        return next((self.run.agents[id] for id, calls in self._calls.items() if sub.call in calls), None)

    def _stop(self, sub: do.SubAgent, steps: list[Step]) -> None:
        self._give_up_calls(self._running.pop(sub.id), sub, steps)
        self._finished[sub.id] = None
        if len(self._finished) > REMEMBERED_AGENTS and not self._details:
            id, _ = self._finished.popitem(last=False)
            self._give_up_calls(self.run.agents.pop(id), sub, steps)
            for table in (self._calls, self._unanswered, self._messages):
                table.pop(id, None)

    def _adopt(self, agent: Agent, parent: Agent) -> None:
        """One that was heard of before its spawn was taken for a child of the root."""
        if not self._details or agent.parent is not None or parent.id is None:
            return
        above = parent
        while agent.child_by_id and above is not agent and above.id is not None:
            above = self.run.agents[above.parent]
        if above is not agent:  # or it would be its own ancestor
            parent.child_by_id[agent.id] = self.run.root.child_by_id.pop(agent.id)
            agent.parent = parent.id

    def _model(self, step: Step, model: do.Model, _: list[Step]) -> None:
        step.agent.model = model.name

    def _usage(self, step: Step, usage: do.Usage, _: list[Step]) -> None:
        self.run.usage.add(usage)
        step.agent.usage.add(usage)
        step.agent.model = step.agent.model or usage.model

    def _error(self, _: Step, error: do.Error, __: list[Step]) -> None:
        if self._details:
            self.run.errors.append(error.message)

    def _may_end(self, _: Step, end: do.MayEnd, __: list[Step]) -> None:
        self.run.end = end


_TAKERS: dict[type, Callable[[Progress, Step, Any, list[Step]], None]] = {
    do.Text: Progress._say,
    do.Reasoning: Progress._say,
    do.ToolCallDelta: Progress._write_call,
    do.ToolCallEnd: Progress._end_call,
    do.ToolCall: Progress._call,
    do.ToolResult: Progress._result,
    do.SubAgent: Progress._sub_agent,
    do.Model: Progress._model,
    do.Usage: Progress._usage,
    do.Error: Progress._error,
    do.MayEnd: Progress._may_end,
}


def _is_work_of_root(activity: do.Activity) -> bool:
    """Not what winds down after a run's last word: results, completions and figures."""
    match activity:
        case do.Text() | do.Reasoning() | do.ToolCallDelta() | do.ToolCall() | do.Phase(finished=False):
            return activity.agent is None
        case do.SubAgent(status="running"):
            return activity.agent is None
    return False
