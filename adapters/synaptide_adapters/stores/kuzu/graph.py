"""The rows as a graph for Cypher. It follows the file of rows, so no write waits for the engine."""

import contextlib
import logging
import math
import shutil
import threading
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

from synaptide_adapters.stores.base import Query, Rows
from synaptide_adapters.stores.kuzu.child import Child
from synaptide_adapters.stores.kuzu.graph_files import GraphFiles
from synaptide_adapters.stores.kuzu.row_file import RowFile
from synaptide_adapters.system.durable import PARTIAL_SUFFIX
from synaptide_adapters.system.idle import IdleTimer
from synaptide_schema.errors import Damaged, Invalid, SynaptideError
from synaptide_schema.record import Changeset, Record

log = logging.getLogger(__name__)

_MIB = 2**20
_WORTH_A_GRAPH = _MIB // 16
"""A smaller brain gets its graph at the first query."""
_FAR_BEHIND = _MIB
"""A query brings the graph level. Once there has been one, more than this is taken in before the next."""
# A row changed in place costs about ten times one written by a rebuild, and a rebuild has a fixed cost besides.
_LOG_SHARE = 1 / 4
_SHORT_LOG = 4 * _MIB
_MOST_TRANSACTIONS = 500
"""The engine keeps about 180 KB for each one in its log."""
_CHILD_MEMORY = 300 * _MIB
_IDLE_SECONDS = 120
_QUIET_SECONDS = 1
_PATIENCE_SECONDS = 10
_LEFT_OVER = ("graph-*", "rehearsal", f"*{PARTIAL_SUFFIX}", "generation-*", "first-*", "current.json")
"""The last three are of format 1."""


