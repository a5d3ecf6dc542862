from typing import Annotated, Any, NotRequired

from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from synaptide_schema import limits
from synaptide_schema.api.fields import Request


class Recall(Request):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "query": "MATCH (a:Node)-[:CALLS]->(b:Node {label: $label}) RETURN a.label, a.file",
                    "parameters": {"label": "parse()"},
                }
            ]
        }
    )

    query: Annotated[str, Field(min_length=1, max_length=limits.QUERY_CHARS)]
    """One Cypher statement."""
    parameters: dict[str, Any] | None = None
    limit: Annotated[int, Field(ge=1, le=limits.CYPHER_ROWS)] = 1000
    write: bool = False
    """Allow the statement to change the graph."""


class Recalled(TypedDict):
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool
    notice: NotRequired[str]
    """Why the rows may not be of the code as the asker has it."""


class Example(TypedDict):
    title: str
    query: str
    parameters: dict[str, Any]


class RelationshipType(TypedDict):
    joins: list[list[str]]
    properties: dict[str, str]


class GraphSchema(TypedDict):
    dialect: str
    labels: dict[str, dict[str, str]]
    types: dict[str, RelationshipType]
    examples: list[Example]
