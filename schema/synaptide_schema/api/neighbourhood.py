from typing import Annotated, NotRequired

from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from synaptide_schema import limits
from synaptide_schema.api.fields import Ref, RefRequest
from synaptide_schema.api.learners import Learner


class Surround(RefRequest, Learner):
    model_config = ConfigDict(json_schema_extra={"examples": [{"seeds": ["src/retry.py"], "limit": 20}]})

    seeds: Annotated[list[Ref], Field(max_length=limits.HITS)] = []
    """Whose neighbours to find. With neither these nor `known`: the best-connected items of `source`, or of all."""
    known: Annotated[list[Ref], Field(max_length=limits.HITS)] = []
    """The ids that you already have. They are given back with their edges, and take no place among the neighbours."""
    limit: Annotated[int, Field(ge=0, le=limits.HITS)] = 30
    """The most neighbours to add."""


class Member(TypedDict):
    id: str
    label: str
    name: str
    """The label, which for a method begins with its class."""
    kind: str
    file: str
    project: str | None
    degree: int
    """How many neighbours it has in all."""


class Tie(TypedDict):
    start: str
    end: str
    relation: str
    resolved: NotRequired[bool]
    """It is present, and false, if the edge is a guess, such as one that is only matched by name."""


class Neighbourhood(TypedDict):
    nodes: list[Member]
    edges: list[Tie]
    """Every edge, link, supersession and synapse between two of the nodes."""
    more: int
    """How many of the seeds' neighbours were left out."""
