"""Each source's commits by their words, and the nodes that they changed."""

import copy
import re
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synaptide.core.view import Commit, View
from synaptide.history.edit_index import EditIndex
from synaptide.index.arrays import Floats, Slots
from synaptide.index.counting import Texts
from synaptide.index.postings import Postings
from synaptide_schema.entries import GitCommit, NodeHistory
from synaptide_schema.ids import digest, make_id, source_of
from synaptide_schema.layered_dict import layer_over
from synaptide_schema.record import Changeset

_TRAILER = re.compile(r"^[\w-]+-by: .*\n?|^Change-Id: .*\n?", re.IGNORECASE | re.MULTILINE)


def commit_id(source: str, key: str) -> str:
    return make_id(source, f"commit/{key}")


def copies_of(commit: GitCommit) -> str:
    return digest(commit.source, str(int(commit.at)), commit.message.partition("\n")[0])


def own_words(commit: GitCommit) -> str:
    """Its message, without the lines that sign it."""
    return _TRAILER.sub("", commit.message).strip()


class Ties(NamedTuple):
    """Two arrays of one length: a commit's place, and the slot of a node that it changed."""

    commits: Slots
    nodes: Slots
    shares: Floats
    """What each node is credited with. It is less where the commit changed many."""

    @classmethod
    def of(cls, pairs: list[tuple[int, int]]) -> "Ties":
        commits, nodes = np.array(pairs, np.intp).reshape(-1, 2).T.copy()
        return cls(commits, nodes, np.bincount(commits).astype(np.float32)[commits] ** np.float32(-0.5))


class History:
    """One source's commits, indexed when they are first asked for."""

    def __init__(self) -> None:
        self.commits: dict[str, GitCommit] = {}
        self.changed: dict[str, NodeHistory] = {}
        self._ties: tuple[Ties, Ties] | None = None

    def layered(self) -> "History":
        """Returns a copy in which the commits can be tied to other nodes. The index of their words stays shared."""
        _ = self.postings, self.times, self.edits
        history = copy.copy(self)
        history.changed = layer_over(self.changed)
        return history

    def clear(self, words_too: bool) -> None:
        self._ties = None
        for name in ("in_order", "times", "postings", "edits") if words_too else ():
            self.__dict__.pop(name, None)

    @cached_property
    def in_order(self) -> list[GitCommit]:
        """Oldest first. A commit's place here is its slot in the postings."""
        return sorted(self.commits.values(), key=lambda commit: (commit.at, commit.key))

    @cached_property
    def times(self) -> NDArray[np.float64]:
        return np.array([commit.at for commit in self.in_order])

    @cached_property
    def postings(self) -> Postings:
        postings, texts = Postings(), Texts()
        for place, commit in enumerate(self.in_order):
            texts.add(place, [(own_words(commit), 1)])
        postings.prepare(Texts(), texts)()
        return postings

    @cached_property
    def edits(self) -> EditIndex:
        return EditIndex(self.commits.values())

    def ties(self, view: View) -> tuple[Ties, Ties]:
        """Those to files, and those to symbols."""
        if not (ties := self._ties):
            places = {commit.key: place for place, commit in enumerate(self.in_order)}
            files: list[tuple[int, int]] = []
            symbols: list[tuple[int, int]] = []
            for id, history in self.changed.items():
                slot, pairs = view.slots[id], files if view.record.nodes[id].is_file else symbols
                pairs += [(places[key], slot) for key, _ in history.commits if key in places]
            ties = self._ties = Ties.of(files), Ties.of(symbols)
        return ties


class HistoryIndex:
    def __init__(self) -> None:
        self.sources: dict[str, History] = {}

    def commits(self, source: str) -> dict[str, GitCommit]:
        return self.sources[source].commits if source in self.sources else {}

    def layered(self, changes: Changeset) -> "HistoryIndex":
        ids = (*changes.old.table(NodeHistory), *changes.new.table(NodeHistory))
        if not ids:
            return self
        index, concerned = HistoryIndex(), set(map(source_of, ids))
        index.sources = {name: each.layered() if name in concerned else each for name, each in self.sources.items()}
        return index

    def prepare(self, view: View, changes: Changeset) -> Commit:
        def of(source: str, words_too: bool) -> History:
            history = self.sources.get(source) or self.sources.setdefault(source, History())
            history.clear(words_too)
            return history

        def commit() -> None:
            for row in changes.old.table(GitCommit).values():
                del of(row.source, True).commits[row.key]
            for row in changes.new.table(GitCommit).values():
                of(row.source, True).commits[row.key] = row
            for id in changes.old.table(NodeHistory):
                del of(source_of(id), False).changed[id]
            for id, history in changes.new.table(NodeHistory).items():
                of(source_of(id), False).changed[id] = history

        return commit
