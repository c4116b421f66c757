"""The pandaagi events."""

from typing import TYPE_CHECKING

from .documented import as_documented as as_documented
from .generated import *

if TYPE_CHECKING:
    from .adapter import adapt as adapt
else:

    def __getattr__(name):
        # On first use, so that validating imports no handlers.
        if name == "adapt":
            from .adapter import adapt

            return adapt
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
