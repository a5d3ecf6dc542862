"""Gathers the record of one task from the steps of a conversation, live or from a transcript."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count, filterfalse

from synaptide.briefs.prompts import is_correction, looks_back
from synaptide.index.terms import terms
from synaptide.search.excerpts import shortened
from synaptide.usage.observing import masked
from synaptide_schema.entries import Task
from synaptide_schema.ids import digest

_KEY_CHARS = 10
_ASKED_CHARS = 400
_SUMMARY_CHARS = 800
_LINE_CHARS = 240
_MOST_OF_A_KIND = 4
_COMMANDS_TO_A_FIX = 4
"""A command that works is taken for the mending of one that failed only this soon after it."""
_LOOKING_AROUND = re.compile(
    r"\s*(?:cd [^&;]*[&;]+\s*)?(?:ls|cat|head|tail|sed|e?grep|rg|find|which|echo|test|wc|diff)\b"
)
_TERMS_OF_A_SUBJECT = 3


@dataclass
class TaskNotes:
    at: float
    asked: str
    key: str
    summary: str = ""
    corrections: list[str] = field(default_factory=list)
    fixes: list[tuple[str, str]] = field(default_factory=list)
    changed: dict[str, None] = field(default_factory=dict)
    """The ids of the files and symbols that it changed."""
    _recent: list[tuple[str, bool]] = field(default_factory=list)
    """The last few commands, and whether each failed."""

    def note_reply(self, text: str) -> None:
        self.summary = _kept(text, _SUMMARY_CHARS) or self.summary

    def note_command(self, line: str, failed: bool) -> None:
        if _LOOKING_AROUND.match(line):
            return
        line = _kept(line, _LINE_CHARS)
        attempts = [earlier for earlier, has_failed in self._recent if has_failed and _are_alike(earlier, line)]
        if not failed and attempts:
            self._recent = []
            if line not in attempts:  # Else the code was mended, and not the command.
                self.fixes = [*self.fixes, (attempts[0], line)][-_MOST_OF_A_KIND:]
        self._recent = [*self._recent, (line, failed)][-_COMMANDS_TO_A_FIX:]

    def task(self, namespace: str, source: str, branch: str) -> Task | None:
        """None while nothing has come of it."""
        is_an_answer = self.summary and not looks_back(self.asked)  # Else it only retells the journal.
        if not (is_an_answer or self.changed or self.fixes or self.corrections):
            return None
        said = self.asked, self.summary, tuple(self.corrections), tuple(self.fixes)
        return Task(namespace, self.key, source, self.at, branch, *said)


def after_prompt(
    notes: TaskNotes | None, session: str, text: str, at: float, is_taken: Callable[[str], bool]
) -> TaskNotes:
    """Returns the notes that go on. A correction, or a prompt of a few words, belongs to the task in hand.

    `is_taken` tells whether an earlier task has a key, so that a repeated prompt starts a task of its own.
    """
    if notes and is_correction(text):
        notes.corrections = [*notes.corrections, _kept(text, _LINE_CHARS)][-_MOST_OF_A_KIND:]
    elif not notes or has_a_subject(text) or text.startswith("/") or looks_back(text):
        asked = _kept(text, _ASKED_CHARS)
        return TaskNotes(at, asked, next(filterfalse(is_taken, _keys_for(session, asked))))
    return notes


def _keys_for(session: str, asked: str) -> Iterator[str]:
    yield digest(session, asked)[:_KEY_CHARS]
    for repeat in count(2):
        yield digest(session, asked, str(repeat))[:_KEY_CHARS]


def has_a_subject(prompt: str) -> bool:
    return len(set(terms(prompt))) >= _TERMS_OF_A_SUBJECT


def _kept(text: str, chars: int) -> str:
    return shortened(masked(text).strip(), chars)


def _are_alike(failed: str, later: str) -> bool:
    """Whether the later one does the same job: it only adds words, or has other options or another program."""
    ours, theirs = ([word for word in line.split() if not word.startswith("-")] for line in (failed, later))
    return bool(ours) and set(ours[1:] or ours) <= set(theirs)
