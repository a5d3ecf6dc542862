from typing import Annotated

from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from synaptide_schema import limits
from synaptide_schema.api.fields import Limit, Name, Ref, RefRequest, Request, Time


class Activate(RefRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"seeds": ["app/synaptide/brain.py"], "limit": 5}]})

    seeds: Annotated[list[Ref], Field(min_length=1, max_length=limits.LINKS)]
    limit: Limit = 10
    depth: Annotated[int, Field(ge=1, le=6)] = 2
    at: Time | None = None


class Activation(TypedDict):
    id: str
    label: str
    file: str
    activation: float
    path: list[str]


class Activated(TypedDict):
    results: list[Activation]
    unknown: list[str]


class Event(Request):
    refs: Annotated[list[Ref], Field(min_length=1, max_length=limits.LINKS)]
    at: Time | None = None
    cue: Name | None = None
    episode: Name | None = None
    namespace: Name = "personal"
    strength: Annotated[float, Field(gt=0, le=1)] = 1.0


class Observe(RefRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"events": [{"refs": ["src/a.py", "src/b.py"]}]}]})

    events: Annotated[list[Event], Field(max_length=limits.BATCH_ITEMS)]


class Observed(TypedDict):
    created: list[str]
    """The `file:` nodes that were made."""