class Graph:
    def __init__(self, rows: RowFile) -> None:
        self._rows, self._folder = rows, rows.path.parent
        self._files = GraphFiles(self._folder, rows.generation)
        self._stamp: object = None
        self._child: Child | None = None
        self._rebuilding = threading.RLock()
        self._querying = threading.RLock()
        """Where both are held, `_rebuilding` is taken first."""
        self._is_closed = self._is_in_use = False
        self._due_since = 0.0
        self._idle = IdleTimer(_IDLE_SECONDS, self._rest)
        self._quiet = IdleTimer(_QUIET_SECONDS, self._follow)
        if self._behind() < 0:  # A copy of the folder has a later graph than its rows.
            self._files.drop()
        self._sweep()
        self.notice_change()

    def notice_change(self) -> None:
        """The work waits for a pause in the writes, but not for ever."""
        if self._wants_rebuilding() or self._wants_catching_up():
            self._due_since = self._due_since or time.monotonic()
            self._quiet.touch(postpones=time.monotonic() - self._due_since < _PATIENCE_SECONDS)

    def _log_bytes(self) -> int:
        return self._rows.end.offset - self._rows.base.offset

    def _longest_log(self) -> float:
        return max(_LOG_SHARE * self._rows.base.offset, _SHORT_LOG)

    def _behind(self) -> int:
        return self._rows.end.offset - note.level.offset if (note := self._files.note) else 0

    def _wants_catching_up(self) -> bool:
        return self._is_in_use and self._behind() > _FAR_BEHIND

    def _wants_rebuilding(self) -> bool:
        if not (note := self._files.note):
            return self._rows.end.offset > _WORTH_A_GRAPH
        return self._log_bytes() > self._longest_log() or note.transactions > _MOST_TRANSACTIONS

    def _follow(self) -> None:
        self._due_since = 0
        try:
            with self._rebuilding:
                if not self._is_closed and self._wants_rebuilding():
                    self.rebuild()
                elif not self._is_closed and self._wants_catching_up():
                    with self._querying:
                        was_resting = not self._child
                        self._level_child()
                        if was_resting:
                            self._end_child()
        except (RuntimeError, OSError, SynaptideError) as error:
            log.warning("The graph for Cypher is left behind, until a query asks for it. %s", error)

    def rebuild(self, erasing: Changeset | None = None) -> None:
        """Writes the rows and the graph anew, while queries go on. So do writes, unless one is passed."""
        with self._rebuilding:
            upto, folded = self._rows.end, self._folder / f"{uuid.uuid4().hex}{PARTIAL_SUFFIX}"
            try:
                with contextlib.closing(Child()) as builder:
                    builder.call("rebuild", self._rows.path, upto.offset, erasing, folded)
                with self._querying:
                    self._end_child()
                    self._rows.switch_to(folded, upto)
            finally:
                with self._querying:
                    if self._files.folder != (files := GraphFiles(self._folder, self._rows.generation)).folder:
                        self._files = files
                    self._sweep()

    @contextlib.contextmanager
    def set_aside(self) -> Iterator[None]:
        """For a block that writes the file of rows anew."""
        with self._rebuilding, self._querying:
            self._end_child()
            yield
            self._files = GraphFiles(self._folder, self._rows.generation)
            self._sweep()
        self.notice_change()

    def query(self, query: Query, revision: int) -> Rows:
        """On a graph that has reached this revision at least."""
        with self._level(revision) as child:
            try:
                return child.query(query)
            finally:
                if child.memory() > _CHILD_MEMORY + 2 * self._files.database.stat().st_size:
                    self._end_child()

    def edge_types(self) -> list[str]:
        with self._level() as child:
            return list(child.call("edge_types"))

    def rehearse(self, query: Query) -> tuple[Rows, Record]:
        """Gives the rows that a copy of the graph holds after the query."""
        with self._level(), contextlib.closing(Child()) as child:
            self._end_child()  # Windows lets nobody read a file that the engine has open.
            copy = self._folder / "rehearsal"
            try:
                child.call("open", shutil.copytree(self._files.folder, copy) / self._files.database.name)
                rows = child.query(query, write=True)
                try:
                    return rows, child.call("load")
                except RuntimeError as error:
                    raise Invalid(f"The query would leave the record unreadable ({error}), so it is refused.") from None
            finally:
                child.close()
                shutil.rmtree(copy, ignore_errors=True)

    @contextlib.contextmanager
    def _level(self, revision: float = math.inf) -> Iterator[Child]:
        """A child whose graph holds all that has been written. It waits for a rebuild only where that is quicker."""
        self._is_in_use = True
        with contextlib.ExitStack() as stack:
            stack.callback(self._idle.touch)
            stack.callback(self.notice_change)
            with self._querying:
                is_near = self._behind() <= max(_FAR_BEHIND, self._longest_log() * (not self._wants_rebuilding()))
                if is_near and (child := self._level_child(revision)):
                    yield child
                    return
            with self._rebuilding:
                if not self._files.note or self._wants_rebuilding():
                    self.rebuild()
                stack.enter_context(self._querying)
            if not (child := self._level_child()):
                raise RuntimeError("the engine cannot take in the latest changes")
            yield child

    def _level_child(self, revision: float = math.inf) -> Child | None:
        """None if the graph must be made anew."""
        if not (self._child and self._child.alive and self._stamp == self._files.stamp()):
            self._end_child()
            self._files.check(self._rows.base)
        if not (note := self._files.note):
            return None
        try:
            if not self._child:
                self._child = Child()
                self._child.call("open", self._files.database)
            if (end := self._rows.end) != note.level and note.level.revision < revision:
                self._child.call("catch_up", self._rows.path, note.level, end.offset)
                self._files.note_changed(end)
        except (RuntimeError, Damaged) as error:
            log.warning("The graph for Cypher will be made anew. %s", error)
            self._end_child()
            self._files.drop()
        self._stamp = self._files.stamp()
        return self._child

    def _rest(self) -> None:
        """Search needs no child, and a new one starts in under a second."""
        with self._querying:
            self._end_child()

    def _end_child(self) -> None:
        if self._child:
            self._child.close()
            self._child = None

    def _sweep(self) -> None:
        """What is left over from earlier may hold text that has been erased."""
        for path in [path for pattern in _LEFT_OVER for path in self._folder.glob(pattern)]:
            if path != self._files.folder:
                _remove(path)

    def close(self) -> None:
        """What is due is done now, so that the next start's first query need not wait for it."""
        with self._rebuilding:
            self._follow()
            self._is_closed = True
        self._rest()


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()
