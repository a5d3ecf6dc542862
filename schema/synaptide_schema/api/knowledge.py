"""Concepts, tools, and what a change bears on."""

from typing import Annotated, NotRequired

from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from synaptide_schema import limits
from synaptide_schema.api.fields import Limit, Name, Request, SourceName
from synaptide_schema.api.items import Marks
from synaptide_schema.api.learners import Learner


class Concept(TypedDict):
    id: str
    title: str | None
    text: str
    project: str | None
    members: list[str]
    related: list[str]


class Concepts(TypedDict):
    concepts: list[Concept]
    warnings: list[str]


class FindTools(Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"task": "refund a payment"}]})

    task: Name
    sources: Annotated[list[SourceName], Field(max_length=limits.LINKS)] | None = None
    limit: Limit = 3


class FoundTool(TypedDict):
    id: str
    source: str
    name: str
    description: str
    score: float


class FoundTools(TypedDict):
    tools: list[FoundTool]
    confident: bool


class Impact(Learner):
    model_config = ConfigDict(json_schema_extra={"examples": [{"source": "shop", "files": ["src/vat.py"]}]})

    source: SourceName
    files: Annotated[list[Name], Field(max_length=limits.BATCH_ITEMS)]
    """What a change touches: for a renamed file, both paths."""


class Subject(TypedDict):
    file: str
    symbol: str | None
    """None for the file as a whole."""


class TouchedFact(Marks):
    id: str
    kind: str
    text: str
    about: list[Subject]


class Companion(TypedDict):
    file: str
    of: str
    share: float
    """How much of the use of `of` was together with it."""


class Impacted(TypedDict):
    facts: list[TouchedFact]
    companions: list[Companion]
    left_out: NotRequired[int]
    """How many more facts it touches than one answer names."""
