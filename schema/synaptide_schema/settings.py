"""The settings that a brain's features read. The service adds its own, and loads them all."""

from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from synaptide_schema.mechanisms import Mechanism, Switches, switched

NO_MODEL = "none"
DEFAULT_MODEL = "all-MiniLM-L6-v2"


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


class BrainSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    roots: list[Path] = []
    """The folders under which the service may read files. Default: the working folder."""
    backups_kept: int = Field(default=5, ge=0)
    """How many daily backups the service keeps in its data folder."""
    model: str = DEFAULT_MODEL
    """What makes the vectors. Any other sentence-transformers model or folder needs the `models` extra. Or `none`."""
    cross_encoder: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    """The model of the `cross_encoder` stage."""
    body_model: str = "ibm-granite/granite-embedding-small-english-r2"
    """The model of the `bodies` stage."""
    summarizer_url: str | None = None
    """An OpenAI-compatible endpoint that writes the concepts' text, such as http://127.0.0.1:11434/v1."""
    summarizer_model: str = "llama3.2"
    """The model to ask there."""
    summarizer_key: str | None = None
    """Its API key, if it needs one."""
    stages: dict[str, bool] = {}
    """Switches stages of the ranking on or off, by name."""
    learning: LearningSettings = LearningSettings()
    """What is learned from use, and how."""
