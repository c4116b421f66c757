"""The events of AG-UI 1.0, and the export of any family's events to that protocol."""

from typing import TYPE_CHECKING

from .generated import *

if TYPE_CHECKING:
    from ..runs.ag_ui import aconvert as aconvert
    from ..runs.ag_ui import as_sse as as_sse
    from ..runs.ag_ui import convert as convert
else:

    def __getattr__(name):
        # On first use, so that importing the family does not pay for the export.
        if name in ("aconvert", "as_sse", "convert"):
            from ..runs import ag_ui as export

            return getattr(export, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
