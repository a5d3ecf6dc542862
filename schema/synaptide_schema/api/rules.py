"""A rule is the part of a fact that can be checked."""

from typing import Annotated, NotRequired, Self

from pydantic import ConfigDict, Field, model_validator
from typing_extensions import TypedDict

from synaptide_schema import limits
from synaptide_schema.api.fields import Request, SourceName

Patterns = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=limits.PATTERN_CHARS)]], Field(max_length=limits.PATTERNS)
]


class RuleSpec(Request):
    paths: Patterns = []
    """Where it holds, as globs like those of `.gitignore`. Default: everywhere."""
    never_write: Patterns = []
    """Regular expressions (RE2) that no new line of code may match."""
    never_import: Patterns = []
    """Globs of files, or names of packages, that no new import, call or use may lead into."""
    never_edit: bool = False
    """No file within `paths` may be edited."""
    never_run: Patterns = []
    """The first words of commands that an agent may not run."""
    also_change: Patterns = []
    """Globs. A change within `paths` must also change a file of each."""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.never_write or self.never_import or self.never_edit or self.never_run or self.also_change):
            raise ValueError("a rule needs `never_write`, `never_import`, `never_edit`, `never_run` or `also_change`")
        return self


class RuleInfo(TypedDict, total=False):
    paths: list[str]
    never_write: list[str]
    never_import: list[str]
    never_edit: bool
    never_run: list[str]
    also_change: list[str]


class RuleTrial(TypedDict):
    """How a rule fits the code as it is today. What is there already breaks no rule."""

    files: int
    """How many files are within its paths."""
    matches: int
    """How many of their lines it would forbid if they were new."""
    examples: list[str]
    """The first few of those, as `path:line`."""


class TryRule(Request):
    model_config = ConfigDict(json_schema_extra={"examples": [{"source": "shop", "rule": {"never_write": ["TODO"]}}]})

    source: SourceName
    rule: RuleSpec


class TriedRule(RuleTrial):
    warnings: list[str]
    """What the rule's author may not have meant."""


class Broken(TypedDict):
    id: str
    """The fact that carries the rule."""
    text: str
    file: str
    line: int | None
    how: str
    """What the change did, in a few words."""
    allowed: NotRequired[str]
    """The reason of the comment `synaptide: allow REASON` on that line. Such a breach does not fail the check."""


class Undone(TypedDict):
    commit: str
    """The full hash of the commit whose work the change takes back."""
    subject: str
    file: str
    message: str
    """The rest of its message, which may say why."""
    is_revert: bool
    """It was a revert, so the change does again what was undone. Otherwise the change takes its fix out."""
