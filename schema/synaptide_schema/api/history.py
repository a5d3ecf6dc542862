from typing import Annotated, NotRequired

from pydantic import ConfigDict, Field
from typing_extensions import TypedDict

from synaptide_schema import limits
from synaptide_schema.api.fields import Name, Request, Time
from synaptide_schema.ids import KEY_CHARS

COMMIT = "commit"
"""The kind of a commit among hits."""
Key = Annotated[str, Field(pattern=rf"^[0-9a-f]{{{KEY_CHARS}}}$")]


class ChangedPlace(Request):
    path: Name
    name: Annotated[str, Field(max_length=limits.COMMIT_CHARS)] = ""
    """A symbol's qualified name. Empty for the file."""
    lines: Annotated[str, Field(pattern=r"^[0-9a-f]{0,600}$")] = ""
    """Hashes of the lines that it wrote there, and then `ffffff` if no other line there can be its own."""


class SampledEdit(Request):
    path: Annotated[int, Field(ge=0, lt=2**32)]
    """The hash of the file's path."""
    reading: Annotated[int, Field(ge=0, le=2)]
    """0 for the code, 1 for the code with all plain names made alike, and 2 for the whole text."""
    added: Annotated[int, Field(ge=0, lt=2**32)]
    """How many short runs of tokens it added."""
    removed: Annotated[int, Field(ge=0, lt=2**32)]
    marks: Annotated[str, Field(pattern=rf"^(?:[0-9a-f]{{6}}){{1,{limits.SAMPLED_MARKS}}}$")]
    """The smallest hashes of those runs."""


class PastCommit(Request):
    key: Key
    """The start of its hash."""
    at: Time
    author: Annotated[str, Field(max_length=limits.COMMIT_CHARS)]
    message: Annotated[str, Field(max_length=2 * limits.COMMIT_CHARS)]
    changed: Annotated[list[ChangedPlace], Field(max_length=limits.LINKS)] = []
    rest_of_hash: Annotated[str, Field(pattern=r"^[0-9a-f]{0,52}$")] = ""
    """What follows the key in its full hash. A commit that is sent without it will be wanted again."""
    edits: Annotated[list[SampledEdit], Field(max_length=2 * limits.WIRED_REFS)] = []
    """What it did to each file, if it is a revert or the fix of a bug."""


class SentHistory(Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"keys": ["0123456789ab"]}]})

    keys: Annotated[list[Key], Field(max_length=limits.COMMITS)] = []
    """The commits that the code descends from."""
    is_whole: bool = False
    """Any other commit is dropped."""
    can_update: bool = False
    """The sender is also asked for commits that an earlier release traced, since it can say more of them."""
    commits: Annotated[list[PastCommit], Field(max_length=limits.COMMITS)] = []


class HistoryTaken(TypedDict):
    stored: int
    wanted: list[str]
    """Those of the `keys` that the brain lacks or, with `can_update`, has only as an earlier release traced them."""


class CommitInfo(TypedDict):
    id: str
    at: str
    author: str
    message: str
    is_revert: bool
    about: NotRequired[str]
    """The symbol or file for which it is told."""
    lines: NotRequired[list[int]]
    """Lines there that it wrote and that still stand. Short and repeated ones may be left out."""
    is_overtaken: NotRequired[bool]
    """It wrote lines there and none of them stands, so what it says may no longer hold."""
