"""The team bundle: a project's facts and synapses, one to a line, so that git can show and merge changes."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from synaptide_schema import limits
from synaptide_schema.api.fields import Name, Ref, Time
from synaptide_schema.errors import Invalid, TooLarge
from synaptide_schema.times import iso

FORMAT = "synaptide.bundle"
VERSION = 1
NEURALMIND_FORMAT = "neuralmind.synapse-bundle"
MOST_LINES = 200_000

_CONFLICT_MARKERS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")
_TIMES = ("at", "expires_at", "relinked_at")

Weight = Annotated[float, Field(ge=0)]
Count = Annotated[int, Field(ge=0, lt=2**62)]


class _Line(BaseModel):
    # A teammate's newer version may write more fields than this one knows.
    model_config = ConfigDict(extra="ignore", allow_inf_nan=False, defer_build=True, coerce_numbers_to_str=True)


class FactLine(_Line):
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

    @property
    def linked_at(self) -> float:
        return self.relinked_at or self.at


class PairLine(_Line):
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
    links = max(reversed(versions), key=lambda line: line.linked_at)
    expiry = min(filter(None, (line.expires_at for line in _latest(versions))), default=None)
    return words.model_copy(update={"links": links.links, "relinked_at": links.relinked_at, "expires_at": expiry})


def write_bundle(bundle: Bundle) -> str:
    """The same bundle always gives the same text. Facts are in order of time, so new ones are appended."""
    facts = sorted(bundle.facts, key=lambda fact: fact.at)
    lines: list[dict[str, Any]] = [{"format": FORMAT, "version": VERSION}]
    lines += [_fields("fact", fact) for fact in facts]
    for kind, pairs in (("synapse", bundle.synapses), ("transition", bundle.transitions)):
        lines += [_fields(kind, pair) for pair in sorted(pairs, key=lambda pair: (pair.source, pair.target))]
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def _fields(kind: str, line: _Line) -> dict[str, Any]:
    fields = line.model_dump(exclude_defaults=True)
    return {"type": kind} | {key: iso(value) if key in _TIMES else value for key, value in fields.items()}


def read_bundle(text: str) -> Bundle:
    """Reads ours or NeuralMind's. Repeated lines, as a union merge leaves them, are kept for the import to settle."""
    text = text.removeprefix("\ufeff")
    if (document := _whole_document(text)).get("format") == NEURALMIND_FORMAT:
        return _from_neuralmind(document)
    bundle, has_header = Bundle(), False
    for place, fields in _lines(text):
        kind = str(fields.get("type")).lower()
        if "format" in fields:
            _check_header(fields, FORMAT)
            has_header = True
        elif kind == "fact":
            bundle.facts.append(_checked(FactLine, fields, place))
        elif kind in ("synapse", "transition"):
            (bundle.synapses if kind == "synapse" else bundle.transitions).append(_checked(PairLine, fields, place))
        else:
            raise Invalid(f"{place} of the bundle has no `type` of fact, synapse or transition.")
    if not has_header:
        raise Invalid(f'This is no bundle: it has no line with "format": "{FORMAT}". `synaptide publish` writes one.')
    return bundle


def _whole_document(text: str) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        if text.lstrip().partition("\n")[0].strip() == "{":
            raise Invalid(f"The bundle is not valid JSON: {error}.") from None
        return {}
    return document if isinstance(document, dict) else {}


def _lines(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    _check_size(len(lines))
    for number, line in enumerate(lines, 1):
        if line.startswith(_CONFLICT_MARKERS):
            raise Invalid(f"Line {number} of the bundle is a merge conflict's marker. Keep both sides and delete it.")
        if line.strip():
            try:
                fields = json.loads(line)
            except (ValueError, RecursionError) as error:
                raise Invalid(f"Line {number} of the bundle is not JSON: {getattr(error, 'msg', error)}.") from None
            if not isinstance(fields, dict):
                raise Invalid(f"Line {number} of the bundle must be a JSON object.")
            yield f"Line {number}", fields


def _from_neuralmind(document: dict[str, Any]) -> Bundle:
    _check_header(document, NEURALMIND_FORMAT)
    bundle = Bundle()
    for key, pairs in (("synapses", bundle.synapses), ("transitions", bundle.transitions)):
        listed = document.get(key) or []
        if not isinstance(listed, list) or not all(isinstance(fields, dict) for fields in listed):
            raise Invalid(f"The bundle's `{key}` must be a list of objects.")
        _check_size(len(listed))
        for number, fields in enumerate(listed):
            counted = {"count": fields.get("activation_count", 1)} | fields
            pairs.append(_checked(PairLine, counted, f"{key}[{number}]"))
    return bundle


def _check_header(fields: dict[str, Any], format: str) -> None:
    if fields["format"] != format:
        raise Invalid(f"The bundle's format is {str(fields['format'])[:80]!r}, not {FORMAT} or {NEURALMIND_FORMAT}.")
    if str(fields.get("version")) != str(VERSION):
        raise Invalid(f"The bundle has version {str(fields.get('version'))[:20]}, not {VERSION}. Upgrade Synaptide.")


def _check_size(lines: int) -> None:
    if lines > MOST_LINES:
        raise TooLarge(f"The bundle has {lines:,} lines, over the limit of {MOST_LINES:,}.")


Line = TypeVar("Line", bound=_Line)


def _checked(model: type[Line], fields: dict[str, Any], place: str) -> Line:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Invalid(f"{place} of the bundle has a bad `{fault['loc'][0]}`: {fault['msg']}.") from None
