"""Claude Code's lines as activities. A run is one turn, from its `init` to its `result`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..runs import activities as do
from . import generated as claude
from .messages import Draft, tool_result
from .tasks import Tasks
from .usage import Meter

_INTERRUPTED = ("aborted_streaming", "aborted_tools")


class Mapper:
    def __init__(self) -> None:
        self._tasks = Tasks()
        self._meter = Meter()
        self._drafts: defaultdict[str | None, Draft] = defaultdict(Draft)
        self._models: dict[str | None, str] = {}
        self._messages = 0
        self._is_in_turn = self._saw_init = self._has_spoken = False

    @staticmethod
    def run_of(event: claude.StreamEvent) -> str | None:
        return vars(event).get("session_id") or None

    def __call__(self, event: claude.StreamEvent) -> list[do.Activity]:
        activities = list(self._activities(event)) or [do.Other()]
        if time := do.time_of(vars(event).get("timestamp")):
            for activity in activities:
                activity.time = time
        return activities

    def _activities(self, event: claude.StreamEvent) -> Iterator[do.Activity]:
        match event:
            case claude.PartialMessageEvent():
                yield from self._work(event.parent_tool_use_id, None, self._partial(event))
            case claude.AssistantEvent():
                yield from self._work(event.parent_tool_use_id, event.subagent_type, self._assistant(event))
            case claude.UserEvent():
                yield from self._user(event)
            case claude.InitEvent():
                yield from self._init(event)
            case claude.ResultEvent():
                yield from self._result(event)
            case claude.TaskStartedEvent():
                yield from self._tasks.start(event, self._is_in_turn)
            case claude.TaskUpdatedEvent():
                patch = event.patch
                yield from self._tasks.update(event.task_id, patch.status, patch.error, patch.end_time)
            case claude.TaskNotificationEvent():
                yield from self._tasks.update(event.task_id, event.status, event.summary)
            case claude.ConversationResetEvent():
                self._meter = Meter()
                yield do.Other("the conversation was cleared")
            case claude.ApiRetryEvent():
                yield do.Other(f"retry {event.attempt} after {event.error or 'an error'}")
            case claude.CompactBoundaryEvent():
                yield do.Other(f"compacted {event.compact_metadata.pre_tokens:,} tokens")
            case claude.RateLimitEvent() if event.rate_limit_info.status != "allowed":
                yield do.Other(f"rate limit: {event.rate_limit_info.status}")
            case claude.ControlRequestEvent(request=claude.CanUseToolRequest() as request):
                yield do.Other(f"asks for permission to use {request.tool_name}")

    def _init(self, event: claude.InitEvent) -> Iterator[do.Activity]:
        # While background work goes on, a turn's result is held back and the next turn may begin.
        if self._saw_init and not self._tasks.went_to_background:
            yield from self._end_turn(went_well=False)
        yield from self._begin_turn()
        self._saw_init, self._has_spoken = True, False
        yield from self._model(None, event.model)

    def _result(self, event: claude.ResultEvent) -> Iterator[do.Activity]:
        outcome, reason = _outcome(event)
        went_well = outcome is do.Outcome.SUCCEEDED
        yield from self._begin_turn()
        if went_well and event.result and not self._has_spoken:  # the result can be the only line
            yield do.Text(event.result, whole=True)
        yield from self._end_turn(went_well)
        yield from self._meter.usage_of(event)
        yield do.End(outcome, reason, event.structured_output, event.duration_ms / 1000)

    def _begin_turn(self) -> Iterator[do.Activity]:
        if not self._is_in_turn:
            self._is_in_turn = True
            yield do.Start()

    def _end_turn(self, went_well: bool) -> Iterator[do.Activity]:
        self._is_in_turn = self._saw_init = False
        self._drafts.clear()
        self._models.clear()
        return self._tasks.end_turn(went_well)

    def _work(
        self, agent: str | None, name: str | None, work: Iterable[do.Activity]
    ) -> Iterator[do.Activity]:
        yield from self._begin_turn() if agent is None else self._tasks.meet(agent, name)
        for activity in work:
            activity.agent = agent
            self._has_spoken |= agent is None and type(activity) is do.Text
            yield activity

    def _partial(self, event: claude.PartialMessageEvent) -> Iterator[do.Activity]:
        if isinstance(event.event, claude.MessageStart):
            self._messages += 1
            self._drafts[event.parent_tool_use_id] = Draft(event.event.message.id, str(self._messages))
        return self._drafts[event.parent_tool_use_id].add(event.event)

    def _assistant(self, event: claude.AssistantEvent) -> Iterator[do.Activity]:
        agent, message = event.parent_tool_use_id, event.message
        if event.error:  # then the text is Claude Code's report of it, and not the model's
            texts = [block.text for block in message.content if isinstance(block, claude.TextBlock)]
            yield do.Error("\n".join(texts) or event.error)
            return
        yield from self._model(agent, message.model)
        yield from (self._drafts.get(agent) or Draft()).finish(message)

    def _user(self, event: claude.UserEvent) -> Iterator[do.Activity]:
        if event.parent_tool_use_id is not None:  # a sub-agent's prompt is the first of its lines with a time
            yield from self._work(event.parent_tool_use_id, event.subagent_type, [do.Other()])
        for block in event.message.content if isinstance(event.message.content, list) else ():
            if isinstance(block, claude.ToolResultBlock):
                result = tool_result(block, event.tool_use_result)
                yield from self._tasks.answer(result, event.tool_use_result)
                yield from self._work(event.parent_tool_use_id, event.subagent_type, [result])
                self._drafts.pop(result.id, None)
                self._models.pop(result.id, None)

    def _model(self, agent: str | None, name: str | None) -> Iterator[do.Activity]:
        if name and name not in (self._models.get(agent), "<synthetic>"):
            self._models[agent] = name
            yield do.Model(name)


def _outcome(result: claude.ResultEvent) -> tuple[do.Outcome, str]:
    if result.terminal_reason in _INTERRUPTED:
        return do.Outcome.CANCELLED, "the turn was interrupted"
    if result.is_error or result.subtype.startswith("error_"):
        reason = "; ".join(result.errors or ()) or result.result
        return do.Outcome.FAILED, reason or result.terminal_reason or result.subtype
    deferred = result.deferred_tool_use
    return do.Outcome.SUCCEEDED, f"waits for an answer: {deferred.name}" if deferred else ""
