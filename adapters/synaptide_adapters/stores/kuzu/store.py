"""The embedded store: Kùzu in a supervised child process, since a caller's query can crash or hang it."""

import contextlib
import errno
import shutil
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from synaptide_adapters.stores import guard
from synaptide_adapters.stores.base import Export, Query, Rows
from synaptide_adapters.stores.kuzu import dialect
from synaptide_adapters.stores.kuzu.child import Child, ChildDied
from synaptide_adapters.stores.kuzu.generations import Generations
from synaptide_adapters.system.idle import IdleTimer
from synaptide_schema import limits
from synaptide_schema.errors import Damaged, DiskFull, Invalid, Unavailable
from synaptide_schema.record import Changeset, Delta, Record

_PROCEDURES = ("SHOW_TABLES", "TABLE_INFO", "SHOW_CONNECTION", "SHOW_FUNCTIONS", "DB_VERSION")
_MIB = 2**20

# A row changed in place costs about ten times one written by a rebuild, and a rebuild has a fixed cost besides.
_IN_PLACE_ROWS = 4_000
_IN_PLACE_SHARE = 0.1
# Opening replays the log, so a rebuild folds it in once it is this large a share of the file.
_LOG_SHARE = 1 / 16
_LOG_SHARE_AT_CLOSE = 1 / 256
_SMALLEST_FILE = 16 * _MIB
_CHILD_MEMORY = 300 * _MIB
_IDLE_SECONDS = 120
_ROWS_WORTH_A_NEW_CHILD = 1000
_NEARLY_FULL = 16 * _MIB
_ORPHAN_SECONDS = limits.CYPHER_SECONDS + 10


