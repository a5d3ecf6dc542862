"""Which commits tell why a symbol is as it is, and what each says."""

import re
from collections.abc import Mapping

from synaptide.code.text import text_of
from synaptide.code.written_refs import qualified_name
from synaptide.core.view import View
from synaptide.history.index import HistoryIndex, commit_id, own_words
from synaptide.index.terms import terms
from synaptide_schema.api.facts import NodeEdge, NodeInfo
from synaptide_schema.api.history import COMMIT, CommitInfo
from synaptide_schema.entries import GitCommit, NodeHistory
from synaptide_schema.ids import KEY_CHARS, gid_of
from synaptide_schema.lines import line_mark, marks_in
from synaptide_schema.rows import Node
from synaptide_schema.symbols import symbol_props
from synaptide_schema.times import iso

_REVERT = re.compile(r"\A[^\n]{0,30}\b(?:revert|back(?:ed)? out|roll(?:ed)? ?back)|^This reverts ", re.I | re.MULTILINE)
_REF = re.compile(rf"(?:([\w.-]+):commit/)?([0-9a-f]{{7,{KEY_CHARS}}})[0-9a-f]{{0,52}}", re.IGNORECASE)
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
    is_revert = bool(_REVERT.search(message))
    return CommitInfo(id=id, at=iso(commit.at), author=commit.author, message=message, is_revert=is_revert)


def commits_of(view: View, node: Node, asked: Mapping[str, float] | None = None) -> list[CommitInfo]:
    """Those that fit the `asked` terms best, by their message or their lines. Among equals the most telling first.

    That is reverts, then those whose lines still stand, then those that explain themselves, then the newest.
    """
    history, props = view.get(NodeHistory, node.id), symbol_props(node)
    if not (history and props):
        return []
    lines = {line_mark(line): (n, line) for n, line in enumerate(text_of(view, node).split("\n"), props.start)}
    own_name, known = set(terms(node.label)), view.index(HistoryIndex).commits(node.source)
    name = node.file if node.is_file else f"{node.file}::{qualified_name(view, node)}"
    ranked = []
    # A line that several commits have written is the latest one's.
    for key, marks in sorted((tie for tie in history.commits if tie[0] in known), key=lambda tie: -known[tie[0]].at):
        standing = sorted(lines.pop(mark) for mark in set(marks_in(marks)) if mark in lines)
        info = describe_commit(known[key])
        info["about"], info["lines"] = name, [number for number, _ in standing]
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
