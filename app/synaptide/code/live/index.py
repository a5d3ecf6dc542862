"""Indexes the files of each live source, and the names that they declare."""

import contextlib
import copy
import threading
import time
from collections.abc import Collection, Iterator

from synaptide.code.calls.name_index import NameIndex
from synaptide.code.renames import RECENT_SECONDS
from synaptide.core.view import Commit, View
from synaptide_adapters.checkouts.manifest import Manifest
from synaptide_schema.entries import EDGES_TO_BE_MADE, LiveFile
from synaptide_schema.layered_dict import layer_over
from synaptide_schema.record import Changeset

_MOST_RECENT = 20_000


class LiveIndex:
    def __init__(self) -> None:
        self._files: dict[str, dict[str, LiveFile]] = {}
        self._versions: dict[str, Manifest] = {}
        self._without_edges: dict[str, set[str]] = {}
        self._names: dict[str, NameIndex] = {}
        self._names_lock = threading.Lock()
        self._arrivals: dict[str, float] = {}

    def files(self, source: str) -> dict[str, LiveFile]:
        """Returns the source's files by their paths."""
        return self._files.get(source, {})

    def versions(self, source: str) -> Manifest:
        """Returns the version of each of the source's files."""
        return self._versions.get(source, {})

    def without_edges(self, source: str) -> Collection[str]:
        """Returns the paths of the files whose edges are not made yet. There are some until a first reading is over."""
        return self._without_edges.get(source, ())

    @contextlib.contextmanager
    def names(self, source: str) -> Iterator[NameIndex]:
        """Lends a plan the index of the source's names. The plan may change it, since the next loan resets it."""
        with self._names_lock:
            names = self._names.setdefault(source, NameIndex())
            names.level(self.files(source))
            yield names

    def recent_arrivals(self) -> list[str]:
        """Returns the ids of the nodes that were added in the last few minutes."""
        since = time.monotonic() - RECENT_SECONDS
        return [id for id, at in self._arrivals.items() if at > since]

    def layered(self, changes: Changeset) -> "LiveIndex":
        if not changes.has(LiveFile):
            return self
        index = copy.copy(self)
        index._files, index._versions = layer_over(self._files), layer_over(self._versions)
        index._without_edges = layer_over(self._without_edges)
        return index

    def prepare(self, view: View, changes: Changeset) -> Commit:
        old, new = changes.old.table(LiveFile).values(), changes.new.table(LiveFile).values()

        def commit() -> None:
            is_first_reading = not any(self.files(file.source) for file in new)
            if not is_first_reading and all(file.needs != EDGES_TO_BE_MADE for file in new):
                self._note_arrivals(changes)
            for file in old:
                del self._files.setdefault(file.source, {})[file.path]
                del self._versions.setdefault(file.source, {})[file.path]
                if file.needs == EDGES_TO_BE_MADE:
                    self._without_edges.setdefault(file.source, set()).discard(file.path)
            for file in new:
                if file.needs == EDGES_TO_BE_MADE:
                    self._without_edges.setdefault(file.source, set()).add(file.path)
                self._files.setdefault(file.source, {})[file.path] = file
                self._versions.setdefault(file.source, {})[file.path] = file.version
            if old:
                self._names = {source: names for source, names in list(self._names.items()) if self.files(source)}

        return commit

    def _note_arrivals(self, changes: Changeset) -> None:
        kept = {id: self._arrivals[id] for id in self.recent_arrivals()[-_MOST_RECENT:]}
        self._arrivals = kept | dict.fromkeys(changes.new.nodes.keys() - changes.old.nodes.keys(), time.monotonic())
