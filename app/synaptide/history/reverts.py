"""Tells a revert from a commit whose message only mentions one."""

import re

_LABELS = r"(?:\[[^\]]*\] *|[^:\n]{1,40}: +|[^\n]{0,40}? -- +|[A-Z]+-\d+ +|#\d+ +|[^\w\s\"'`]+ *){0,3}"
"""These come before the verb of a subject, as in `[docs] `, `fix(api): ` or `Fixed #12 -- `."""
_UNDOES = (
    r"revert(?:s|ed|ing)?\b(?!-| to (?:the )?default)"
    r"|back(?:ed|ing)? ?out\b(?! of)"
    r"|roll(?:ed)? ?back\b(?=.*(?:#\d|\"|\b(?:[0-9a-f]{7,}|commits?|changes?|upgrade|update|v?\d+\.\d+)\b))"
)
_SUBJECT = re.compile(rf"{_LABELS}(?:(?:partial|partially|partly|temporarily) )?(?:{_UNDOES})", re.IGNORECASE)
_STATEMENT = re.compile(r"^This (?:partially |partly )?reverts ", re.MULTILINE)
_LISTED_COMMIT = re.compile(r'^(?:\* |(?:- )?Revert "|Squashed commit|# This is )', re.MULTILINE)


def is_revert(message: str) -> bool:
    """Tells whether the subject or the body says that this commit reverts another.

    A squash lists the messages of its commits, and what one of those says is not said of the whole.
    """
    subject = message.partition("\n")[0]
    if _SUBJECT.match(subject):
        return True
    statement = _STATEMENT.search(message)
    return bool(statement and not _LISTED_COMMIT.search(message, len(subject), statement.start()))
