"""Bytes in, the JSON texts of events out. No I/O, and no opinion on what a text says."""

from .framer import Framer
from .frames import Batch, Broken

__all__ = ["Batch", "Broken", "Framer"]
