"""The graph that Cypher reads. It is made from the file of rows and follows it, and never writes to it."""

import contextlib
import logging
import math
import shutil
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from synaptide_adapters.stores.base import Query, Rows
from synaptide_adapters.stores.kuzu.child import Child
from synaptide_adapters.stores.kuzu.children import Children
from synaptide_adapters.stores.kuzu.graph_files import GraphFiles, remove
from synaptide_adapters.stores.record.row_file import CompactedCopy, Position, RowFile
from synaptide_adapters.system.idle import IdleTimer
from synaptide_schema.errors import Damaged, Invalid, SynaptideError
from synaptide_schema.record import Record

log = logging.getLogger(__name__)
T = TypeVar("T")

_MIB = 2**20
_FAR_BEHIND = _MIB
"""Once Cypher is in use, a graph that lacks more than this many bytes of changes takes them in between queries."""
_WORTH_REBUILDING = 4 * _MIB
_MOST_TRANSACTIONS = 500
"""The engine keeps about 180 KB for each transaction in its log."""
_CHILD_MEMORY = 300 * _MIB
_IDLE_SECONDS = 120
_PREPARING_SECONDS = 60
_LEFT_OVER = ("graph-*", "rehearsal", "generation-*", "first-*", "current.json")
"""These patterns match all that the engine ever writes beside the file of rows. The last three are of format 1."""


class EngineFailed(RuntimeError):
    """The engine cannot start, or cannot make the graph."""


