"""The apex events."""

from .generated import *
