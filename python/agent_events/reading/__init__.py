"""Events from files, streams and live objects, in any layout."""

from .readers import aread, read

__all__ = ["aread", "read"]
