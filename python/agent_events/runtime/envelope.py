"""What is known of an event from outside it."""

from datetime import datetime
from typing import Any, NamedTuple


class Envelope(NamedTuple):
    """When an event happened, and in which run. `attributes` has the rest of a CloudEvent but its `data`."""

    time: datetime | None = None
    run: str | None = None
    attributes: dict[str, Any] | None = None
