"""Indexes the files of each live source, and the names that they declare."""

import contextlib
import copy
import threading
import time
from collections.abc import Iterator

from synaptide.code.calls.name_index import NameIndex
from synaptide.code.renames import RECENT_SECONDS
from synaptide.core.view import Commit, View
from synaptide_adapters.checkouts.manifest import Manifest
from synaptide_schema.entries import LiveFile
from synaptide_schema.layered_dict import layer_over
from synaptide_schema.record import Changeset

_MOST_RECENT = 20_000


class LiveIndex:
    def __init__(self) -> None:
        self._files: dict[str, dict[str, LiveFile]] = {}
        self._versions: dict[str, Manifest] = {}
        self._names: dict[str, NameIndex] = {}
        self._names_lock = threading.Lock()
        self._arrivals: dict[str, float] = {}

    def files(self, source: str) -> dict[str, LiveFile]:
        """Returns the source's files by their paths."""
        return self._files.get(source, {})

    def versions(self, source: str) -> Manifest:
        """Returns the version of each of the source's files."""
        return self._versions.get(source, {})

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

    def forget_arrivals(self) -> None:
        self._arrivals = {}

    def layered(self, changes: Changeset) -> "LiveIndex":
        if not changes.has(LiveFile):
            return self
        index = copy.copy(self)
        index._files, index._versions = layer_over(self._files), layer_over(self._versions)
        return index

    def prepare(self, view: View, changes: Changeset) -> Commit:
        old, new = changes.old.table(LiveFile).values(), changes.new.table(LiveFile).values()

        def commit() -> None:
            is_first_reading = not any(self.files(file.source) for file in new)
            if not is_first_reading:
                self._note_arrivals(changes)
            for file in old:
                del self._files.setdefault(file.source, {})[file.path]
                del self._versions.setdefault(file.source, {})[file.path]
            for file in new:
                self._files.setdefault(file.source, {})[file.path] = file
                self._versions.setdefault(file.source, {})[file.path] = file.version
            if old:
                self._names = {source: names for source, names in list(self._names.items()) if self.files(source)}

        return commit

    def _note_arrivals(self, changes: Changeset) -> None:
        kept = {id: self._arrivals[id] for id in self.recent_arrivals()[-_MOST_RECENT:]}
        self._arrivals = kept | dict.fromkeys(changes.new.nodes.keys() - changes.old.nodes.keys(), time.monotonic())
