"""The files of each live source, and what is derived from them."""

import time

from synaptide.code.calls.name_index import NameIndex
from synaptide.core.view import Commit, View
from synaptide_adapters.checkouts.manifest import Manifest
from synaptide_schema.entries import LiveFile
from synaptide_schema.record import Changeset

RECENT_SECONDS = 600
"""Code is often moved in two saves. They are taken for one move if they lie this close together."""
_MOST_RECENT = 20_000


class LiveIndex:
    def __init__(self) -> None:
        self._files: dict[str, dict[str, LiveFile]] = {}
        self._stored: dict[str, Manifest] = {}
        self._names: dict[str, NameIndex] = {}
        self._arrivals: dict[str, float] = {}

    def files(self, source: str) -> dict[str, LiveFile]:
        """As they are shown, which may be through an overlay."""
        return self._files.get(source, {})

    def stored(self, source: str) -> Manifest:
        """The versions in the record, whatever overlay is shown."""
        return self._stored.get(source, {})

    def names(self, source: str) -> NameIndex:
        """For a plan, which runs in the writer's turn and may change it."""
        names = self._names.setdefault(source, NameIndex())
        names.level(self.files(source))
        return names

    def recent_arrivals(self) -> list[str]:
        """The ids of the nodes that came lately."""
        since = time.monotonic() - RECENT_SECONDS
        return [id for id, at in self._arrivals.items() if at > since]

    def prepare(self, view: View, changes: Changeset) -> Commit:
        old, new = changes.old.table(LiveFile).values(), changes.new.table(LiveFile).values()

        def commit() -> None:
            if not changes.is_overlay:
                if any(self._stored.get(file.source) for file in new):
                    self._note_arrivals(changes)
                for file in old:
                    del self._stored[file.source][file.path]
                for file in new:
                    self._stored.setdefault(file.source, {})[file.path] = file.version
            for file in old:
                del self._files[file.source][file.path]
            for file in new:
                self._files.setdefault(file.source, {})[file.path] = file
            if old:
                self._names = {name: names for name, names in self._names.items() if self._files.get(name)}

        return commit

    def _note_arrivals(self, changes: Changeset) -> None:
        kept = {id: self._arrivals[id] for id in self.recent_arrivals()[-_MOST_RECENT:]}
        self._arrivals = kept | dict.fromkeys(changes.new.nodes.keys() - changes.old.nodes.keys(), time.monotonic())
