"""The file of a team's bundle: JSON Lines, so that git can show and merge changes. NeuralMind's is read too."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import ValidationError

from synaptide_migrations.steps import bundle_version, upgrade_bundle
from synaptide_schema.bundle import Bundle, BundleLine, FactLine, PairLine
from synaptide_schema.errors import Invalid, TooLarge
from synaptide_schema.times import iso

FORMAT = "synaptide.bundle"
NEURALMIND_FORMAT = "neuralmind.synapse-bundle"
MOST_LINES = 200_000
_CONFLICT_MARKERS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")
_WHOLE_NUMBER = re.compile(r"\s*([1-9][0-9]{0,8})(?:\.0+)?\s*")
"""Other tools write 1 as 1.0 or as "1"."""
_TIMES = ("at", "expires_at", "relinked_at", "confirmed_at")


def write_bundle(bundle: Bundle) -> str:
    """The same bundle always gives the same text. Facts are in order of time, so new ones are appended."""
    facts = sorted(bundle.facts, key=lambda fact: fact.at)
    lines: list[dict[str, Any]] = [{"format": FORMAT, "version": bundle_version()}]
    lines += [_fields("fact", fact) for fact in facts]
    for kind, pairs in (("synapse", bundle.synapses), ("transition", bundle.transitions)):
        lines += [_fields(kind, pair) for pair in sorted(pairs, key=lambda pair: (pair.source, pair.target))]
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def _fields(kind: str, line: BundleLine) -> dict[str, Any]:
    fields = line.model_dump(exclude_defaults=True)
    return {"type": kind} | {key: iso(value) if key in _TIMES else value for key, value in fields.items()}


def read_bundle(text: str) -> Bundle:
    """Reads ours or NeuralMind's. Repeated lines, as a union merge leaves them, are kept for the import to settle."""
    text = text.removeprefix("\ufeff")
    if (document := _whole_document(text)).get("format") == NEURALMIND_FORMAT:
        return _from_neuralmind(document)
    lines = list(_lines(text))
    # A union merge may leave the headers of two releases, and then any line may be of the earlier one.
    versions = [_version(fields, FORMAT, bundle_version()) for _, fields in lines if "format" in fields]
    if not versions:
        raise Invalid(f'This is no bundle: it has no line with "format": "{FORMAT}". `synaptide publish` writes one.')
    bundle = Bundle()
    for place, written in lines:
        for fields in () if "format" in written else upgrade_bundle([written], min(versions)):
            kind = str(fields.get("type")).lower()
            if kind == "fact":
                bundle.facts.append(_checked(FactLine, fields, place))
            elif kind in ("synapse", "transition"):
                (bundle.synapses if kind == "synapse" else bundle.transitions).append(_checked(PairLine, fields, place))
            else:
                raise Invalid(f"{place} of the bundle has no `type` of fact, synapse or transition.")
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
    _version(document, NEURALMIND_FORMAT, newest=1)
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


def _version(fields: dict[str, Any], format: str, newest: int) -> int:
    if fields["format"] != format:
        raise Invalid(f"The bundle's format is {str(fields['format'])[:80]!r}, not {FORMAT} or {NEURALMIND_FORMAT}.")
    written = _WHOLE_NUMBER.fullmatch(str(fields.get("version")))
    if not written:
        shown = json.dumps(fields.get("version"))[:20]
        raise Invalid(f"The bundle's `version` must be a whole number, such as {newest}, and not {shown}.")
    version = int(written[1])
    if version > newest:
        raise Invalid(f"The bundle has version {version}, and this release reads up to {newest}. Upgrade Synaptide.")
    return version


def _check_size(lines: int) -> None:
    if lines > MOST_LINES:
        raise TooLarge(f"The bundle has {lines:,} lines, over the limit of {MOST_LINES:,}.")


Line = TypeVar("Line", bound=BundleLine)


def _checked(model: type[Line], fields: dict[str, Any], place: str) -> Line:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Invalid(f"{place} of the bundle has a bad `{fault['loc'][0]}`: {fault['msg']}.") from None
