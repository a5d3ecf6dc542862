"""Which commits tell why a symbol is as it is, and what each says."""

import re
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate

from synaptide.code.text import text_of
from synaptide.code.written_refs import qualified_name
from synaptide.core.view import View
from synaptide.history.index import HistoryIndex, commit_id, own_words
from synaptide.history.reverts import is_revert
from synaptide.index.terms import terms
from synaptide_schema import limits
from synaptide_schema.api.facts import NodeEdge, NodeInfo
from synaptide_schema.api.history import COMMIT, CommitInfo
from synaptide_schema.entries import GitCommit, NodeHistory
from synaptide_schema.ids import KEY_CHARS, gid_of
from synaptide_schema.lines import COMPLETE, line_mark, marks_in
from synaptide_schema.rows import Node
from synaptide_schema.symbols import symbol_props
from synaptide_schema.times import iso

_REF = re.compile(rf"(?:([\w.-]+):commit/)?([0-9a-f]{{7,{KEY_CHARS}}})[0-9a-f]{{0,52}}", re.IGNORECASE)
_BREAK = re.compile(r"(?<=[(\[{,])|(?=[)\]}.])")
"""A formatter may break a line at these places."""
_PARTS_OF_A_LINE = 16
_WITHHELD = re.compile(r"\[(?:masked:|erased])")
"""A line from which something was cut no longer has the mark that it was traced by."""
_WORDY_CHARS = 500
"""A text this long holds words by chance, and they count half."""
_EXPLAINING_CHARS = 100
"""A message this long says why, and not only what."""


def hash_in(ref: str) -> tuple[str | None, str] | None:
    """Returns the source, if the ref has one, and the start of a commit's hash. None if it is no ref of a commit."""
    found = _REF.fullmatch(ref)
    return (found[1], found[2].lower()) if found else None


def commit_named(view: View, ref: str, source: str | None) -> GitCommit | None:
    """By its id, or by its hash or the start of it."""
    found = hash_in(ref)
    if not found:
        return None
    named_source, start = found
    sources = view.index(HistoryIndex).sources
    names = [name for name in sources if (named_source or source) in (None, name) and view.caller.reaches(name)]
    fitting = [commit for name in names for key, commit in sources[name].commits.items() if key.startswith(start)]
    return fitting[0] if len(fitting) == 1 else None


def describe_commit(commit: GitCommit) -> CommitInfo:
    id, message = commit_id(commit.source, commit.key), own_words(commit)
    return CommitInfo(id=id, at=iso(commit.at), author=commit.author, message=message, is_revert=is_revert(message))


class _PresentLines:
    """Knows the lines of a symbol's code by their marks, however a formatter has broken or joined them."""

    def __init__(self, code: str, marks: set[str]) -> None:
        self._code, self._marks = code, marks

    def has_none_of(self, marks: set[str]) -> bool:
        """Tells whether it is certain that no line of the commit with these marks is in the code."""
        if COMPLETE not in marks:
            return False
        own = marks - {COMPLETE}
        if not own:
            return True
        is_whole = len(self._code) < limits.TEXT_CHARS and not _WITHHELD.search(self._code)
        return is_whole and own.isdisjoint(self._marks) and own.isdisjoint(self._in_other_layouts)

    @cached_property
    def _in_other_layouts(self) -> set[str]:
        parts = [part for line in self._code.split("\n") for part in _BREAK.split(line) if part.strip()]
        runs = (accumulate(parts[first : first + _PARTS_OF_A_LINE]) for first in range(len(parts)))
        return {line_mark(line) for run in runs for line in run}


def commits_of(view: View, node: Node, asked: Mapping[str, float] | None = None) -> list[CommitInfo]:
    """Those that fit the `asked` terms best, by their message or their lines. Among equals the most telling first.

    That is reverts, then those whose lines still stand, then those that explain themselves, then the newest.
    """
    history, props = view.get(NodeHistory, node.id), symbol_props(node)
    if not (history and props):
        return []
    code = text_of(view, node)
    lines = {line_mark(line): (n, line) for n, line in enumerate(code.split("\n"), props.start)}
    present = _PresentLines(code, set(lines))
    own_name, known = set(terms(node.label)), view.index(HistoryIndex).commits(node.source)
    name = node.file if node.is_file else f"{node.file}::{qualified_name(view, node)}"
    ranked = []
    # A line that several commits have written is the latest one's.
    for key, marks in sorted((tie for tie in history.commits if tie[0] in known), key=lambda tie: -known[tie[0]].at):
        standing = sorted(lines.pop(mark) for mark in set(marks_in(marks)) if mark in lines)
        info = describe_commit(known[key])
        info["about"], info["lines"] = name, [number for number, _ in standing]
        info["is_overtaken"] = not standing and present.has_none_of(set(marks_in(marks)))
        texts = (info["message"], " ".join(line for _, line in standing)) if asked else ()
        held = (sum((asked or {}).get(term, 0) for term in set(terms(text)) - own_name) for text in texts)
        fit = sum(share / (1 + len(text) / _WORDY_CHARS) for share, text in zip(held, texts, strict=True))
        explains = len(info["message"]) >= _EXPLAINING_CHARS
        ranked.append(((fit, info["is_revert"], bool(standing), explains, known[key].at), info))
    return [info for _, info in sorted(ranked, key=lambda pair: pair[0], reverse=True)]


def changed_by(view: View, commit: GitCommit) -> list[Node]:
    changed = view.index(HistoryIndex).sources[commit.source].changed
    return [view.record.nodes[id] for id, each in changed.items() if commit.key in dict(each.commits)]


def show_commit(view: View, commit: GitCommit, limit: int) -> NodeInfo:
    id, nodes = commit_id(commit.source, commit.key), sorted(changed_by(view, commit))
    return NodeInfo(
        id=id,
        source=commit.source,
        gid=gid_of(id),
        kind=COMMIT,
        label=commit.message.partition("\n")[0],
        text=commit.message,
        file="",
        line=None,
        at=iso(commit.at),
        properties={"author": commit.author},
        edges=[
            NodeEdge(relation="changed", direction="out", id=n.id, label=n.label, kind=n.kind) for n in nodes[:limit]
        ],
        truncated=len(nodes) > limit,
    )
