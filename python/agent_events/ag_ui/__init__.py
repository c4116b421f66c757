"""Any family's events as AG-UI 1.x events, for an existing front end."""

from ..runs.ag_ui import aconvert, as_sse, convert

__all__ = ["aconvert", "as_sse", "convert"]
