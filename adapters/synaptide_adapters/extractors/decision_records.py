"""Reads the status of an architecture decision record, in the forms that the usual templates give it."""

import re

_PATH = re.compile(
    r"(?:^|/)(?:(?:adrs?|decisions?|decision[-_]records?)/(?!.*(?:readme|index|template))|adr[-_]?\d)", re.I
)
_STATUS = re.compile(
    r"^(?:[#=]+ *status *\n|status *\n[-=~^]{3,} *\n)\s*(.+?)(?=\n[#=]|\n[^\n]+\n[-=~^]{3,}|\Z)"
    r"|^[-*>|: ]*status[*: ]*[:|][*| ]*([^\n]+)",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_ENDED = re.compile(r"\b(?:super[sc]eded|deprecated|rejected|obsolete|withdrawn|replaced by|abandoned)\b.*", re.I)
_NOT_BEGUN = re.compile(r"\b(?:proposed|draft)\b", re.IGNORECASE)
_IN_FORCE = re.compile(r"\b(?:accepted|approved|adopted)\b", re.IGNORECASE)
_MARKUP = re.compile(r"\]\([^)]*\)|[\[\]*|\"]")
_HEAD_CHARS = 4000
_STATUS_CHARS = 120


def is_decision_record(path: str) -> bool:
    return _PATH.search(path) is not None


def status_out_of_force(path: str, text: str) -> str:
    """Nothing for a decision that holds or has no status, and for any other document."""
    found = _STATUS.search(text, 0, _HEAD_CHARS) if is_decision_record(path) else None
    return out_of_force(found[1] or found[2]) if found else ""


def out_of_force(status: str) -> str:
    found = _ENDED.search(status) or (None if _IN_FORCE.search(status) else _NOT_BEGUN.search(status))
    return _MARKUP.sub("", found[0]).strip()[:_STATUS_CHARS] if found else ""
