from typing import Annotated, Any, Literal, NotRequired, Self

from pydantic import ConfigDict, Field, model_validator
from typing_extensions import TypedDict

from synaptide_schema import limits
from synaptide_schema.api.fields import EndingRequest, EndTime, Limit, Name, Ref, RefRequest, Request, SourceName, Time
from synaptide_schema.api.items import ItemInfo, Marks
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.rules import RuleInfo, RuleSpec, RuleTrial

FactKind = Literal[
    "decision", "fact", "preference", "bugfix", "benchmark", "command", "session", "adr", "research", "note"
]


class SearchLink(Request):
    search: Name
    """Link to the best full-text match of these words."""


Links = Annotated[list[Ref | SearchLink], Field(max_length=limits.LINKS)]


class Remember(EndingRequest):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"text": "Retries must be idempotent.", "kind": "decision", "links": [{"search": "retry"}]}]
        }
    )

    text: Annotated[str, Field(min_length=1, max_length=limits.TEXT_CHARS)]
    title: Name | None = None
    kind: FactKind = "fact"
    key: Name | None = None
    """The id is `remember:<key>`. Default: a hash of the whole content."""
    author: Name | None = None
    episode: Name | None = None
    topic: Name | None = None
    """Facts of one project with the same topic supersede one another in order of `at`."""
    project: SourceName | None = None
    """The source that it belongs to. Default: it holds everywhere."""
    at: Time | None = None
    expires_at: Time | None = None
    links: Links = []
    finds_links: bool = True
    """Without `links`, link it to the symbols and files that its text names."""
    supersedes: Annotated[list[Ref], Field(max_length=limits.LINKS)] = []
    rule: RuleSpec | None = None
    """What of it can be checked. It binds while the fact holds."""
    seen: Annotated[list[Name], Field(max_length=limits.LINKS)] = []
    """The `state` of each fact that it supersedes. If one has been rewritten or ended since, nothing is stored."""
    replace: bool = False
    """Allow other content under a key that is in use."""

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.text.isspace():
            raise ValueError("`text` is blank")
        if self.at is not None and self.expires_at is not None and self.expires_at <= self.at:
            raise ValueError("`expires_at` must be after `at`")
        return self


class RememberBatch(RefRequest):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"facts": [{"text": "CI runs on Linux."}, {"text": "We deploy on Tuesdays."}]}]}
    )

    facts: Annotated[list[Remember], Field(max_length=limits.BATCH_ITEMS)]


class Relink(RefRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"ref": "remember:retries", "links": ["src/retry.py"]}]})

    ref: Ref
    links: Links = []
    """All that the fact is about from now on."""
    seen: Name | None = None
    """The fact's `state` as the caller saw it. If it has another now, nothing is changed."""
    undo: bool = False
    """Give the fact back the links and the evidence that it had before it was last re-linked."""

    @model_validator(mode="after")
    def _says_what_to_do(self) -> Self:
        if self.undo and self.links:
            raise ValueError("`undo` brings back the earlier links, so give no `links` with it")
        if not self.undo and "links" not in self.model_fields_set:
            raise ValueError("`links` is missing")
        return self


class Retire(EndingRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"ref": "remember:retries"}]})

    ref: Ref
    undo: bool = False
    """Let a retired fact hold again, with the expiry that it had."""
    author: Name | None = None
    """Who has decided that it no longer holds. It is kept among the fact's properties."""
    seen: Name | None = None
    """The fact's `state` as the caller saw it. If it has another now, nothing is changed."""


class Retired(TypedDict):
    id: str
    holds: bool
    later_version: NotRequired[str]
    """The fact that had superseded this one, if it holds. It was not retired."""


class Stored(TypedDict):
    id: str
    created: bool
    masked: list[str]
    """The kinds of secret that were masked before it was stored."""
    warnings: list[str]
    """What the caller may not have meant, such as a project that nobody knows or an expiry that was left behind."""


class Similar(TypedDict):
    id: str
    text: str


class Watched(TypedDict):
    """Some lines of a fact's evidence."""

    id: str
    """The symbol or file that they are in."""
    name: str
    file: str
    start: int
    end: int
    code: str
    """The first of them."""


class Remembered(Stored):
    links: list[str]
    watched: list[Watched]
    """The lines that the fact now rests on. If they change, it is marked `changed`."""
    rule: NotRequired[RuleTrial]
    similar: list[Similar]


class RememberedBatch(TypedDict):
    facts: list[Stored]


class FactFilter(Learner):
    kind: Literal[FactKind, "concept"] | None = None
    project: SourceName | None = None
    """`remember` names the facts of no project."""
    within: SourceName | None = None
    """Only this project's facts, and those of no project."""
    topic: Name | None = None
    author: Name | None = None
    episode: Name | None = None
    words: Name | None = None
    """Only facts that have all of these in their title, text, topic or key, or in what they are about."""
    about: Ref | None = None
    """Only facts linked to this; for a file, to anything in it."""
    source: SourceName | None = None
    since: Time | None = None
    until: EndTime | None = None
    as_of: EndTime | None = None
    history: bool = False
    """Also list facts that have ended or have not begun."""
    stale: bool | None = None
    changed: bool | None = None
    nearby: bool | None = None
    rules: bool = False
    """Only those that carry a rule."""
    conflicts: bool = False
    """Also give each fact's `conflicts`, which takes longer."""
    marked: bool = False
    """Only those that need a look: stale, changed, or from another branch that is not merged."""
    limit: Limit = 50
    cursor: Name | None = None
    """The `next` of the page before."""


class FactInfo(Marks):
    id: str
    key: str
    kind: str
    title: str | None
    text: str
    author: str | None
    episode: str | None
    topic: str | None
    project: str | None
    at: str
    valid_until: str | None
    expires_at: str | None
    holds: bool
    """False for one that has ended or has not begun."""
    state: str
    """Pass it as `seen` to settle the fact only if it and its code are still as they are now."""
    rule: NotRequired[RuleInfo]
    links: list[str]
    missing: list[str]
    """What it was about that has gone."""
    missing_names: NotRequired[dict[str, str]]
    """The last names of those, by id, where they are known."""
    supersedes: list[str]
    superseded_by: list[str]


class FactPage(TypedDict):
    facts: list[FactInfo]
    total: int
    next: str | None


class Show(RefRequest):
    limit: Annotated[int, Field(ge=0, le=10 * limits.HITS)] = 200
    """The most edges."""


class NodeEdge(TypedDict):
    relation: str
    direction: Literal["out", "in"]
    id: str
    label: str
    kind: str
    resolved: NotRequired[bool]
    """It is present, and false, if the edge is a guess, such as one that is only matched by name."""


class NodeInfo(ItemInfo):
    properties: dict[str, Any]
    edges: list[NodeEdge]
    truncated: bool
    at: NotRequired[str]
    valid_until: NotRequired[str | None]
    holds: NotRequired[bool]
    stale: NotRequired[bool]
    changed: NotRequired[bool]
    nearby: NotRequired[bool]
    state: NotRequired[str]
    watched: NotRequired[list[Watched]]
    rule: NotRequired[RuleInfo]
    branch: NotRequired[str]
    missing: NotRequired[list[str]]
    missing_names: NotRequired[dict[str, str]]


class Merged(Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"branches": ["fix-vat"]}]})

    branches: Annotated[list[Name], Field(max_length=limits.BATCH_ITEMS)] = []
    """From now on their facts hold on every branch."""


class Unmerged(TypedDict):
    branches: list[str]
    """Those on which facts were written that are still marked elsewhere."""
