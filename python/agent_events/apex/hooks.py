"""What this family knows beyond its schemas."""

from ..runtime.hooks import Hooks
from .activities import Mapper
from .forwarding import forward
from .native import to_canonical
from .order import Rules

HOOKS = Hooks(to_canonical=to_canonical, mapper=Mapper, order=Rules, forward=forward)
