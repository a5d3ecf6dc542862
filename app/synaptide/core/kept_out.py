"""Knows which symbols may lie in files that a sparse checkout keeps out, and that have therefore not been read."""

import posixpath
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from synaptide_adapters.checkouts.manifest import KEPT_OUT
from synaptide_schema.entries import LiveFile
from synaptide_schema.ids import make_id, slug
from synaptide_schema.record import Changeset


class KeptOut(NamedTuple):
    rows: frozenset[LiveFile] = frozenset()
    """Each stands for a file or a whole folder."""
    starts: frozenset[str] = frozenset()
    """The id of a symbol starts with its path, so these are the starts of the ids that may lie there."""

    def after(self, changes: Changeset) -> "KeptOut":
        """Returns what is kept out once the changeset is applied."""
        old, new = _kept_out(changes.old.table(LiveFile).values()), _kept_out(changes.new.table(LiveFile).values())
        if not (old or new):
            return self
        rows = (self.rows - old) | new
        paths = ((row.source, path) for row in rows for path in (row.path, posixpath.splitext(row.path)[0]))
        return KeptOut(rows, frozenset(make_id(source, slug(path)) for source, path in paths))

    def may_hold(self, id: str) -> bool:
        """Tells whether the symbol with this id may lie in a file that is kept out."""
        return not self.starts.isdisjoint(accumulate(id.split("_"), "{}_{}".format))


def _kept_out(files: Iterable[LiveFile]) -> set[LiveFile]:
    return {file for file in files if file.version == KEPT_OUT}
