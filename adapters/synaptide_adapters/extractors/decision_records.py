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
_ENDED = re.compile(
    r"(?:\b(?:partly|partially|mostly|largely|in part|to be|will be) +)?"
    r"\b(?<!not )(?:super[sc]eded|deprecated|rejected|obsolete|withdrawn|replaced by|abandoned)\b.*",
    re.IGNORECASE,
)
_EXAMPLE = re.compile(
    r"^[ >]*(`{3,}|~{3,})[^`\n]*\n.*?(?:^[ >]*\1|\Z)|<!--.*?(?:-->|\Z)|^(?: {2,}|\t)status *:[^\n]*"
    r"|^(?:\[[^\n]*\])?\n(-{4}|\.{4})\n(?=\S).*?^\2$",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
"""This matches fenced code, comments, an indented `status:` and AsciiDoc's listings."""
_NOT_BEGUN = re.compile(r"\b(?:proposed|draft)\b", re.IGNORECASE)
_IN_FORCE = re.compile(r"\b(?:accepted|approved|adopted)\b", re.IGNORECASE)
_MARKUP = re.compile(r"\]\([^)]*\)|[\[\]*|\"]")
_HEAD_CHARS = 4000
_STATUS_CHARS = 120


def is_decision_record(path: str) -> bool:
    return _PATH.search(path) is not None


def status_out_of_force(path: str, text: str) -> str:
    """Nothing for a decision that holds or has no status, and for any other document."""
    found = _STATUS.search(without_examples(text[:_HEAD_CHARS])) if is_decision_record(path) else None
    return out_of_force(found[1] or found[2]) if found else ""


def out_of_force(status: str) -> str:
    found = _ENDED.search(status) or (None if _IN_FORCE.search(status) else _NOT_BEGUN.search(status))
    return plain_status(found[0]) if found else ""


def without_examples(text: str) -> str:
    """Removes the code and the comments, in which a status is not the record's own."""
    return _EXAMPLE.sub("", text)


def plain_status(written: str) -> str:
    """Returns a status without its markup, and cut to a length that can be shown."""
    return _MARKUP.sub("", written).strip()[:_STATUS_CHARS]
