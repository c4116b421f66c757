"""Hypothesis strategies, and a check of your own family. Install the `testing` extra."""

try:
    import hypothesis_jsonschema as _  # noqa: F401
except ImportError as error:
    raise ImportError("agent_events.testing needs this package's `testing` extra") from error

from .checks import check_family
from .strategies import event_dicts, events, invalid_dicts, mutations

__all__ = ["check_family", "event_dicts", "events", "invalid_dicts", "mutations"]
