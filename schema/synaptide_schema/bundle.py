"""The team bundle: a project's facts and synapses, as its file holds them."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from synaptide_schema import limits
from synaptide_schema.api.fields import Name, Ref, Time
from synaptide_schema.api.rules import RuleSpec

Weight = Annotated[float, Field(ge=0)]
Count = Annotated[int, Field(ge=0, lt=2**62)]


class BundleLine(BaseModel):
    # A teammate's newer version may write more fields than this one knows.
    model_config = ConfigDict(extra="ignore", allow_inf_nan=False, defer_build=True, coerce_numbers_to_str=True)


def _marks(pattern: str) -> Any:
    return Field(max_length=limits.TEXT_CHARS, pattern=f"^{pattern}$")


Hash = Annotated[str, Field(max_length=64)]
StatementMarks = Annotated[str, _marks("(?:[0-9a-f]{5})*")]


class LinkEvidence(BundleLine):
    """The fields of `entries.Evidence` for one link."""

    hash: Hash
    name: Hash = ""
    watched: Annotated[tuple[Annotated[str, _marks("(?:[0-9a-f]{5}){3,}")], ...], Field(max_length=1000)] = ()
    around: Annotated[str, _marks("(?:[0-9a-f]{15})*")] = ""
    cues: StatementMarks = ""
    pinned: StatementMarks = ""
    earlier: Annotated[tuple[Hash, ...], Field(max_length=100)] = ()


class RuleLine(RuleSpec):
    model_config = ConfigDict(defer_build=True)

    had_files: bool = False


class FactLine(BundleLine):
    key: Name
    text: Annotated[str, Field(min_length=1, max_length=limits.TEXT_CHARS)]
    at: Time
    kind: str = "fact"
    title: str | None = None
    author: str | None = None
    topic: str | None = None
    expires_at: Time | None = None
    links: Annotated[list[Ref], Field(max_length=limits.LINKS)] = []
    relinked_at: Time | None = None
    supersedes: Annotated[list[Name], Field(max_length=limits.LINKS)] = []
    rule: RuleLine | None = None
    confirmed_at: Time | None = None
    evidence: Annotated[dict[Ref, LinkEvidence], Field(max_length=limits.LINKS)] = {}
    """By link. It comes last, so that a reviewer can stop reading before it."""

    @property
    def linked_at(self) -> float:
        return self.relinked_at or self.at


class PairLine(BundleLine):
    """Its ends are refs within the project: a path, a gid, or a fact's id."""

    source: Ref
    target: Ref
    weight: Weight
    count: Count = 1
    trace: Weight | None = None
    at: Time | None = None


@dataclass
class Bundle:
    facts: list[FactLine] = field(default_factory=list)
    synapses: list[PairLine] = field(default_factory=list)
    transitions: list[PairLine] = field(default_factory=list)

    def latest_facts(self) -> dict[str, FactLine]:
        """By key. A merge may have left several versions of a fact, and each side's change must survive."""
        return {key: _joined(versions) for key, versions in self._versions().items()}

    def disputed_keys(self) -> set[str]:
        """Those whose latest versions differ in their words."""
        return {key for key, lines in self._versions().items() if len({line.text for line in _latest(lines)}) > 1}

    def _versions(self) -> dict[str, list[FactLine]]:
        versions: dict[str, list[FactLine]] = {}
        for line in sorted(self.facts, key=lambda line: line.at):
            versions.setdefault(line.key, []).append(line)
        return versions


def _latest(versions: list[FactLine]) -> list[FactLine]:
    return [line for line in versions if line.at == versions[-1].at]


def _joined(versions: list[FactLine]) -> FactLine:
    # A line that outlived a merge with its re-linked copy was changed in some other way.
    words = min(reversed(_latest(versions)), key=lambda line: line.linked_at)
    links = max(reversed(versions), key=lambda line: (line.linked_at, line.confirmed_at or 0, bool(line.evidence)))
    expiry = min(filter(None, (line.expires_at for line in _latest(versions))), default=None)
    of_the_links = {name: getattr(links, name) for name in ("links", "relinked_at", "confirmed_at", "evidence")}
    return words.model_copy(update=of_the_links | {"expires_at": expiry})
