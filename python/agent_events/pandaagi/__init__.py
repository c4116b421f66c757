"""The pandaagi events."""

from .generated import *
