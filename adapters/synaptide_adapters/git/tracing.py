"""Finds the symbols that a commit changed in the files as they are now, by the text of its lines."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

from synaptide_adapters.checkouts.manifest import read_inside
from synaptide_adapters.extractors.code_files import read_code
from synaptide_adapters.extractors.contents import content_of
from synaptide_adapters.extractors.languages import language_of
from synaptide_adapters.git.patches import Hunk, Patch
from synaptide_adapters.text.decoding import decoded
from synaptide_schema import limits
from synaptide_schema.lines import COMPLETE, line_mark, squeezed

Place = tuple[str, str]
"""A path, and the qualified name of a symbol in that file. The file's own is empty."""

_TELLING_CHARS = 6
_DISTINCT_CHARS = 24
"""A line this long is also looked for across line breaks, and in other files."""
_MARKS_KEPT = 12
_MOST_SYMBOLS = 100
_FILES_KEPT = 100
_WORD = re.compile(r"\w")
_DEFINED = re.compile(r"\b(?:class|struct|def|fn|function|module)\s+(?:self\.)?(\w+)|(?<!\w)(?!func\b)(\w+)\s*\(")


class _Span(NamedTuple):
    """Holds the names and the lines of a symbol."""

    qualified: str
    name: str
    start: int
    line: int
    end: int


class _File:
    def __init__(self, path: str, text: str, parsed: dict[str, list[_Span]]) -> None:
        """`parsed` has the symbols of each file that was parsed before. They are small, and slow to find."""
        self.path, self._text, self.lines, self._parsed = path, text, text.split("\n"), parsed
        keys = self._keys = list(map(squeezed, self.lines))
        self._counts, self._numbers = Counter(keys), {key: number for number, key in enumerate(keys, 1)}
        self._joined, self._starts = "".join(keys), [0, *accumulate(map(len, keys))]

    def line_of(self, key: str) -> int | None:
        """The one line that holds this squeezed text, or where it starts if a formatter has broken it."""
        if key in self._counts:
            return self._numbers[key] if self._counts[key] == 1 else None
        start = self._joined.find(key) if len(key) >= _DISTINCT_CHARS else -1
        return bisect_right(self._starts, start) if start >= 0 and self._joined.find(key, start + 1) < 0 else None

    @property
    def symbols(self) -> list[_Span]:
        if self.path not in self._parsed:
            content = content_of(self.path, self._text) if language_of(self.path) else None
            found = read_code(content.language, content.code).symbols if content and content.language else []
            self._parsed[self.path] = [_Span(s.qualified, s.name, s.start, s.line, s.end) for s in found]
        return self._parsed[self.path]

    @cached_property
    def owners(self) -> dict[int, str]:
        """The innermost symbol at each line."""
        return {line: symbol.qualified for symbol in self.symbols for line in range(symbol.start, symbol.end + 1)}

    @cached_property
    def _defined(self) -> dict[int | str, list[_Span]]:
        """By their lines, and by their names."""
        defined: dict[int | str, list[_Span]] = {}
        for symbol in self.symbols[1:]:
            for key in (symbol.line, symbol.name):
                defined.setdefault(key, []).append(symbol)
        return defined

    def keys_within(self, name: str) -> list[str]:
        """Returns the squeezed lines of the symbols of this name, or of the whole file if the name is empty."""
        if not name:
            return self._keys
        spans = (self._keys[each.start - 1 : each.end] for each in self._named.get(name, ()))
        return [key for keys in spans for key in keys]

    @cached_property
    def _named(self) -> dict[str, list[_Span]]:
        named: dict[str, list[_Span]] = {}
        for symbol in self.symbols:
            named.setdefault(symbol.qualified, []).append(symbol)
        return named

    def symbol_around(self, hunk: Hunk) -> str:
        """By the hunk's heading. What is indented no deeper than that line came after the symbol, and is not in it."""
        first = next((line for line in (*hunk.removed, *hunk.added) if line.strip()), "")
        found = self._defined.get(self.line_of(squeezed(hunk.heading)) or 0) or self._defined.get(_name_in(hunk), [])
        return found[0].qualified if len(found) == 1 and _indent(first) > _indent(self.lines[found[0].line - 1]) else ""


def _name_in(hunk: Hunk) -> str:
    """Of the function or class that git names above it."""
    return next((keyed or called for keyed, called in _DEFINED.findall(hunk.heading)), "")


def _is_no_accident(lines: list[str], owner: str, hunk: Hunk) -> bool:
    """One short line, such as `raise TypeError(`, may have been written in another function, and gone since."""
    is_weak = len(lines) == 1 and len(squeezed(lines[0])) < _DISTINCT_CHARS and _indent(lines[0])
    return not is_weak or _name_in(hunk) in owner.split(".")


def _added_keys(hunks: list[Hunk]) -> set[str]:
    """Returns the squeezed lines that the hunks add, except those of brackets and signs alone."""
    return {squeezed(line) for hunk in hunks for line in hunk.added if _WORD.search(line)}


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


