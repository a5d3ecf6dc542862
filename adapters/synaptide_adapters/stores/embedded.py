"""The embedded store: a file of rows, which is the record, and a Kùzu graph that follows it for Cypher."""

import contextlib
import errno
import logging
import os
import shutil
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from synaptide_adapters.stores import guard, layout
from synaptide_adapters.stores.base import Export, Query, Rows
from synaptide_adapters.stores.kuzu import dialect, format_1
from synaptide_adapters.stores.kuzu.graph import EngineFailed, Graph
from synaptide_adapters.stores.record.row_file import RowFile
from synaptide_adapters.system.idle import IdleTimer
from synaptide_schema.errors import DiskFull, SynaptideError, Unavailable
from synaptide_schema.record import Changeset, Delta, Record
from synaptide_schema.rows import Row, Synapse

log = logging.getLogger(__name__)

_PROCEDURES = ("SHOW_TABLES", "TABLE_INFO", "SHOW_CONNECTION", "SHOW_FUNCTIONS", "DB_VERSION")
_STRUCTURE = [kind for kind in layout.IN_THE_GRAPH if kind is not Synapse]
"""These are the kinds of row that a query can see without asking for synapses."""
_NEARLY_FULL = 16 * 2**20
_QUIET_SECONDS = 1
_PATIENCE_SECONDS = 10
_CLOSING_SECONDS = 10


