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
_REVERTED_HASH = re.compile(r"\b[Rr]everts? (?:commit )?([0-9a-f]{7,64})\b")
_BARE_STATEMENT = re.compile(
    r"^(?:This reverts commit [0-9a-f]{7,64}(?:, reversing\s+changes made to [0-9a-f]{7,64})?|Reverts \S*#\d+)"
    r"(?:\.\s+|\.?\s*$)",
    re.MULTILINE,
)


def is_revert(message: str) -> bool:
    """Tells whether the subject or the body says that this commit reverts another.

    A squash lists the messages of its commits, and what one of those says is not said of the whole.
    """
    subject = message.partition("\n")[0]
    if _SUBJECT.match(subject):
        return True
    statement = _STATEMENT.search(message)
    return bool(statement and not _LISTED_COMMIT.search(message, len(subject), statement.start()))


def reverts_commit(message: str, key: str, its_message: str) -> bool:
    """Tells whether a message says that it reverts the commit with this hash and this message."""
    if "evert" not in message:
        return False
    subject, its_subject = message.partition("\n")[0], its_message.partition("\n")[0]
    hashes = _REVERTED_HASH.findall(message)
    is_named = any(key.startswith(each[: len(key)]) for each in hashes) or subject.startswith(f'Revert "{its_subject}"')
    return is_named and is_revert(message)


def without_statement(body: str) -> str:
    """Returns the body of a message without the lines in which git or a forge only names what is reverted."""
    return _BARE_STATEMENT.sub("", body).strip()
