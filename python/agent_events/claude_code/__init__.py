"""The claude_code events. `agent-events codegen` writes this file only once."""

from .generated import *
