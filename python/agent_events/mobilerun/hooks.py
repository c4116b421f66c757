"""What this family knows beyond its schemas."""

from ..runtime.hooks import Hooks
from .activities import Mapper
from .native import from_object, to_canonical
from .order import Rules

HOOKS = Hooks(from_object=from_object, to_canonical=to_canonical, mapper=Mapper, order=Rules)
