"""Finds the words by which a command's error is known again."""

import re
from typing import NamedTuple

from synaptide.index.terms import STOP_WORDS
from synaptide_schema.ids import digest

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_SAYS_WHAT_FAILED = re.compile(
    r"error|exception|fatal|panic|fail|cannot|can't|could not|couldn't|unable|no such|no module|not found|"
    r"denied|refused|does not exist|undefined|unknown|invalid|missing|timed? ?out|already in use|"
    r"not a valid|unrecogni[sz]ed|err!",
    re.IGNORECASE,
)
_ONLY_POINTS_THERE = re.compile(r"""\s*(?:File "|at \S|raise\b|throw\b|except\b|def |>|\d+ *\||-->|=+ .* =+$|FAIL\s)""")
"""A frame of a traceback or a line of quoted source says where it failed, and not why."""
_ADDED_BY_THE_AGENT = re.compile(
    r"\s*(?:</?[\w-]+(?: [^>]*)?>\s*$|(?:exit code|signal|process group pgid|background pids|wall time|chunk id)\b)",
    re.IGNORECASE,
)
_PLACE = re.compile(r"\S+\.\w+(?:::\S+|:\d+\S*)")
_WORD = re.compile(r"[^\W_][\w-]*")
_USUAL = STOP_WORDS.union(
    """error errors exception fatal panic panicked fail fails failed failure failures cannot unable such found exist
    exists undefined unknown invalid missing exit exited code status command file directory line module named name
    object attribute type value expected got actual assert assertion test tests passed warning make npm err most recent
    call last traceback none null true false while during occurred run running build compile compilation previous due
    process thread main string int must should try see more information""".split()
)
_EXCEPTION_CLASS = re.compile(r"[a-z]+(?:error|exception)")
_MOST_LINES = 12
_LINE_CHARS = 400
_HASH_CHARS = 6


class ErrorLine(NamedTuple):
    words: frozenset[str]
    distinctive: frozenset[str]


def words_of(text: str) -> frozenset[str]:
    """Returns a text's words as they are written, since an error is quoted and not retold. Small numbers vary."""
    words = (word.lower().strip("-") for word in _WORD.findall(text))
    return frozenset(word for word in words if len(word) > 1 and not (word.isdigit() and len(word) < 3))


def distinctive_in(words: frozenset[str]) -> frozenset[str]:
    return frozenset(word for word in words - _USUAL if not _EXCEPTION_CLASS.fullmatch(word))


def error_lines(output: str, has_failed: bool = True) -> list[ErrorLine]:
    """Returns the lines that say what went wrong. If a failed command has none, its last lines stand in."""
    lines = [line[:_LINE_CHARS] for line in _COLOUR.sub("", output).splitlines() if line.strip()]
    lines = [line for line in lines if not _ONLY_POINTS_THERE.match(line) and not _ADDED_BY_THE_AGENT.match(line)]
    telling = list(dict.fromkeys(filter(_SAYS_WHAT_FAILED.search, lines)))
    if has_failed and not telling:
        telling = lines[-2:]
    kept = telling if len(telling) <= _MOST_LINES else telling[: _MOST_LINES // 2] + telling[-_MOST_LINES // 2 :]
    found = (words_of(_PLACE.sub(" ", line)) for line in kept)
    return [ErrorLine(words, distinctive_in(words)) for words in found if distinctive_in(words)]


def error_marks(lines: list[ErrorLine]) -> tuple[str, ...]:
    """Returns short hashes of the distinctive words. They are all that the journal keeps of an error."""
    return tuple(sorted({digest(word)[:_HASH_CHARS] for line in lines for word in line.distinctive}))
