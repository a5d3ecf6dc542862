"""Finds a symbol's own lines in the text of its file."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from synaptide.core.draft import Draft
from synaptide_schema.entries import SymbolText
from synaptide_schema.ids import digest
from synaptide_schema.rows import DOCSTRING, Node
from synaptide_schema.symbols import is_extracted

KEPT_CHARS = 8000
HEAD_LINES = 12
"""A symbol's name comes within this many lines of its start, after any annotations."""
_MOST_ON_A_LINE = 8
"""More symbols than this on one line are minified code, where none has lines of its own."""

_LINE_END = re.compile(r"\r\n|\r|\n")
_NAME = re.compile(r"\w+")
_GOES_ON = re.compile(r"[)\]}{#]|//|/\*|\*|end\b|where\b|\"\"\"|'''")
_BRACKET = re.compile(r"\s*(?:[)\]}{]|end\b)")
_DEFINES = re.compile(r"\s*(?:(?:export|default|pub|async) )*(?:def|class|func|fn|fun|function) ")
_LEADS_IN = re.compile(r"$|@|#|//|/\*|\*")


class Gap(NamedTuple):
    """Where something forgotten starts. Its lines are nobody's."""

    line: int
    name: str
    """The hash of its name, if it is a symbol of code."""

    @classmethod
    def of(cls, node: Node) -> "Gap | None":
        if not node.line or node.line < 0 or node.is_file:
            return None
        return cls(node.line, digest(name) if (name := _name_of(node)) else "")


def drop_lines_around(draft: Draft, node: Node) -> None:
    """Drops the text of whatever else holds the node's first line. The next sync takes it anew, with a gap."""
    if not (gap := Gap.of(node)):
        return
    for other in (*draft.view.in_file(node.file), *draft.view.forgotten_in_file(node.file)):
        entry = draft.get(SymbolText, other.id) if other.source == node.source and not is_extracted(other) else None
        if entry and other.line and 0 <= gap.line - other.line <= entry.text.count("\n"):
            draft.drop(entry)


def own_lines(text: str, nodes: Collection[Node], gaps: Collection[Gap] = ()) -> Iterator[tuple[Node, SymbolText]]:
    """Each symbol's lines, up to the end of its block or the next symbol, whichever comes first.

    A symbol that is no longer where the graph says is passed over: the file is newer than the graph. If that symbol
    is a forgotten one, the whole file is, since its lines may now lie anywhere.
    """
    lines = _LINE_END.split(text.removeprefix("\ufeff"))
    symbols = [(node.line, node) for node in nodes if node.line and node.line > 0 and node.kind != DOCSTRING]
    sharing, hidden = Counter(line for line, _ in symbols), {gap.line for gap in gaps}
    starts = sorted(sharing.keys() | hidden)

    def lines_from(line: int) -> list[str]:
        following = bisect_right(starts, line)
        return lines[line - 1 : starts[following] - 1 if following < len(starts) else None]

    if any(gap.name and not _opens_with(lines_from(gap.line), gap.name) for gap in gaps):
        return
    for line, node in symbols:
        if line in hidden or sharing[line] > _MOST_ON_A_LINE or not (own := lines_from(line)):
            continue
        if node.kind == "code" and not node.is_file:
            name = _name_of(node)
            if name not in "\n".join(own[:HEAD_LINES]) or (name and gaps and not _opens_with(own, digest(name))):
                continue
            own = _block(own, name)
        if node.kind == "code" and not node.label.endswith(")"):
            own = _before_definitions(own, node.is_file)
        while len(own) > 1 and node.kind == "code" and _LEADS_IN.match(own[-1].strip()):
            own.pop()
        telling = "\n".join(each.rstrip() for each in own if each.strip())
        yield node, SymbolText((node.id,), "\n".join(own).rstrip()[:KEPT_CHARS], digest(telling))


def _name_of(node: Node) -> str:
    names = _NAME.findall(node.label) if node.kind == "code" else []
    return names[-1] if names else ""


def _opens_with(lines: list[str], hashed_name: str) -> bool:
    """Whether these lines start with the symbol of this name, and not within the one before it."""
    head = [line for line in lines[:HEAD_LINES] if line.strip()]
    named = next((line for line in head if hashed_name in map(digest, _NAME.findall(line))), None)
    return named is not None and _indent(head[0]) == _indent(named) and not _BRACKET.match(head[0])


def _block(lines: list[str], name: str) -> list[str]:
    """Up to the first line after the name's that is indented no deeper and is no bracket or comment."""
    head = next(number for number, line in enumerate(lines) if name in line)
    depth = _indent(lines[head])
    in_string = False
    for number, line in enumerate(lines[head + 1 :], head + 1):
        if not in_string and line.strip() and _indent(line) <= depth and not _GOES_ON.match(line.lstrip()):
            return lines[:number]
        in_string ^= line.count('"""') % 2 == 1
    return lines


def _before_definitions(lines: list[str], is_file: bool) -> list[str]:
    """A file or a class does not take over a member that the graph lacks."""
    openings = [number for number, line in enumerate(lines) if _DEFINES.match(line)]
    members = [number for number in openings if is_file or _indent(lines[number]) > _indent(lines[0])]
    return lines[: members[0]] if members else lines


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
