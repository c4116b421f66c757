"""What a family may know beyond its schemas."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Hooks(NamedTuple):
    """A family's `hooks.py` sets `HOOKS` to one of these. Every hook is optional."""

    # An SDK's live object as a dict in one of the family's layouts. Anything else is returned as it is.
    from_object: Callable[[Any], object] = lambda source: source
    # A dict in a native layout as a new, canonical one. Any other dict is returned as it is.
    to_canonical: Callable[[dict[str, Any]], dict[str, Any]] = lambda value: value
    # Makes one stream's function from an event to its activities.
    mapper: Callable[[], Any] | None = None
    # Makes one stream's order rules.
    order: Callable[[], Any] | None = None
    # What a parent bus gets of a child's event, given the child's id. None keeps it on the child.
    forward: Callable[[Any, str], Any] | None = None