class EmbeddedStore:
    dialect = "kuzu"
    is_shared = False

    def __init__(self, folder: Path) -> None:
        """Opens the store in a folder. The caller sees to it that no other store has the same folder open."""
        self._folder = folder
        self._rows = RowFile(folder)
        self._graph: Graph | None = None
        self._structure_revision = 0
        """Most writes change only synapses. A query that cannot see synapses needs the graph only up to here."""
        self._rewriting = threading.Lock()
        """It is held while the file of rows is written anew. Appending does not need it."""
        self._upkeep_timer = IdleTimer(_QUIET_SECONDS, self._do_upkeep)
        self._upkeep_due_since = 0.0
        self._is_closed = False
        for path in (folder, *folder.glob("*")):
            if path.exists() and not os.access(path, os.R_OK | os.W_OK):
                raise Unavailable(f"{path} is read-only, or another user's. Make it yours to write, and try again.")
        with self._naming_failures():
            if not self._rows.exists() and not format_1.is_in(folder):
                self._rows.replace(Record())

    def format(self) -> int:
        with self._naming_failures():
            return self._rows.header().format if self._rows.exists() else 1

    def export(self) -> Export:
        with self._naming_failures():
            return self._rows.export() if self._rows.exists() else format_1.export(self._folder)

    def replace(self, record: Record) -> None:
        with self._naming_failures():
            if not self._graph:
                self._rows.replace(record)
                return
            with self._graph.children.suspended(), self._rewriting, self._graph.set_aside():
                self._rows.replace(record)
            self._schedule_upkeep()

    def load(self) -> Record:
        with self._naming_failures():
            record = self._rows.load()
            self._structure_revision = record.revision
            if not self._graph:
                self._rows.remove_unfinished_copies()
                self._graph = Graph(self._rows)
                self._schedule_upkeep()
            return record

    @property
    def graph(self) -> Graph:
        self._ensure_loaded()
        assert self._graph
        return self._graph

    def _ensure_loaded(self) -> None:
        if not self._graph:
            self.load()

    def apply(self, changes: Changeset) -> None:
        with self._naming_failures():
            self._ensure_loaded()
            if changes.erases:  # An appended line would leave the erased text in the lines before it.
                self._compact_now(changes)
            else:
                self._rows.append(changes)
            if any(changes.old.tables[kind] or changes.new.tables[kind] for kind in _STRUCTURE):
                self._structure_revision = changes.new.revision
            self._schedule_upkeep()

    def compact(self) -> None:
        with self._naming_failures():
            self._compact_now()
            self._schedule_upkeep()

    def _compact_now(self, erasing: Changeset | None = None) -> None:
        """Writes the file of rows anew and removes the graph's files, without waiting for the engine."""
        graph = self.graph
        with graph.children.suspended(), self._rewriting, self._rows.compacted(erasing) as copy, graph.set_aside():
            self._rows.switch_to(copy)

    def _needs_compacting(self) -> bool:
        return self._rows.needs_compacting or self.graph.is_bloated

    def _schedule_upkeep(self) -> None:
        """Has any upkeep that is due run at the next pause in the writes, or after ten seconds without a pause."""
        if self._needs_compacting() or self.graph.needs_updating:
            self._upkeep_due_since = self._upkeep_due_since or time.monotonic()
            waited = time.monotonic() - self._upkeep_due_since
            self._upkeep_timer.touch(postpones=waited < _PATIENCE_SECONDS)

    def _do_upkeep(self) -> None:
        """Compacts the file of rows and updates the graph, where that is due. Writes and queries go on meanwhile."""
        self._upkeep_due_since = 0
        try:
            with self._rewriting:
                if self._is_closed:
                    return
                if self._needs_compacting():
                    with self._rows.compacted() as copy:
                        self.graph.prepare(copy)
                        with self.graph.set_aside():
                            self._rows.switch_to(copy)
        except (RuntimeError, OSError, SynaptideError) as error:
            log.warning("The record could not be compacted. That is tried again after the next write. %s", error)
        self.graph.update()

    def check(self) -> None:
        with self._naming_failures():
            self._rows.check()

    def revision(self) -> int:
        return self._rows.end.revision

    def changes_since(self, revision: int) -> list[Delta] | None:
        return [] if revision == self.revision() else None

    def earlier_rows(self) -> Iterator[Row]:
        with self._naming_failures():
            yield from self._rows.earlier_rows()

    def query(self, query: Query) -> Rows:
        statement = guard.check(query.text, _PROCEDURES)
        with self._using_the_graph() as graph:
            needed = self.revision() if guard.may_see_synapses(statement) else self._structure_revision
            return graph.query(_for_the_engine(query, statement), needed)

    def rehearse(self, query: Query) -> tuple[Rows, Record]:
        statement = guard.check(query.text, _PROCEDURES)
        with self._using_the_graph() as graph:
            rows, after = graph.rehearse(_for_the_engine(query, statement))
            stored = self._rows.load()
        # The graph lacks the rows that Cypher may not see, so they are taken from the record.
        for kind, table in stored.tables.items():
            if kind not in layout.IN_THE_GRAPH:
                after.tables[kind].update(table | after.tables[kind])
            else:
                after.tables[kind].update((key, row) for key, row in table.items() if layout.is_personal(row))
        return rows, after

    def edge_types(self) -> list[str]:
        with self._using_the_graph() as graph:
            return graph.edge_types()

    @contextlib.contextmanager
    def _using_the_graph(self) -> Iterator[Graph]:
        with self._naming_failures():
            graph = self.graph
            try:
                yield graph
            finally:
                self._schedule_upkeep()

    def close(self) -> None:
        """Does the upkeep that is due, so that the next start need not. The engine gets ten seconds for its part."""
        if not self._graph:  # A store that could not be loaded is left exactly as it is.
            return
        with self._graph.children.suspended_after(_CLOSING_SECONDS):
            self._do_upkeep()
            with self._rewriting:
                self._is_closed = True
        self._graph.close()

    @contextlib.contextmanager
    def _naming_failures(self) -> Iterator[None]:
        """Turns a failure of the disk or of the engine into an error that tells the user what to do."""
        try:
            yield
        except (RuntimeError, OSError) as error:
            names_a_full_disk = getattr(error, "errno", None) == errno.ENOSPC or "No space left" in str(error)
            if names_a_full_disk or shutil.disk_usage(self._folder.parent).free < _NEARLY_FULL:
                raise DiskFull("The disk that holds the brain is full. Free some space and try again.") from error
            if isinstance(error, EngineFailed):
                raise Unavailable(
                    f"Cypher is out, because its engine failed: {error}. Nothing is lost, and everything else works. "
                    "Try again, and reinstall Synaptide if it fails again."
                ) from error
            raise Unavailable(f"The store failed: {error}. Try again.") from error


def _for_the_engine(query: Query, statement: guard.Statement) -> Query:
    """Returns the query in Kùzu's dialect, without the parameters that it does not use, which Kùzu would reject."""
    return query._replace(text=dialect.translate(statement), parameters=statement.used(query.parameters))
