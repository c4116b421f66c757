"""The order of a Mobilerun run, and of the filtered view of it that trajectory.json holds."""

from collections.abc import Iterator
from functools import cache

from ..activities import Breach, breach
from . import generated as mobile
from .activities import STREAM_ONLY

# Each place in a run, and the places that may follow it. A place is an event's name, less "Event",
# with a mark where one event has several. A model error can send a turn or a plan straight to Finalize.
_PLAN = "Screenshot:plan RecordUIState:plan ExternalUserMessageDropped:plan Finalize"
_GIVE_UP = "ExternalUserMessageDropped:turn FastAgentEnd Finalize"
_FOLLOWERS = {
    "": "Start",
    "Start": "FastAgentExecute ManagerInput Finalize",
    # Direct mode. Before 0.5.1, RecordUIState came before Screenshot.
    "FastAgentExecute": "FastAgentInput Finalize",
    "FastAgentInput": f"Screenshot:turn RecordUIState:turn FastAgentResponse {_GIVE_UP}",
    "Screenshot:turn": "RecordUIState:turn2 FastAgentResponse Finalize",
    "RecordUIState:turn": "Screenshot:turn2 FastAgentResponse Finalize",
    "Screenshot:turn2": "FastAgentResponse Finalize",
    "RecordUIState:turn2": "FastAgentResponse Finalize",
    "FastAgentResponse": f"FastAgentToolCall FastAgentInput {_GIVE_UP}",
    "FastAgentToolCall": "ToolExecution:turn FastAgentOutput FastAgentEnd Finalize",
    "ToolExecution:turn": "ToolExecution:turn FastAgentOutput FastAgentEnd Finalize",
    "FastAgentOutput": "ExternalUserMessageApplied:turn FastAgentInput Finalize",
    "ExternalUserMessageApplied:turn": "FastAgentInput Finalize",
    "ExternalUserMessageDropped:turn": "FastAgentEnd",
    "FastAgentEnd": "FastAgentEnd:again Finalize",
    "FastAgentEnd:again": "Finalize",
    # Reasoning mode.
    "ManagerInput": _PLAN,
    "Screenshot:plan": "RecordUIState:plan2 Finalize",
    "RecordUIState:plan": "Screenshot:plan2 ExternalUserMessageApplied:plan ManagerContext Finalize",
    "Screenshot:plan2": "ExternalUserMessageApplied:plan ManagerContext Finalize",
    "RecordUIState:plan2": "ExternalUserMessageApplied:plan ManagerContext Finalize",
    "ExternalUserMessageApplied:plan": "ManagerContext Finalize",
    "ManagerContext": "ManagerResponse Finalize",
    "ManagerResponse": "ManagerPlanDetails Finalize",
    "ManagerPlanDetails": "ManagerPlan Finalize",
    "ManagerPlan": f"ExecutorContext {_PLAN}",
    "ExecutorContext": "ExecutorResponse",
    "ExecutorResponse": "ExecutorAction ToolExecution:act ExecutorActionResult",
    "ExecutorAction": "ToolExecution:act ExecutorActionResult",
    "ToolExecution:act": "ExecutorActionResult",
    "ExecutorActionResult": _PLAN,
    "ExternalUserMessageDropped:plan": "Finalize",
    # Both.
    "Finalize": "Screenshot:last RecordUIState:last Result",
    "Screenshot:last": "RecordUIState:last2 Result",
    "RecordUIState:last": "Screenshot:last2 Result",
    "Screenshot:last2": "Result",
    "RecordUIState:last2": "Result",
    "Result": "Start",
}
_ABORTS = (mobile.WorkflowFailedEvent, mobile.WorkflowTimedOutEvent, mobile.WorkflowCancelledEvent)
_NOT_IN_TRAJECTORIES = {"ResultEvent", *(model.__name__ for model in STREAM_ONLY)}
_BUNDLE = mobile.FAMILY.bundle
_RETIRED = {kind.type for kind in _BUNDLE.kinds if _BUNDLE.definition(kind.name).first("deprecated")}
_NEVER_STREAMED = {
    f"{name}Event"
    for name in [
        "FastAgentResult",
        "ExecutorInput",
        "ExecutorResult",
        "MobileAgentInit",
        "MobileAgentFinalize",
        "PackageVisit",
    ]
}
_ANYWHERE = frozenset(_FOLLOWERS)
_BETWEEN_RUNS = frozenset({"", "Result"})


class Rules:
    def __init__(self) -> None:
        self._places = frozenset({""})
        self._is_stream = False
        self._is_retired = False  # the order of those releases is not known

    def forgive(self) -> None:
        self._places = _ANYWHERE

    def check(self, event: mobile.StreamEvent) -> Iterator[Breach]:
        if isinstance(event, mobile.StartEvent):  # a run that it cuts off is reported for every family alike
            self._places, self._is_stream, self._is_retired = frozenset({"Start"}), True, False
        elif isinstance(event, _ABORTS):
            if self._is_stream and self._places <= _BETWEEN_RUNS:
                yield breach("comes outside a run; expected StartEvent")
            self._places, self._is_retired = frozenset({""}), False
        elif self._is_retired or event.type in _RETIRED:
            self._is_retired = not isinstance(event, mobile.ResultEvent)
            self._places = _ANYWHERE if self._is_retired else frozenset({""})
        else:
            yield from self._step(event.type)

    def _step(self, tag: str) -> Iterator[Breach]:
        own = _places_of(tag)
        if tag in _NEVER_STREAMED:
            yield breach("is never streamed")
        elif not own:  # a new event, whose place is not known
            return
        elif not self._is_stream and tag in _NOT_IN_TRAJECTORIES:
            if self._places != _ANYWHERE:
                yield breach("belongs to a stream, but no StartEvent came first")
            self._places, self._is_stream = own, True
        elif reached := own & (allowed := _after(self._places, self._is_stream)):
            self._places = reached
        elif self._places <= _BETWEEN_RUNS and (first := own & _after(frozenset(), False)):
            self._places, self._is_stream = first, False  # a trajectory follows a stream
        else:
            yield breach(f"is out of order; expected {' or '.join(sorted(set(map(_tag, allowed))))}")
            # Either this event is astray or one before it is missing. Go on from both, to report it once.
            self._places |= own


@cache
def _places_of(tag: str) -> frozenset[str]:
    return frozenset(place for place in _FOLLOWERS if _tag(place) == tag)


@cache
def _after(places: frozenset[str], is_stream: bool) -> frozenset[str]:
    found: set[str] = set()
    unvisited = list(places) if is_stream else [*places, ""]  # a trajectory may stop anywhere
    while unvisited:
        new = set(_FOLLOWERS[unvisited.pop()].split()) - found
        found |= new
        unvisited += [place for place in new if not is_stream and _tag(place) in _NOT_IN_TRAJECTORIES]
    return frozenset(place for place in found if is_stream or _tag(place) not in _NOT_IN_TRAJECTORIES)


def _tag(place: str) -> str:
    return place.partition(":")[0] + "Event"
