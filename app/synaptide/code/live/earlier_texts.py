"""Keeps the texts that were replaced lately, so that an agent's edit can be compared with what was there."""

import copy
import threading
from collections import OrderedDict
from collections.abc import Iterable

from synaptide.code.text import file_text
from synaptide.core.view import Commit, View
from synaptide_schema.entries import ErasedText, LiveFile
from synaptide_schema.record import Changeset
from synaptide_schema.rows import Tombstone

_MOST_FILES_AT_ONCE = 200
"""More files change at once when a branch is switched or a project is generated, which is no edit to look at."""
_MOST_CHARS = 10_000_000


class EarlierTexts:
    """It is an index, so that it hears of every change. Nothing of it is stored."""

    def __init__(self) -> None:
        self._texts: OrderedDict[tuple[str, str, str], str] = OrderedDict()
        self._lock = threading.Lock()
        self._is_a_layer = False

    def text_of(self, file: LiveFile) -> str | None:
        return self._texts.get((file.source, file.path, file.version))

    def just_before(self, file: LiveFile) -> LiveFile | None:
        """Returns the file at the last of its other versions that is kept."""
        with self._lock:
            versions = [key[2] for key in self._texts if key[:2] == file.identity and key[2] != file.version]
        return file._replace(version=versions[-1]) if versions else None

    def layered(self, changes: Changeset) -> "EarlierTexts":
        """An overlay's own versions are kept as they come, since no changeset takes them away again."""
        if not changes.has(LiveFile):
            return self
        layer = copy.copy(self)
        layer._is_a_layer = True
        return layer

    def prepare(self, view: View, changes: Changeset) -> Commit:
        if not self._is_a_layer and (changes.erases or changes.has(Tombstone, ErasedText)):
            return self._texts.clear
        old, new = changes.old.table(LiveFile), changes.new.table(LiveFile)
        replaced = [file for key, file in old.items() if key not in new or new[key].version != file.version]
        arriving = [file for key, file in new.items() if key not in old or old[key].version != file.version]
        self._keep(view, replaced)
        return lambda: self._keep(view, arriving if self._is_a_layer else [])

    def _keep(self, view: View, files: Iterable[LiveFile]) -> None:
        unknown = [file for file in files if self.text_of(file) is None]
        if not 0 < len(unknown) <= _MOST_FILES_AT_ONCE:
            return
        texts = {(file.source, file.path, file.version): file_text(view, file.source, file.path) for file in unknown}
        with self._lock:
            self._texts.update(texts)
            chars = sum(map(len, self._texts.values()))
            while chars > _MOST_CHARS:
                chars -= len(self._texts.popitem(last=False)[1])
