"""Bytes in, the JSON text of one event at a time out. No I/O, and no opinion on what the text says."""

from .framer import Framer
from .frames import Broken, Frame

__all__ = ["Broken", "Frame", "Framer"]
