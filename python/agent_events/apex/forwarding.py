"""What a parent bus receives of its child's events."""

from ..runtime.events import Event, UnknownEvent, family_of

_OWN_IDS = ("subagentId", "sessionId")
_PARENT_IDS = ("parentSubagentId", "parentSessionId")
# The keys that take the child's id. An event with none is not forwarded.
_KEYS = {
    "workflow-phase-start": (),
    "workflow-phase-complete": (),
    "app-analysis-progress": (),
    "subagent-spawn": _PARENT_IDS,
    "subagent-complete": _PARENT_IDS,
}


def forward(event: Event, child_id: str) -> Event | None:
    if not (keys := _KEYS.get(event.type, _OWN_IDS)):
        return None
    value = event.to_dict()
    value |= {key: child_id for key in keys if not value.get(key)}
    if isinstance(event, UnknownEvent):
        return UnknownEvent.keep(value, family_of(event))
    return type(event).model_validate(value)