class KuzuStore:
    dialect = "kuzu"
    is_shared = False

    def __init__(self, folder: Path) -> None:
        """The caller sees to it that no other store has this folder."""
        folder.mkdir(parents=True, exist_ok=True)
        self._lock = threading.Lock()
        self._generations = Generations(folder)
        self._child: Child | None = None
        self._idle = IdleTimer(_IDLE_SECONDS, self._rest)
        self._rows = self._revision = 0
        self._edges_deleted = self._generations.log_size() > 0
        with self._session():
            if self._generations.current is None:
                self._rebuild(None)
            self._generations.sweep()
            self._child = self._child or Child(self._generations.current)  # It gets ready while the caller does.

    def format(self) -> int:
        return self._generations.format

    def export(self) -> Export:
        with self._session():
            revision, rows = self._read_all("export")
            self._generations.check_reaches(revision)
            return Export(self.format(), revision, rows)

    def replace(self, record: Record) -> None:
        with self._session():
            self._new_generation("write_new", record)

    def load(self) -> Record:
        with self._session():
            record: Record = self._read_all("load")
            self._generations.check_reaches(record.revision)
            self._rows, self._revision = len(record), record.revision
            if self._rows > _ROWS_WORTH_A_NEW_CHILD:
                self._end_child()  # It now holds a second copy of every row, and may not be needed for hours.
            return record

    def _read_all(self, call: str) -> Any:
        try:
            return self._ready().call(call)
        except RuntimeError as error:
            if self._is_full(error):
                raise
            self._end_child()
        try:  # A second failure tells a damaged file from a child that happened to be killed.
            return self._ready().call(call)
        except RuntimeError as error:
            self._end_child()
            raise Damaged(f"{self._generations.current} cannot be read: {error}") from None

    def apply(self, changes: Changeset) -> None:
        with self._session():
            # Deleted text stays in the file and its log, so erasing needs a new file.
            if changes.erases or len(changes) > _IN_PLACE_ROWS + _IN_PLACE_SHARE * self._rows:
                self._rebuild(changes)
            else:
                old = changes.old
                self._edges_deleted |= any((old.edges, old.links, old.supersessions, old.synapses))
                self._ready().call("apply", changes)
            self._rows += len(changes.new) - len(changes.old)
            self._revision = changes.new.revision
            self._generations.note_acknowledged(self._revision)
        self._fold_log(_LOG_SHARE)

    def revision(self) -> int:
        return self._revision

    def changes_since(self, revision: int) -> list[Delta] | None:
        return [] if revision == self._revision else None

    def query(self, query: Query) -> Rows:
        with self._session():
            query = self._make_safe(query)
            child = self._ready()
            try:
                return child.query(query)
            finally:
                if child.memory() > _CHILD_MEMORY + 2 * self._generations.size():
                    self._end_child()

    def rehearse(self, query: Query) -> tuple[Rows, Record]:
        with self._session():
            query = self._make_safe(query)
            self._end_child()  # Windows lets nobody read a file that Kùzu has open.
            try:
                self._child = Child(self._generations.copy())
                self._child.call("open")
                rows = self._child.query(query, write=True)
                try:
                    return rows, self._child.call("load")
                except RuntimeError as error:
                    raise Invalid(f"The query would leave the record unreadable ({error}), so it is refused.") from None
            finally:
                self._end_child()
                self._generations.sweep()

    def edge_types(self) -> list[str]:
        with self._session():
            return list(self._ready().call("edge_types"))

    def compact(self) -> None:
        with self._session():
            self._rebuild(None)

    def close(self) -> None:
        if self._revision:  # One that could not be loaded is left exactly as it is.
            self._fold_log(_LOG_SHARE_AT_CLOSE)
        self._end_child()

    @contextlib.contextmanager
    def _session(self) -> Iterator[None]:
        """One user at a time. After any failure the database is opened anew, in a new process."""
        with self._lock:
            try:
                yield
            except (RuntimeError, OSError) as error:
                full = self._is_full(error)
                self._end_child()
                with contextlib.suppress(OSError):
                    self._generations = Generations(self._generations.folder)
                    self._generations.sweep()
                if full:
                    raise DiskFull("The disk that holds the brain is full. Free some space and try again.") from error
                raise Unavailable(f"The store failed: {error}. Try again.") from error
            finally:
                self._idle.touch()

    def _rest(self) -> None:
        """Search needs no child, and a new one starts in under a second."""
        with self._lock:
            self._end_child()

    def _is_full(self, error: Exception) -> bool:
        said_so = getattr(error, "errno", None) == errno.ENOSPC or "No space left" in str(error)
        return said_so or shutil.disk_usage(self._generations.folder).free < _NEARLY_FULL

    def _ready(self) -> Child:
        """A child with the database open. The child of a killed service may hold it for a moment yet."""
        deadline = time.monotonic() + _ORPHAN_SECONDS
        while True:
            if not (self._child and self._child.alive):
                self._end_child()
                self._child = Child(self._generations.current)
            try:
                self._child.call("open")
            except RuntimeError as error:
                if isinstance(error, ChildDied) or "lock" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.2)
            else:
                return self._child

    def _end_child(self) -> None:
        if self._child:
            self._child.end()
            self._child = None

    def _make_safe(self, query: Query) -> Query:
        statement = guard.check(query.text, _PROCEDURES)
        parameters = statement.used(query.parameters)  # Kùzu rejects one that is not used.
        if self._edges_deleted and dialect.may_filter_edges_by_list(statement):
            self._rebuild(None)
        return Query(dialect.translate(statement), parameters, query.limit)

    def _fold_log(self, share: float) -> None:
        with contextlib.suppress(Unavailable), self._session():  # The log is safe whatever becomes of this.
            if self._generations.log_size() > share * max(self._generations.size(), _SMALLEST_FILE):
                self._rebuild(None)

    def _rebuild(self, changes: Changeset | None) -> None:
        self._new_generation("rebuild", changes)

    def _new_generation(self, call: str, rows: Changeset | Record | None) -> None:
        path = self._generations.begin()
        self._ready().call(call, rows, path)
        self._end_child()  # That gives back the memory that the rebuild took.
        self._generations.switch_to(path)
        self._child = Child(path)
        self._generations.sweep()
        self._edges_deleted = False
