"""Finds what a change adds to a file: its new lines without their comments, and not those that were only moved."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import cached_property, lru_cache

from synaptide.code.text import file_text
from synaptide.core.view import View
from synaptide_adapters.extractors import syntax
from synaptide_adapters.extractors.contents import content_of
from synaptide_adapters.extractors.imports import read_imports
from synaptide_adapters.extractors.languages import language_of
from synaptide_adapters.extractors.outline import Import
from synaptide_adapters.extractors.statements import without_comments
from synaptide_adapters.extractors.text_files import is_document
from synaptide_adapters.git.diffs import FileChange
from synaptide_schema.lines import squeezed

_EXCUSE = re.compile(r"synaptide: *allow\b[ :]*(\w.*?) *(?:\*/|-->)? *$", re.IGNORECASE)
_ALIKE = 0.6
"""A new line that is this much like a removed one is that line, edited."""
_MOST_COMPARED = 200
_FILES_KEPT = 64
"""All the files of a turn are looked at after each of its edits, and only one of them has changed."""


@lru_cache(maxsize=_FILES_KEPT)
def _parse(path: str, text: str) -> tuple[list[str], list[tuple[int, Import]]]:
    """Returns a file's lines without comments and docstrings, and its imports with their lines."""
    content = content_of(path, text)
    if not (content and content.language):
        return [], []
    source = content.code.encode()
    tree = syntax.parse(content.language, source)
    code = syntax.without_comments(source, tree)
    lines, start = [], 0
    for line in source.split(b"\n"):  # A comment of several lines is blanked with its line ends.
        lines.append(code[start : start + len(line)].decode(errors="replace"))
        start += len(line) + 1
    found = read_imports(bytes(code), tree, content.language)
    imports = [(source.count(b"\n", 0, place) + 1, each) for place, each in found if each.module]
    return lines if content.code == content.text else [], imports


class NewCode:
    """The file is parsed only if a rule has a doubt about one of its new lines."""

    def __init__(self, view: View, source: str, change: FileChange) -> None:
        self._view, self._source, self.change = view, source, change
        self.path = change.after or change.before or ""

    @cached_property
    def text(self) -> str:
        """The file as the brain has it. That is not the changed file if the diff is of another checkout."""
        return file_text(self._view, self._source, self.path) if self.change.after else ""

    @cached_property
    def lines(self) -> dict[int, str]:
        """The added lines by their numbers. A diff lists an untracked file without its lines."""
        is_untracked = self.change.before is None and not self.change.new_lines
        return dict(enumerate(self._present_lines, 1)) if is_untracked else self.change.new_lines

    @cached_property
    def joined(self) -> str:
        return "\n".join(self.lines.values())

    @cached_property
    def _present_lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _parsed(self) -> tuple[list[str], list[tuple[int, Import]]]:
        return _parse(self.path, self.text)

    @property
    def imports(self) -> list[tuple[int, Import]]:
        return self._parsed[1]

    def is_in_the_brain(self, number: int) -> bool:
        """Tells whether the brain's copy of the file has this added line."""
        return self._present_lines[number - 1 : number] == [self.lines[number].removesuffix("\r")]

    def code_at(self, number: int) -> str:
        """Returns an added line without its comment."""
        if is_document(self.path):
            return self.lines[number]
        parsed = self._parsed[0] if self.is_in_the_brain(number) else []
        if number <= len(parsed):
            return parsed[number - 1].rstrip()
        return without_comments(self.lines[number], language_of(self.path)).rstrip()

    def excuse_at(self, number: int) -> str:
        """Returns the reason that a comment on this line gives, if it has one. A string is no comment."""
        found = _EXCUSE.search(self.lines[number])
        is_a_comment = found and (is_document(self.path) or found[0] not in self.code_at(number))
        return found[1] if found and is_a_comment else ""


class OldBreaches:
    """The removed lines that broke a rule too. Each stands for one new line, which was moved or edited."""

    def __init__(self, files: Iterable[NewCode], is_a_breach: Callable[[str], bool]) -> None:
        self._by_file: dict[str, list[str]] = {}
        for file in files:
            language = language_of(file.path)
            removed = (without_comments(line, language) for line in file.change.removed if is_a_breach(line))
            self._by_file[file.path] = [squeezed(line) for line in removed if is_a_breach(line)]
        self._left = Counter(line for lines in self._by_file.values() for line in lines)

    def new_among(self, suspects: list[tuple[NewCode, int]]) -> list[tuple[NewCode, int]]:
        """Returns the lines for which there is no old one. Those that were moved unchanged are paired first."""
        not_moved = [(file, line) for file, line in suspects if not self._take([squeezed(file.code_at(line))])]
        return [(file, line) for file, line in not_moved if not self._take(self._alike(file, line))]

    def _alike(self, file: NewCode, line: int) -> list[str]:
        left = [old for old in self._by_file.get(file.path, ()) if self._left[old]][:_MOST_COMPARED]
        return get_close_matches(squeezed(file.code_at(line)), left, n=1, cutoff=_ALIKE)

    def _take(self, candidates: list[str]) -> bool:
        is_there = bool(candidates) and self._left[candidates[0]] > 0
        if is_there:
            self._left[candidates[0]] -= 1
        return is_there
