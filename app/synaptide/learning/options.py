"""The settings under `[learning]`."""

from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict

from synaptide.learning.mechanisms import Mechanism, Switches, switched


class LearningSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    enabled: bool = True
    """False stops all learning. What was learned before is still read."""
    enable: list[Mechanism] = []
    """Mechanisms to switch on, beyond the default ones."""
    disable: list[Mechanism] = []
    """Mechanisms to switch off."""
    query_log: bool = False
    """Keep the text of the latest queries."""
    referee: Literal["gentle", "blunt", "off"] = "gentle"
    """How a brief says that the work has drifted from the lighthouse."""

    @cached_property
    def switches(self) -> Switches:
        return switched(self.enable, self.disable)
