from typing import Annotated, Literal, NotRequired, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator
from typing_extensions import TypedDict

from synaptide_schema import limits
from synaptide_schema.api.fields import Limit, Name, Ref, RefRequest, Request, SourceName, Time
from synaptide_schema.api.items import Marks
from synaptide_schema.api.learners import Learner, Namespace, Reader


def _writable(namespace: str) -> str:
    if namespace == "shared":
        raise ValueError("`shared` is written only by importing a bundle. Use personal, ephemeral or branch:<name>")
    return namespace


def _example(**fields: object) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [fields]})  # type: ignore[list-item]


Refs = Annotated[list[Ref], Field(min_length=1, max_length=limits.EVENT_REFS)]
Words = Annotated[str, Field(max_length=limits.QUERY_CHARS)]
CommitId = Annotated[str, Field(pattern="^[0-9a-f]{4,64}$")]


class Event(Request):
    refs: Refs
    """What was used together. A ref that names nothing is taken as a file's path."""
    at: Time | None = None
    cue: Words | None = None
    """The words that led to them, such as a prompt or a commit's subject."""
    episode: Name | None = None
    """Events of one episode, in order, are transitions."""
    namespace: Annotated[Namespace, AfterValidator(_writable)] = "personal"
    strength: Annotated[float, Field(gt=0, le=1)] = 1.0


class Observe(RefRequest, Learner):
    model_config = _example(events=[{"refs": ["src/retry.py", "tests/test_retry.py"], "cue": "fix the backoff"}])

    events: Annotated[list[Event], Field(max_length=limits.BATCH_ITEMS)]


class Observed(TypedDict):
    events: int
    """How many were learned from: none while learning is switched off."""
    sweeping: int
    """How many were passed over for having too many refs to say anything."""
    created: list[str]
    """The `file:` nodes that were made."""


class Activate(RefRequest, Reader):
    model_config = _example(seeds=["src/retry.py"], limit=5)

    seeds: Refs
    limit: Limit = 10
    depth: Annotated[int, Field(ge=1, le=limits.ACTIVATION_DEPTH)] = 2
    at: Time | None = None


class Activation(TypedDict):
    id: str
    label: str
    file: str
    activation: float
    path: list[str]
    """The ids from a seed to this result."""
    resolved: NotRequired[bool]
    """It is present, and false, if an edge of the path is a guess, such as one that is only matched by name."""


class Activated(TypedDict):
    results: list[Activation]
    unknown: list[str]


class Next(RefRequest, Reader):
    model_config = _example(ref="src/retry.py")

    ref: Ref
    limit: Limit = 10
    at: Time | None = None


class Successor(TypedDict):
    id: str
    label: str
    file: str
    probability: float


class Successors(TypedDict):
    results: list[Successor]


class Feedback(RefRequest):
    model_config = _example(context="9f2c41d07a6b", ref="remember:retries", useful=True)

    context: Name
    """The id of the brief."""
    ref: Ref
    """One of its hits."""
    useful: bool


class BeliefInfo(TypedDict):
    id: str
    label: str
    alpha: float
    beta: float
    mean: float
    weight: float
    """The mean, after fading and recent usefulness."""
    at: str | None
    """When it was last rated."""


class SynapseFilter(RefRequest, Learner):
    ref: Ref | None = None
    """Only this item's. Without it, the strongest of all, or of `source`."""
    namespace: Namespace | None = None
    """Default: all that are yours, and `shared`."""
    limit: Limit = 20
    at: Time | None = None


class End(TypedDict):
    id: str
    label: str
    file: str


class SynapseInfo(TypedDict):
    ends: list[End]
    namespace: str
    strength: float
    """The sum of `weight`, `tag` and `trace`, to two decimals. The list is in its order."""
    weight: float
    tag: float
    trace: float
    count: int
    at: str
    why: str


class SynapseList(TypedDict):
    synapses: list[SynapseInfo]
    beliefs: list[BeliefInfo]
    total: int


class InProject(Learner):
    source: SourceName | None = None
    """The project. Default: the whole brain."""


