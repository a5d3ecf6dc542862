"""What the explorer asks: who is signed in, whether anything has changed, and what needs a person."""

from typing_extensions import TypedDict

from synaptide_schema.api.code import Difference
from synaptide_schema.api.facts import FactInfo
from synaptide_schema.api.fields import Limit, Request, SourceName
from synaptide_schema.api.history import CommitInfo
from synaptide_schema.callers import Role


class Identity(TypedDict):
    name: str
    role: Role
    is_limited: bool
    """Whether the token reaches only some sources."""
    projects: list[str]
    """The sources that it sees, and the projects that have only facts."""


class OfProject(Request):
    source: SourceName | None = None
    """Default: every project."""


class Revision(TypedDict):
    revision: int
    """It rises with every change."""


class ReviewFilter(OfProject):
    limit: Limit = 20


class Change(Difference):
    is_gone: bool
    commits: list[CommitInfo]
    """Those that wrote the new lines, or else those that changed this code since the fact's time. Newest first."""


class UnderReview(TypedDict):
    fact: FactInfo
    changes: list[Change]
    rivals: list[FactInfo]
    """The facts that may contradict it. Of each such pair only the newer is listed for that."""


class Review(TypedDict):
    items: list[UnderReview]
    total: int


class Catch(TypedDict):
    was_refused: bool
    """A command or an edit was refused. Otherwise an agent was told that its edit broke the rule."""
    file: str
    """The file that broke it, where that is known."""
    times: int
    at: str
    """The last time."""


class RuleInUse(TypedDict):
    fact: FactInfo
    caught: list[Catch]
    """The latest first."""


class Rules(TypedDict):
    rules: list[RuleInUse]
