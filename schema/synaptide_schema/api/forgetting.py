from typing import Annotated, Self

from pydantic import ConfigDict, Field, model_validator
from typing_extensions import TypedDict

from synaptide_schema.api.facts import Similar
from synaptide_schema.api.fields import EndingRequest, Limit, Name, Ref, RefRequest, Request, SourceName


class EdgeRef(Request):
    start: Annotated[Ref, Field(alias="from")]
    relation: Name
    end: Annotated[Ref, Field(alias="to")]


class Restore(RefRequest):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"ref": "remember:port"}, {"edge": {"from": "api:main", "relation": "calls", "to": "api:old"}}]
        }
    )

    ref: Ref | None = None
    edge: EdgeRef | None = None

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if (self.ref is None) == (self.edge is None):
            raise ValueError("give either `ref` or `edge`")
        return self


class Forget(Restore, EndingRequest):
    permanent: bool = False
    """Remove its text from every file of the data folder. No `restore` brings that back."""


class Forgotten(TypedDict):
    id: str
    permanent: bool
    revived: list[Similar]
    """The earlier versions that hold again. `retire` ends a fact without that."""


class EraseText(Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "Zx91Cv82Bn7m", "dry_run": True}]})

    text: Name
    """The string to erase. Letter case and punctuation do not count."""
    dry_run: bool = False
    """Only say what holds it."""


class Holder(TypedDict):
    id: str
    kind: str
    file: str
    goes_whole: bool
    """The string is in its id or its path, so all of it is erased. Otherwise only the string is cut out."""


class TextErased(TypedDict):
    id: str
    """What to pass to `restore`, so that the string may be stored again."""
    dry_run: bool
    holders: list[Holder]
    cues: int
    """How many cues have its words."""


class KeyOfRuns(TypedDict):
    key: str


class Restored(TypedDict):
    id: str
    present: bool
    """False when it is only allowed again: the next sync, or remembering it anew, brings it back."""


class Page(Request):
    limit: Limit = 100
    offset: Annotated[int, Field(ge=0)] = 0
    within: SourceName | None = None
    """Only what was this project's, or of no project."""


class ForgottenInfo(TypedDict):
    id: str
    """What to pass to `restore` as `ref`. Of something permanently forgotten, a hash."""
    at: str
    permanent: bool
    kind: str | None
    label: str | None


class ForgottenPage(TypedDict):
    forgotten: list[ForgottenInfo]
    total: int
