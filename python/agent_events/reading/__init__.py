"""Events from files, streams and live objects, in any layout."""

from .parsing import parse
from .readers import aread, read

__all__ = ["aread", "parse", "read"]
