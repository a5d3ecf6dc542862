"""Cuts a document at its headings, and any other text into pieces."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from synaptide_adapters.extractors.decision_records import status_out_of_force
from synaptide_adapters.extractors.outline import FILE, PIECE, SECTION, FileOutline, Symbol, short_hash

_LABEL_CHARS = 100
_SECTION_CHARS = 4000
_PIECE_CHARS = 1500
_FENCE = re.compile(r"\s*(`{3,}|~{3,})")
_HASHES = re.compile(r" {0,3}(#{1,6})[ \t]+(.*?)[ \t#]*$")
_EQUALS = re.compile(r"(={1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r"""([=\-~^"'`#*+.:_])\1{2,}\s*$""")
_LISTING = re.compile(r"(-{4,}|\.{4,}|\+{4,}|/{4,})\s*$")
_WORDS = re.compile(r"\w[\w .:/@-]*")


class _Heading(NamedTuple):
    start: int
    """Counted from 0. An overline comes before the title."""
    line: int
    level: int
    title: str


def _markdown(lines: list[str]) -> Iterator[_Heading]:
    fence, first = "", 0
    if lines[0].rstrip() == "---":  # Front matter stays the file's own text.
        first = next((number + 1 for number, line in enumerate(lines) if number and line.rstrip() == "---"), 0)
    for number, line in enumerate(lines[first:], first):
        if marks := _FENCE.match(line):
            fence = marks[1] if not fence else "" if marks[1].startswith(fence) else fence
        elif fence:
            continue
        elif heading := _HASHES.match(line[:1000]):
            yield _Heading(number, number, len(heading[1]), heading[2])
        elif line[:1] in ("=", "-") and _UNDERLINE.match(line) and _stands_alone(lines, number - 1, first):
            yield _Heading(number - 1, number - 1, 1 if line[0] == "=" else 2, lines[number - 1])


def _stands_alone(lines: list[str], number: int, first: int) -> bool:
    is_text = number >= first and lines[number][:1].isalnum()
    return is_text and (number == first or not lines[number - 1].strip() or bool(_FENCE.match(lines[number - 1])))


def _restructured(lines: list[str]) -> Iterator[_Heading]:
    styles: dict[tuple[str, bool], int] = {}
    for number, line in enumerate(lines[1:]):
        title = lines[number]
        if _UNDERLINE.match(line) and title.strip() and not _UNDERLINE.match(title):
            has_overline = number > 0 and lines[number - 1] == line
            if has_overline or (not title[0].isspace() and (number == 0 or not lines[number - 1].strip())):
                level = styles.setdefault((line[0], has_overline), len(styles) + 1)
                yield _Heading(number - has_overline, number, level, title)


def _asciidoc(lines: list[str]) -> Iterator[_Heading]:
    block = ""
    for number, line in enumerate(lines):
        if marks := _LISTING.match(line):
            block = marks[1] if not block else "" if marks[1] == block else block
        elif not block and (heading := _EQUALS.match(line)):
            yield _Heading(number, number, len(heading[1]), heading[2])


_HEADINGS: dict[str, Callable[[list[str]], Iterator[_Heading]]] = {
    **dict.fromkeys(("md", "markdown", "mdx", "mdc", "cursorrules", "windsurfrules", "clinerules"), _markdown),
    **dict.fromkeys(("rst", "rest"), _restructured),
    **dict.fromkeys(("adoc", "asciidoc"), _asciidoc),
}


def is_document(path: str) -> bool:
    return path.rpartition(".")[2].lower() in _HEADINGS


def read_text(path: str, text: str) -> FileOutline:
    lines = text.removesuffix("\n").split("\n")
    symbols = [Symbol(FILE, "", "", 1, 1, len(lines))]
    if find_headings := _HEADINGS.get(path.rpartition(".")[2].lower()):
        _add_sections(symbols, lines, [heading for heading in find_headings(lines) if heading.title.strip()])
    else:
        for start, end in list(_stretches(lines, 0, len(lines), _PIECE_CHARS))[1:]:  # The first is the file's own.
            name = found[0].strip()[:_LABEL_CHARS] if (found := _WORDS.search("\n".join(lines[start:end]))) else "…"
            symbols.append(Symbol(PIECE, name, name, start + 1, start + 1, end))
    status = status_out_of_force(path, text) if find_headings else ""
    for symbol in symbols:
        symbol.signature = status
        # A section's heading is its name, and no part of what it says.
        words = "".join("".join(lines[symbol.line - (symbol.type != SECTION) : symbol.end]).split()).lstrip("=-~^")
        symbol.hash, symbol.size = short_hash(words.encode()), len(words)
        symbol.body_hash = symbol.hash if len(words) > _LABEL_CHARS else ""
    return FileOutline(symbols)


def _add_sections(symbols: list[Symbol], lines: list[str], headings: list[_Heading]) -> None:
    starts = [*(heading.start for heading in headings), len(lines)]
    _add_continuations(symbols, lines, 0, 0, starts[0])
    open_sections: list[tuple[int, int]] = []
    for heading, following in zip(headings, starts[1:], strict=True):
        while open_sections and open_sections[-1][0] >= heading.level:
            open_sections.pop()
        parent, title = open_sections[-1][1] if open_sections else 0, heading.title.strip()[:_LABEL_CHARS]
        open_sections.append((heading.level, len(symbols)))
        symbols.append(Symbol(SECTION, title, title, heading.start + 1, heading.line + 1, following, parent))
        for _, place in open_sections:
            symbols[place].end = following
        _add_continuations(symbols, lines, len(symbols) - 1, heading.start, following)


def _add_continuations(symbols: list[Symbol], lines: list[str], parent: int, start: int, end: int) -> None:
    for number, (first, last) in enumerate(list(_stretches(lines, start, end, _SECTION_CHARS))[1:], 2):
        name = f"{symbols[parent].name} (part {number})".strip()
        symbols.append(Symbol(PIECE, name, name, first + 1, first + 1, last, parent))


def _stretches(lines: list[str], start: int, end: int, chars: int) -> Iterator[tuple[int, int]]:
    """Each ends after about so many characters, before a paragraph or a line that is not indented if there is one."""
    sizes = [0, *accumulate(len(line) + 1 for line in lines[start:end])]
    first = start
    while True:
        before = sizes[start - first]
        for number in range(first + bisect_right(sizes, before + chars), end):
            line, size = lines[number], sizes[number - first] - before
            opens = line[:1].strip() and (not lines[number - 1].strip() or size > 1.5 * chars)
            if line.strip() and (opens or size > 2 * chars):
                break
        else:
            yield start, end
            return
        yield start, number
        start = number
