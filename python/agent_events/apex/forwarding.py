"""What a parent bus receives of its child's events."""

from ..runtime.events import Event, UnknownEvent
from .generated import FAMILY

_OWN_IDS = ("subagentId", "sessionId")
# A spawn or a completion already names its own agent, so there the child is the parent.
_PARENT_IDS = ("parentSubagentId", "parentSessionId")


def forward(event: Event, child_id: str) -> Event | None:
    """Fills the ids that are missing or empty, so the innermost wins. An event with none is not sent."""
    if not (keys := _id_keys(event)):
        return None
    value = event.to_dict()
    value |= {key: child_id for key in keys if not value.get(key)}
    return FAMILY.build(value, event, True).within(event.envelope)


def _id_keys(event: Event) -> tuple[str, ...]:
    if isinstance(event, UnknownEvent):
        return _OWN_IDS
    declared = FAMILY.bundle.definition(FAMILY.bundle.kinds_of(event.type)[0].name).declared
    return next((keys for keys in (_PARENT_IDS, _OWN_IDS) if keys[0] in declared), ())
