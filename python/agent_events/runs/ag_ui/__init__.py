"""Any family's events as AG-UI 1.x events, for an existing front end."""

from .stream import aconvert, convert
from .wire import as_sse

__all__ = ["aconvert", "as_sse", "convert"]
