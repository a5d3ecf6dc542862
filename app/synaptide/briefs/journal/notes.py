"""Gathers the record of one task from the steps of a conversation, live or from a transcript."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count, filterfalse
from typing import NamedTuple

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


class _Run(NamedTuple):
    line: str
    failed: bool
    error: tuple[str, ...]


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
    errors: list[tuple[str, ...]] = field(default_factory=list)
    _recent: list[_Run] = field(default_factory=list)
    """The last few commands."""
    _has_edited: bool = False
    """A file was edited since the last command that failed."""

    def note_reply(self, text: str) -> None:
        self.summary = _kept(text, _SUMMARY_CHARS) or self.summary

    def note_edit(self) -> None:
        """After an edit, a command that works again was mended by the edit, and not by the commands between."""
        self._has_edited = True

    def note_command(self, line: str, failed: bool, error: tuple[str, ...] = ()) -> None:
        """`error` has the hashes of the distinctive words that a failed command printed."""
        if _LOOKING_AROUND.match(line):
            return
        line = _kept(line, _LINE_CHARS)
        attempts = [run for run in self._recent if run.failed and _are_alike(run.line, line)]
        if not failed and attempts:
            last = self._recent[-1]
            if all(run.line != line for run in attempts):
                self._note_fix(attempts[0], line)
            elif not (last.failed or self._has_edited):
                self._note_fix(attempts[-1], last.line)
            self._recent = []
        self._has_edited &= not failed
        self._recent = [*self._recent, _Run(line, failed, error)][-_COMMANDS_TO_A_FIX:]

    def forget_errors(self) -> None:
        self.errors = [() for _ in self.errors]
        self._recent = [run._replace(error=()) for run in self._recent]

    def _note_fix(self, attempt: _Run, remedy: str) -> None:
        self.fixes = [*self.fixes, (attempt.line, remedy)][-_MOST_OF_A_KIND:]
        self.errors = [*self.errors, attempt.error][-_MOST_OF_A_KIND:]

    def task(self, namespace: str, source: str, branch: str) -> Task | None:
        """None while nothing has come of it."""
        is_an_answer = self.summary and not looks_back(self.asked)  # Else it only retells the journal.
        if not (is_an_answer or self.changed or self.fixes or self.corrections):
            return None
        said = self.asked, self.summary, tuple(self.corrections), tuple(self.fixes), tuple(self.errors)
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