class Graph:
    def __init__(self, rows: RowFile) -> None:
        self.children = Children()
        self._rows = rows
        self._folder = rows.path.parent
        self._files = GraphFiles(self._folder, rows.generation)
        self._stamp: object = None
        self._child: Child | None = None
        self._building = threading.RLock()
        self._querying = threading.RLock()
        """Where both locks are held, `_building` is taken first."""
        self._is_in_use = False
        self._has_failed = False
        """After a failure of the engine, nothing is tried in the background until the next query."""
        self._idle = IdleTimer(_IDLE_SECONDS, self._rest)
        if self._bytes_behind() < 0:  # A copy of the folder can have a later graph than its rows.
            self._files.drop()
        self._remove_left_overs()

    @property
    def is_bloated(self) -> bool:
        """Tells whether the graph has taken in so many changes that a new one would be better."""
        note = self._files.note
        return note is not None and note.transactions > _MOST_TRANSACTIONS

    @property
    def needs_updating(self) -> bool:
        """Tells whether it is worth building or updating the graph before a query asks for it.

        That is never so before the first query, since most brains get none, and a build takes much memory.
        """
        if self._has_failed or not self._is_in_use:
            return False
        return not self._files.note or self._bytes_behind() > _FAR_BEHIND

    def _bytes_behind(self) -> int:
        note = self._files.note
        return self._rows.end.offset - note.level.offset if note else 0

    def _needs_building(self) -> bool:
        """Tells whether there is no graph, or one so far behind that it is quicker to build a new one.

        A row that is changed in place costs about ten times as much as a row in a new graph.
        """
        note = self._files.note
        return not note or self._bytes_behind() > max(_WORTH_REBUILDING, note.level.offset / 4)

    def update(self) -> None:
        """Builds or updates the graph, if that is worth doing before the next query. A failure is only logged."""
        with self._building, self._logging_failures():
            if self.children.are_suspended or not self.needs_updating:
                return
            was_resting = not self._child
            if not self._files.note:
                self._build(self._files, self._rows.path, self._rows.end)
                return
            with self._up_to_date_child():
                if was_resting:
                    self._end_child()

    def prepare(self, copy: CompactedCopy) -> None:
        """Builds the graph of a file that is about to replace the file of rows, so that no query waits for that.

        It does so only while the present graph is answering queries, and gives up after a minute. A failure is only
        logged.
        """
        if not self._is_in_use or self._has_failed or self._needs_building():
            return
        with self.children.suspended_after(_PREPARING_SECONDS), self._building, self._logging_failures():
            self._build(GraphFiles(self._folder, copy.generation), copy.path, copy.base)

    @contextlib.contextmanager
    def _logging_failures(self) -> Iterator[None]:
        try:
            yield
        except (RuntimeError, OSError, SynaptideError) as error:
            if not self.children.are_suspended:
                self._has_failed = True
                log.warning("The graph for Cypher is left behind, until a query asks for it. %s", error)

    def _build(self, files: GraphFiles, rows: Path, end: Position) -> None:
        files.remove()
        with contextlib.closing(self.children.start()) as builder:
            builder.call("build", rows, end.offset, files.database)
        files.note_filled(end)

    @contextlib.contextmanager
    def set_aside(self) -> Iterator[None]:
        """Lets the block replace the file of rows, and then removes every graph that was made from an earlier one."""
        with self.children.suspended(), self._building, self._querying:
            self._end_child()
            try:
                yield
            finally:
                self._files = GraphFiles(self._folder, self._rows.generation)
                self._remove_left_overs()

    def query(self, query: Query, revision: int) -> Rows:
        """Runs a read-only query on a graph that has reached this revision at least."""

        def run(child: Child) -> Rows:
            try:
                return child.query(query)
            finally:
                if child.memory() > _CHILD_MEMORY + 2 * self._files.database.stat().st_size:
                    self._end_child()

        return self._use(run, revision)

    def edge_types(self) -> list[str]:
        return self._use(lambda child: list(child.call("edge_types")))

    def rehearse(self, query: Query) -> tuple[Rows, Record]:
        """Runs a writing query on a copy of the graph. Returns its answer, and the rows that the copy then holds."""
        return self._use(lambda _: self._run_on_a_copy(query))

    def _run_on_a_copy(self, query: Query) -> tuple[Rows, Record]:
        self._end_child()  # Windows lets nobody read a file that the engine has open.
        copy = self._folder / "rehearsal"
        try:
            shutil.copytree(self._files.folder, copy)
            with contextlib.closing(self.children.start()) as child:
                child.call("open", copy / self._files.database.name)
                rows = child.query(query, write=True)
                try:
                    return rows, child.call("load")
                except RuntimeError as error:
                    if self.children.are_suspended:
                        raise
                    raise Invalid(f"The query would leave the record unreadable ({error}), so it is refused.") from None
        finally:
            shutil.rmtree(copy, ignore_errors=True)

    def _use(self, work: Callable[[Child], T], revision: float = math.inf) -> T:
        """Returns what `work` returns, given a child whose graph has reached this revision, or else the latest."""

        def attempt() -> T:
            with self._up_to_date_child(revision) as child:
                return work(child)

        self._is_in_use = True
        self._has_failed = False
        try:
            return self.children.retrying(attempt)
        except RuntimeError as error:
            self._has_failed = True
            raise EngineFailed(str(error)) from error
        finally:
            self._idle.touch()

    @contextlib.contextmanager
    def _up_to_date_child(self, revision: float = math.inf) -> Iterator[Child]:
        """Lends the child to the block alone. The graph is built anew if there is none, or if that is quicker."""
        with self._querying:
            child = self._caught_up_child(revision)
            if child:
                yield child
                return
        with contextlib.ExitStack() as stack:
            with self._building:
                stack.enter_context(self._querying)
                child = self._caught_up_child(revision)  # Another thread may have built it meanwhile.
                if not child:
                    self._end_child()
                    self._build(self._files, self._rows.path, self._rows.end)
                    child = self._caught_up_child(revision, however_far=True)
            if not child:
                raise RuntimeError("the engine cannot take in the latest changes")
            yield child

    def _caught_up_child(self, revision: float, however_far: bool = False) -> Child | None:
        """Returns a child that has taken in the changes up to this revision, or None if the graph must be built."""
        if not (self._child and self._child.alive and self._stamp == self._files.stamp()):
            self._end_child()
            self._files.drop_if_damaged()
        note = self._files.note
        if not note or (self._needs_building() and not however_far):
            return None
        end = self._rows.end
        try:
            if not self._child:
                self._child = self.children.start()
                self._child.call("open", self._files.database)
            if end != note.level and note.level.revision < revision:
                self._child.call("catch_up", self._rows.path, note.level, end.offset)
                self._files.note_changed(end)
        except (RuntimeError, Damaged) as error:
            self._end_child()
            if self.children.are_suspended:
                raise
            log.warning("The graph for Cypher will be made anew. %s", error)
            self._files.drop()
        self._stamp = self._files.stamp()
        return self._child

    def _rest(self) -> None:
        """Ends the child to free its memory. Only Cypher needs it, and a new one starts in under a second."""
        with self._querying:
            self._end_child()

    def _end_child(self) -> None:
        if self._child:
            self._child.close()
            self._child = None

    def _remove_left_overs(self) -> None:
        """Removes the engine's files other than the current graph, since they may hold text that has been erased."""
        for pattern in _LEFT_OVER:
            for path in set(self._folder.glob(pattern)) - {self._files.folder}:
                remove(path)

    def close(self) -> None:
        self.children.close()
        with self._building:
            self._rest()
