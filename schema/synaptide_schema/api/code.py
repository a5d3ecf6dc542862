"""Live sources, and questions about code."""

from typing import Annotated, NotRequired

from pydantic import AfterValidator, Base64Bytes, ConfigDict, Field
from typing_extensions import TypedDict

from synaptide_schema import limits
from synaptide_schema.api.facts import Watched
from synaptide_schema.api.fields import Limit, Name, Ref, RefRequest, Request, SourceName, Time
from synaptide_schema.api.history import CommitInfo
from synaptide_schema.api.items import Marks
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.rules import Broken, Undone
from synaptide_schema.api.sources import Synced


def _plain_path(path: str) -> str:
    if {"", ".", ".."} & set(path.split("/")):
        raise ValueError("a path is written from the top of the checkout, with slashes, such as src/app.py")
    return path


FilePath = Annotated[Name, AfterValidator(_plain_path)]
Version = Annotated[str, Field(pattern=r"^(\+?[0-9a-f]{40}|![\w -]{1,40})$")]
Budget = Annotated[int, Field(ge=200, le=limits.BRIEF_CHARS)]


def _small(content: bytes) -> bytes:
    if len(content) > limits.SOURCE_FILE_BYTES:
        raise ValueError(f"a file is read up to {limits.SOURCE_FILE_BYTES // 2**20} MiB")
    return content


class Follow(Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"folder": ".", "dry_run": True}]})

    folder: Name
    """The top of a checkout, under a root of the service. For a worktree, the main checkout is followed."""
    dry_run: bool = False
    early: bool = False
    """For a large new source, reply once the product's symbols are read. Edges, tests and documents follow unasked."""


class SentCheckout(Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"manifest": {"uv.lock": "!lock file"}}]})

    manifest: Annotated[dict[FilePath, Version], Field(max_length=limits.LIVE_FILES)]
    """Every file, with git's id of its content, or with `!` and why it is known by name only."""
    contents: dict[FilePath, Annotated[Base64Bytes, AfterValidator(_small)]] = {}
    """Some of the files that the last reply wanted, in base64."""


class SentCommit(SentCheckout):
    commit: Name | None = None
    at: Time | None = None
    """The commit's time. One that is older than the source's changes nothing."""
    force: bool = False
    """Take even an older commit."""


class Wanted(TypedDict):
    wanted: list[str]
    """The paths whose content must still be sent."""


class Followed(Synced, Wanted):
    files: int
    read: int
    """How many files differed."""
    is_whole: bool
    """False after an `early` reply, while the rest is being read."""
    left_out: dict[str, list[str]]
    """The files that are not read whole, by the reason."""
    has_other_code: bool
    """A snapshot gave it symbols in a language that the extractor does not parse."""


class Explain(RefRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"ref": "src/app.py::parse"}]})

    ref: Ref
    """A symbol or a file: `name`, `Class.method`, `path::name`, `path:line`, a path or an id."""
    limit: Limit = 20
    """The most entries of each list."""
    budget: Budget = 20_000
    """The most characters of its code."""
    commits: Limit = 4
    """The most commits, unless `limit` is lower."""


class Related(TypedDict):
    id: str
    name: str
    file: str
    line: int | None
    resolved: bool
    """False if the edge, or one on the way, is only matched by name."""
    code: NotRequired[str]
    """The line that mentions the symbol, which is then at `line`."""
    lines: NotRequired[list[int]]
    """All the lines that mention it, where there are several."""
    through: NotRequired[list[str]]
    """The names of the symbols that lie between the two."""


class AttachedFact(Marks):
    id: str
    kind: str
    text: str
    about: list[str]


class Answer(TypedDict):
    incomplete: list[str]
    """A sentence for each way in which the answer may lack something."""
    markdown: str
    """The answer as an agent or a person reads it."""


class Explained(Answer):
    id: str
    name: str
    type: str
    file: str
    start: int | None
    end: int | None
    text: str
    members: list[Related]
    callers: list[Related]
    users: list[Related]
    """What inherits from it or uses it without a call, and for a file what imports it."""
    implementers: list[Related]
    """The types that inherit or implement this one or, for a method, their methods of the same name."""
    callees: list[Related]
    tests: list[Related]
    facts: list[AttachedFact]
    commits: list[CommitInfo]
    """The most telling of those that changed it, reverts first."""
    totals: dict[str, int]
    """How many entries each list would have if it were not cut."""


class Survey(Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"source": "shop", "path": "src"}]})

    source: SourceName | None = None
    """Default: the only one."""
    path: Annotated[str, Field(max_length=limits.NAME_CHARS)] = ""
    """A folder or a file. Default: the whole source."""
    budget: Budget = 4000
    """The most characters of `markdown`."""


class OutlinedSymbol(TypedDict):
    id: str
    name: str
    line: int | None
    signature: str


class OutlinedFile(TypedDict):
    file: str
    symbols: list[OutlinedSymbol]


class Surveyed(Answer):
    files: list[OutlinedFile]
    """The most central first."""


class Check(Learner):
    model_config = ConfigDict(json_schema_extra={"examples": [{"source": "shop", "refs": ["src/app.py::parse"]}]})

    source: SourceName | None = None
    """Default: the only one."""
    refs: Annotated[list[Ref], Field(max_length=limits.LINKS)] = []
    """Symbols or files that are to change."""
    diff: Annotated[str, Field(max_length=limits.DIFF_CHARS)] | None = None
    """A unified diff whose new side is the code as it is now."""
    base: Name | None = None
    """Without `refs` or `diff`, the branch or commit to compare the checkout with. Default: HEAD."""
    limit: Limit = 20
    """The most entries of each list."""


class Companion(TypedDict):
    """A file that often changes together with one of the changed files, but has not changed."""

    file: str
    of: str
    """The changed file."""
    together: int
    """How many times the two were changed or used together."""
    commits: int | None
    """How many learned commits changed `of`. None if `together` counts more than commits, as a bundle's synapses do."""


class Checked(Answer):
    changed: list[Related]
    reached: list[Related]
    """The code that calls, uses or inherits from what changes, the nearest first."""
    tests: list[Related]
    test_commands: list[str]
    """Shell commands that run the few nearest tests from the top of the checkout. There is one for each runner."""
    dangling: dict[str, list[str]]
    """For each name whose last definition the change removes, the files that still mention it."""
    facts: list[AttachedFact]
    """The facts that rest on what changes, the marked facts in its files, and the likeliest that it makes `nearby`."""
    broken: list[Broken]
    """The rules that the change breaks. Those that a comment excuses come last."""
    undoes: list[Undone]
    """The reverts and the fixes of bugs that the change takes back."""
    companions: list[Companion]


class Compare(RefRequest):
    model_config = ConfigDict(json_schema_extra={"examples": [{"ref": "remember:retries"}]})

    ref: Ref
    """A fact."""


class Difference(TypedDict):
    id: str
    """The linked symbol or file, or the one beneath or within it that has changed."""
    name: str
    file: str
    diff: str | None
    """None if the earlier lines were not kept."""


class Compared(TypedDict):
    id: str
    differences: list[Difference]
    """One for each part of its evidence that has changed or gone."""
    nearby: list[str]
    """The names of the other symbols that have changed or gone, and on which it may rest."""
    watched: list[Watched]
    """The lines of its evidence that are still there."""
    state: str
    """Pass it as `seen` to `confirm` or `relink`."""
    markdown: str