class Tracer:
    def __init__(self, top: str, paths: Collection[str], looks_everywhere: bool) -> None:
        """`looks_everywhere` follows lines into other files, for which all the code is read once."""
        self._top, self._paths, self._looks_everywhere = top, paths, looks_everywhere
        parsed: dict[str, list[_Span]] = {}
        self._file = lru_cache(_FILES_KEPT)(lambda path: _File(path, self._text(path), parsed))

    def trace(self, patch: Patch) -> dict[Place, str]:
        """Returns what the commit changed, each with the marks of the lines that it wrote there and that still stand.

        The marks end with `COMPLETE` if the commit wrote lines there, and none but the marked ones can be left.
        """
        hunks = [hunk for each in patch.files.values() for hunk in each or ()]
        moved = {squeezed(s) for h in hunks for s in h.added} & {squeezed(s) for h in hunks for s in h.removed}
        found: dict[Place, list[str]] = {}
        written_in: set[Place] = set()
        for path, own in patch.files.items():
            edits = [hunk for hunk in own or () if _is_an_edit(hunk, moved)]
            if path in self._paths and (edits or own is None):
                found.setdefault((path, ""), [])
            for hunk in edits:
                places = list(self._places(path, hunk, moved))
                for place, mark in places:
                    found.setdefault((place[0], ""), [])
                    found.setdefault(place, []).append(mark)
                if any(map(_WORD.search, hunk.added)):
                    written_in.update([(path, ""), *(place for place, _ in places)])
        if len(found) > _MOST_SYMBOLS:
            found = {place: marks for place, marks in found.items() if not place[1]}
        added = {path: _added_keys(own or []) for path, own in patch.files.items()}
        distinct = {key for keys in added.values() for key in keys if len(key) >= _DISTINCT_CHARS}
        traced = {}
        for place, marks in found.items():
            kept = marks[:_MARKS_KEPT]
            if place in written_in and self._has_only(place, kept, added.get(place[0], set()), distinct):
                kept.append(COMPLETE)
            traced[place] = "".join(kept)
        return traced

    def _has_only(self, place: Place, marks: list[str], own: set[str], distinct: set[str]) -> bool:
        """Tells whether the place holds no line of the commit besides the marked ones, in any layout.

        `own` has the lines that the commit added to this file, and `distinct` the long ones that it added anywhere.
        """
        keys = self._file(place[0]).keys_within(place[1])
        joined = "".join(keys)
        if not joined:  # The file could not be read, as in a sparse checkout.
            return False
        whole = (key for key in keys if key in own or key in distinct)
        rewrapped = (key for key in own if len(key) >= _TELLING_CHARS and key in joined)
        return all(line_mark(key) in marks for key in chain(whole, rewrapped))

    def _places(self, path: str, hunk: Hunk, moved: set[str]) -> Iterator[tuple[Place, str]]:
        own, written = self._file(path), [key for key in map(squeezed, hunk.added) if key and key not in moved]
        found: dict[Place, list[str]] = {}
        for key in (key for key in written if len(key) >= _TELLING_CHARS):
            file, line = own, own.line_of(key)
            if not line and self._looks_everywhere and (other := self._homes.get(hash(key))):
                file, line = self._file(other), self._file(other).line_of(key)
            if line:
                found.setdefault((file.path, file.owners.get(line, "")), []).append(file.lines[line - 1])
        found = {place: lines for place, lines in found.items() if _is_no_accident(lines, place[1], hunk)}
        yield from ((place, line_mark(line)) for place, lines in found.items() for line in lines)
        if (hunk.removed or not found) and hunk.heading and (name := own.symbol_around(hunk)):
            yield (path, name), ""
            # A line that is short or common in the file may still be the only one of its kind in this symbol.
            inside = Counter() if found else Counter(own.keys_within(name))
            yield from (((path, name), line_mark(key)) for key in written if inside[key] == 1)

    @cached_property
    def _homes(self) -> dict[int, str]:
        """For the hash of each long line the file that has it, or nothing if several do."""
        homes: dict[int, str] = {}
        for path in filter(language_of, self._paths):
            for key in {hash(k) for k in map(squeezed, self._text(path).split("\n")) if len(k) >= _DISTINCT_CHARS}:
                homes[key] = "" if key in homes else path
        return homes

    def _text(self, path: str) -> str:
        data = read_inside(self._top, path) if path in self._paths else None
        return (decoded(data) or "") if data and len(data) <= limits.SOURCE_FILE_BYTES else ""


def _is_an_edit(hunk: Hunk, moved: set[str]) -> bool:
    """Rather than a reformat, or a move of lines within the commit."""
    before, after = ([key for key in map(squeezed, lines) if key not in moved] for lines in (hunk.removed, hunk.added))
    return "".join(before) != "".join(after) and squeezed("".join(hunk.removed)) != squeezed("".join(hunk.added))
