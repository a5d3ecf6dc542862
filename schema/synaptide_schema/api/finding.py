from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from synaptide_schema import limits
from synaptide_schema.api.fields import EndTime, Limit, Name, Request, Time


class Filters(Request):
    query: Annotated[str, Field(min_length=1, max_length=limits.QUERY_CHARS)]
    """Plain text: no character is syntax."""
    sources: Annotated[list[Name], Field(max_length=limits.LINKS)] | None = None
    """Keep these sources' nodes and their projects' facts. `remember` names the facts of no project."""
    kinds: Annotated[list[Name], Field(max_length=limits.LINKS)] | None = None
    since: Time | None = None
    until: EndTime | None = None
    as_of: EndTime | None = None
    """Find the facts that held at this time."""
    at: Time | None = None
    """Stands in for the clock."""


class Search(Filters):
    model_config = ConfigDict(json_schema_extra={"examples": [{"query": "how are renames matched?", "limit": 5}]})

    limit: Limit = 10
    group_by: Literal["file"] | None = None


class Hit(TypedDict):
    id: str
    source: str
    gid: str
    kind: str
    label: str
    text: str
    file: str
    line: int | None
    score: float
    recalled: bool
    stale: bool
    why: dict[str, Any]


class Found(TypedDict):
    hits: list[Hit]
    confident: bool
