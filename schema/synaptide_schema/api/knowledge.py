"""These are the requests and replies for concepts and for finding tools."""

from typing import Annotated

from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from synaptide_schema import limits
from synaptide_schema.api.fields import Limit, Name, Request, SourceName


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
