"""What this family knows beyond its schemas."""

from ..runtime.hooks import Hooks
from .activities import Mapper
from .native import from_object
from .order import Rules

HOOKS = Hooks(from_object=from_object, mapper=Mapper, order=Rules)
