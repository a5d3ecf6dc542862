"""An optional agent that tends the memory, through the public API alone. These names are for a module of your own."""

from synaptide.workflows.registry import condition, step, tool
from synaptide.workflows.run import Run

__all__ = ["Run", "condition", "step", "tool"]
