from typing import Annotated, Literal, NotRequired

from pydantic import AfterValidator, ConfigDict, Field
from typing_extensions import TypedDict

from synaptide_schema import limits
from synaptide_schema.api.fields import EndTime, Limit, Name, Ref, RefRequest, Request, SourceName, Time
from synaptide_schema.api.history import CommitInfo
from synaptide_schema.api.items import ItemInfo, Marks
from synaptide_schema.api.learners import Reader

Mode = Literal["fused", "keyword", "semantic"]
Profile = Literal["agentic", "chat", "lightweight"]


def _not_blank(query: str) -> str:
    if query.isspace():
        raise ValueError("the query is blank")
    return query


class Question(Reader):
    """What a search and a brief have in common."""

    query: Annotated[str, Field(min_length=1, max_length=limits.QUERY_CHARS), AfterValidator(_not_blank)]
    """Plain text. No character is syntax."""
    sources: Annotated[list[SourceName], Field(max_length=limits.LINKS)] | None = None
    """Only these sources' nodes and their projects' facts. `remember` names the facts of no project."""
    kinds: Annotated[list[Name], Field(max_length=limits.LINKS)] | None = None
    """Commits are hits only where this names `commit`."""
    since: Time | None = None
    until: EndTime | None = None
    as_of: EndTime | None = None
    """The facts that held then, in place of those that hold now."""
    at: Time | None = None
    """Stands in for the clock."""
    mode: Mode = "fused"
    stages: dict[str, bool] = {}
    """Switches stages of the ranking on or off, by name."""


class Search(Question):
    model_config = ConfigDict(json_schema_extra={"examples": [{"query": "how are redirects followed?"}]})

    limit: Limit = 10
    group_by: Literal["file"] | None = None
    snippets: bool = True
    """False leaves them out, and saves the time to choose them."""


class Context(Question):
    model_config = ConfigDict(json_schema_extra={"examples": [{"query": "why do we retry?", "budget": 1200}]})

    budget: Annotated[int, Field(ge=1, le=limits.BRIEF_CHARS)] = 2400
    """The most characters that the brief may have."""
    profile: Profile = "agentic"
    episode: Name | None = None
    """The working memory that the brief carries."""


class Why(TypedDict):
    points: dict[str, float]
    """What each stage added. The score is their sum."""
    path: list[str]
    """The ids along which spreading reached the hit, ending with its own. Empty if none did."""
    resolved: NotRequired[bool]
    """It is present, and false, if an edge of the path is a guess, such as one that is only matched by name."""


class Snippet(TypedDict):
    line: int
    """The number of its first line."""
    text: str


class Hit(ItemInfo, Marks):
    score: float
    learned: float
    """The share of its points that came from use and feedback."""
    recalled: bool
    """Only the graph found it."""
    why: Why
    at: NotRequired[str]
    author: NotRequired[str]
    about: NotRequired[list[str]]
    """Where a fact's code is now: the first few of its links, as `file:line`, a file or an id."""
    snippet: NotRequired[Snippet]
    duplicates: NotRequired[list[str]]
    """The ids of lower hits that say the same, which are left out."""


class Found(TypedDict):
    hits: list[Hit]
    confident: bool
    chance: float
    """The estimated chance, from 0 to 1, that the first file among the hits is one that the query is about.

    It is 0 if no hit has a file.
    """
    notice: str | None
    """Why the search was not at its best, such as a missing model or a filter that names nothing."""


class Brief(Found):
    id: str
    text: str
    referee: str | None
    """Says so when the question has drifted from the lighthouse."""
    commits: NotRequired[list[CommitInfo]]
    """Those that it tells of. They are not among its hits."""
    tasks: NotRequired[list[str]]
    """The ids of the journal's tasks that it tells of."""


class FileText(Request):
    path: Name
    """As the source's nodes spell it."""
    text: Annotated[str, Field(max_length=limits.SOURCE_FILE_BYTES)]
    modified: Time | None = None


class SourceText(Request):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"files": [{"path": "src/retry.py", "text": "def retry():\n    pass\n"}]}]}
    )

    files: Annotated[list[FileText], Field(max_length=limits.BATCH_ITEMS)]


class TextStored(TypedDict):
    symbols: int
    """How many symbols' lines were found."""
    changed: list[str]
    """The facts that this marked as changed."""


class Confirm(RefRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"ref": "remember:retries"}]})

    ref: Ref
    despite: Annotated[list[Ref], Field(max_length=limits.LINKS)] = []
    """Facts that are said to conflict with it, and hold as well. They are no longer told as its `conflicts`."""
    seen: Name | None = None
    """The fact's `state` as the caller saw it. If it has another now, nothing is confirmed.

    Default: the state in which `difference`, or the review at an agent's stop, last showed it to this caller.
    """
    undo: bool = False
    """Take the last confirmation back, so that the fact has the marks again that it would have had."""


class Confirmed(TypedDict):
    id: str
    was_changed: bool
    """Whether it bore any mark."""
    has_ended: NotRequired[bool]
    """It is superseded, retired or expired, and confirming does not change that."""
    unlinked: NotRequired[list[str]]
    """What it was about that has gone. It is no longer about that."""
