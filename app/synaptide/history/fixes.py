"""Tells the fix of a bug from other work, by the commit's message."""

import re

_OTHER_WORK = re.compile(r"(?:feat|feature|docs?|style|tests?|ci)(?:\([^)]*\))?!?:", re.IGNORECASE)
_SUBJECT = re.compile(
    r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?\b(?![- ](?:size|width|length|point))|bugs?\b|regression|crash|segfault"
    r"|deadlock|race condition|data race|memory leak|vulnerab|CVE-\d|work ?around|prevent|incorrect|correctly)",
    re.IGNORECASE,
)
_CLOSES_A_REPORT = re.compile(r"^Fix(?:es|ed)?:? +(?:#\d|https?://|[0-9a-f]{7})", re.IGNORECASE | re.MULTILINE)
_ADDS = re.compile(r"\b(?:add(?:s|ed)?|support|implement|introduce|allow|new)\b", re.IGNORECASE)


def is_fix(message: str) -> bool:
    """Tells whether the subject speaks of a bug, or the body closes a report and the subject announces no feature."""
    subject, _, body = message.partition("\n")
    if _OTHER_WORK.match(subject):
        return False
    if _SUBJECT.search(subject):
        return True
    return bool(_CLOSES_A_REPORT.search(body)) and not _ADDS.search(subject)
