"""The mobilerun events."""

from .generated import *