class NamespaceRequest(InProject):
    model_config = _example(namespace="branch:fix-login")

    namespace: Namespace


class NamespaceInfo(TypedDict):
    namespace: str
    synapses: int
    transitions: int
    uses: int
    beliefs: int


class NamespaceFilter(InProject):
    branches_only: bool = False


class NamespaceList(TypedDict):
    namespaces: list[NamespaceInfo]


class Pin(InProject):
    model_config = _example(goal="Ship offline mode by March")

    ref: Ref | None = None
    """An item that states the goal."""
    goal: Name | None = None
    """Or the goal in words, which only you are told."""

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if (self.ref is None) == (self.goal is None) or (self.goal and self.goal.isspace()):
            raise ValueError("give either `ref` or `goal`")
        return self


class Lighthouse(TypedDict):
    lighthouse: BeliefInfo | None
    goal: NotRequired[str]
    """The pinned goal in full. The `label` of the lighthouse may be cut short."""
    notice: NotRequired[str]
    """Why briefs do not say when the work drifts from the goal. It is absent when they do."""


class RerankerInfo(TypedDict):
    state: Literal["off", "not installed", "too few events", "lost", "won"]
    events: int
    fixed: float | None
    """Mean reciprocal rank on later events than it was trained on: of the fixed ranking, then its own."""
    learned: float | None


class Consolidate(Learner):
    model_config = _example()


class Consolidated(TypedDict):
    replayed: int
    pruned: int
    reranker: RerankerInfo


class PastCommit(Request):
    key: Annotated[str, Field(min_length=1, max_length=64)]
    """A commit is learned once, by this key."""
    refs: Refs
    at: Time
    cue: Words = ""
    commit: Annotated[str, Field(max_length=64)] = ""
    """Its hash, by which erasing the commit reaches the cue."""


class LearnHistory(Learner):
    model_config = _example(commits=[{"key": "4f1c", "refs": ["a.py", "b.py"], "at": "2026-03-05", "cue": "Fix it"}])

    commits: Annotated[list[PastCommit], Field(max_length=limits.BATCH_ITEMS)]
    """Oldest first."""
    head: CommitId | None = None
    """The commit up to which the history is then learned."""
    renames: Annotated[dict[Ref, Ref], Field(max_length=limits.BATCH_ITEMS)] = {}
    """Present paths by earlier ones."""
    deleted: Annotated[list[Ref], Field(max_length=limits.BATCH_ITEMS)] = []
    """The paths that have gone since the last head."""
    added: Annotated[list[Ref], Field(max_length=limits.BATCH_ITEMS)] = []
    """The paths that have come since then. What hung on one that had gone returns with it."""


class HistoryState(TypedDict):
    heads: list[str]
    """Commits whose history is learned. The last was sent last."""


class HistoryLearned(TypedDict):
    learned: int
    known: int
    sweeping: int


UNCOMMITTED = "0" * 40
"""Stands for the commit of a line that is not committed yet."""


class ImportBundle(Request):
    model_config = _example(text='{"format": "synaptide.bundle", "version": 1}')

    text: str
    """The bundle's file."""
    absent: Annotated[list[Ref], Field(max_length=limits.BATCH_ITEMS)] = []
    """The linked paths that the repository does not have. Facts about them are stale."""
    commits: Annotated[
        dict[Name, Annotated[str, Field(pattern="^[0-9a-f]{40,64}$")]], Field(max_length=limits.BATCH_ITEMS)
    ] = {}
    """For the key of each fact whose line has no evidence, the commit that last changed that line."""


class Imported(TypedDict):
    facts: int
    """How many were new or changed; likewise for the others."""
    synapses: int
    transitions: int
    warnings: list[str]


class MarkedFact(Marks):
    id: str
    text: str


class Published(TypedDict):
    text: str
    marked: list[MarkedFact]
    """The published facts that hold and are stale, changed or nearby. Teammates get them with the same marks."""
    facts: int
    synapses: int
    transitions: int


class LoggedQuery(TypedDict):
    query: str
    at: str
    hits: list[str]


class QueryLog(TypedDict):
    enabled: bool
    queries: list[LoggedQuery]
