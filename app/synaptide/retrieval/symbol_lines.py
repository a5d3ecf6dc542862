"""A symbol's own lines of source: finding them in a file, and how the record keeps them."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import orjson

from synaptide.core.view import View
from synaptide_schema.codec import to_json
from synaptide_schema.ids import digest
from synaptide_schema.record import Record
from synaptide_schema.rows import Entry, Node

SHELF = "source-text"
CHANGED_SHELF = "changed"
"""An entry says that its fact was written about other lines than its symbol has now, and holds their digest."""
KEPT_CHARS = 8000
HEAD_LINES = 12
"""A symbol's name comes within this many lines of its start, after any annotations."""
DOCSTRING = "rationale"

_LINE_END = re.compile(r"\r\n|\r|\n")
_NAME = re.compile(r"\w+")
_GOES_ON = re.compile(r"[)\]}{#]|//|/\*|\*|end\b|where\b|\"\"\"|'''")
_DEFINES = re.compile(r"\s*(?:(?:export|default|pub|async) )*(?:def|class|func|fn|fun|function) ")
_LEADS_IN = re.compile(r"$|@|#|//|/\*|\*")


class Lines(NamedTuple):
    text: str
    digest: str
    """Of all the lines, though a very long text is cut. Blank lines and trailing spaces do not count."""

    def entry(self, id: str) -> Entry:
        return Entry(SHELF, "", (id,), to_json(self._asdict()))

    @classmethod
    def from_entry(cls, entry: Entry) -> "Lines":
        return cls(**orjson.loads(entry.data))


def lines_of(view: View, id: str) -> Lines | None:
    entry = view.record.entries.get((SHELF, "", (id,)))
    return entry and Lines.from_entry(entry)


def lines_in(record: Record) -> dict[str, Lines]:
    return {entry.ends[0]: Lines.from_entry(entry) for entry in record.entries.values() if entry.shelf == SHELF}


def is_changed(view: View, id: str) -> bool:
    return any(entry.shelf == CHANGED_SHELF and entry.ends[0] == id for entry in view.at(Entry, id))


def own_lines(text: str, nodes: Collection[Node], forgotten: Iterable[Node] = ()) -> Iterator[tuple[Node, Lines]]:
    """Each symbol's lines, up to the end of its block or the next symbol, whichever comes first.

    A symbol that is no longer where the graph says is passed over: the file is newer than the graph.
    """
    lines = _LINE_END.split(text.removeprefix("\ufeff"))
    symbols = [(node.line, node) for node in nodes if node.line and node.line > 0 and node.kind != DOCSTRING]
    hidden = {node.line for node in forgotten if node.line and node.kind != DOCSTRING}
    starts = sorted({line for line, _ in symbols} | hidden)
    for line, node in symbols:
        following = bisect_right(starts, line)
        own = lines[line - 1 : starts[following] - 1 if following < len(starts) else None]
        if not own or line in hidden:
            continue
        if node.kind == "code" and not node.is_file:
            names, head = _NAME.findall(node.label), "\n".join(own[:HEAD_LINES])
            if names and names[-1] not in head:
                continue
            own = _block(own, names[-1] if names else "")
        if node.kind == "code" and not node.label.endswith(")"):
            own = _before_definitions(own, node.is_file)
        while len(own) > 1 and node.kind == "code" and _LEADS_IN.match(own[-1].strip()):
            own.pop()
        telling = "\n".join(each.rstrip() for each in own if each.strip())
        yield node, Lines("\n".join(own).rstrip()[:KEPT_CHARS], digest(telling))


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
    """A file or a class does not take over a member that the graph lacks, which may have been forgotten for good."""
    openings = [number for number, line in enumerate(lines) if _DEFINES.match(line)]
    members = [number for number in openings if is_file or _indent(lines[number]) > _indent(lines[0])]
    return lines[: members[0]] if members else lines


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
