"""The field types that requests share."""

from functools import partial
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from synaptide_schema import limits
from synaptide_schema.ids import SOURCE_PATTERN
from synaptide_schema.times import parse_time

_NOTHING = frozenset(["", "null", "none", "nil", "undefined", "n/a", "<none>", "(none)", "<null>"])


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)


def _seconds(value: object, end_of_day: bool = False) -> float:
    if not isinstance(value, str):
        raise ValueError("a time is ISO 8601 text such as 2026-03-05T14:30:00Z")
    return parse_time(value, end_of_day=end_of_day)


_AS_TEXT = WithJsonSchema({"type": "string", "description": "ISO 8601", "examples": ["2026-03-05T14:30:00Z"]})

Time = Annotated[float, BeforeValidator(_seconds), _AS_TEXT]
EndTime = Annotated[float, BeforeValidator(partial(_seconds, end_of_day=True)), _AS_TEXT]
Name = Annotated[str, Field(min_length=1, max_length=limits.NAME_CHARS)]
Ref = Annotated[str, Field(min_length=1, max_length=2 * limits.NAME_CHARS)]
SourceName = Annotated[str, Field(pattern=f"^{SOURCE_PATTERN}$")]
Limit = Annotated[int, Field(ge=1, le=limits.HITS)]


class RefRequest(Request):
    source: SourceName | None = None
    """The source in which refs are looked up first."""


class EndingRequest(RefRequest):
    """A request that may end a fact."""

    spares_rules: bool = False
    """Refuse if it would end a rule. MCP sets this, since only the user may end one."""


def is_placeholder(value: object) -> bool:
    """Whether this is how a language model or a spreadsheet writes "nothing" for a field that it could leave out."""
    return value is None or (isinstance(value, str) and value.strip().casefold() in _NOTHING)
