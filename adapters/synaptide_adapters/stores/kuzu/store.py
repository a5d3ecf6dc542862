"""The embedded store: a file of rows, and a graph of them in a child process, which a query may crash or hang."""

import contextlib
import errno
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from synaptide_adapters.stores import guard, layout
from synaptide_adapters.stores.base import Export, Query, Rows
from synaptide_adapters.stores.kuzu import dialect, format_1
from synaptide_adapters.stores.kuzu.graph import Graph
from synaptide_adapters.stores.kuzu.row_file import RowFile
from synaptide_adapters.stores.kuzu.row_lines import Reader
from synaptide_schema.errors import DiskFull, Unavailable
from synaptide_schema.record import Changeset, Delta, Record
from synaptide_schema.rows import Row, Synapse

_PROCEDURES = ("SHOW_TABLES", "TABLE_INFO", "SHOW_CONNECTION", "SHOW_FUNCTIONS", "DB_VERSION")
_BUT_SYNAPSES = [kind for kind in layout.IN_THE_GRAPH if kind is not Synapse]
_NEARLY_FULL = 16 * 2**20


class KuzuStore:
    dialect = "kuzu"
    is_shared = False

    def __init__(self, folder: Path) -> None:
        """The caller sees to it that no other store has this folder."""
        self._folder, self._rows = folder, RowFile(folder)
        self._graph: Graph | None = None
        self._last_but_synapses = 0
        """Most writes only teach. A query that cannot see what they taught need not have the graph take them in."""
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
        with self._naming_failures(), self._graph.set_aside() if self._graph else contextlib.nullcontext():
            self._rows.replace(record)

    def load(self) -> Record:
        with self._naming_failures():
            record = self._rows.load()
            self._last_but_synapses = record.revision
            self._graph = self._graph or Graph(self._rows)
            return record

    @property
    def graph(self) -> Graph:
        if not self._graph:
            self.load()
        assert self._graph
        return self._graph

    def apply(self, changes: Changeset) -> None:
        with self._naming_failures():
            graph = self.graph
            if changes.erases:  # Deleted text stays in the files, so erasing needs new ones.
                graph.rebuild(changes)
            else:
                self._rows.append(changes)
                if any(side.tables[kind] for side in (changes.old, changes.new) for kind in _BUT_SYNAPSES):
                    self._last_but_synapses = changes.new.revision
                graph.notice_change()

    def check(self) -> None:
        with self._naming_failures():
            self._rows.check()

    def revision(self) -> int:
        return self._rows.end.revision

    def changes_since(self, revision: int) -> list[Delta] | None:
        return [] if revision == self.revision() else None

    def earlier_rows(self) -> Iterator[Row]:
        with self._naming_failures(), self._rows.path.open("rb") as file:
            reader = Reader(file)
            reader.base()
            for changes in reader.changes():
                yield from changes.old

    def query(self, query: Query) -> Rows:
        with self._naming_failures():
            graph, statement = self.graph, guard.check(query.text, _PROCEDURES)
            needed = self.revision() if guard.may_see_synapses(statement) else self._last_but_synapses
            return graph.query(_made_safe(query, statement), needed)

    def rehearse(self, query: Query) -> tuple[Rows, Record]:
        with self._naming_failures():
            rows, after = self.graph.rehearse(_made_safe(query, guard.check(query.text, _PROCEDURES)))
            stored = self._rows.load()
            for kind, table in stored.tables.items():
                if kind not in layout.IN_THE_GRAPH:
                    after.tables[kind].update(table | after.tables[kind])
                else:
                    after.tables[kind].update((key, row) for key, row in table.items() if layout.is_personal(row))
            return rows, after

    def edge_types(self) -> list[str]:
        with self._naming_failures():
            return self.graph.edge_types()

    def compact(self) -> None:
        with self._naming_failures():
            self.graph.rebuild()

    def close(self) -> None:
        if self._graph:  # One that could not be loaded is left exactly as it is.
            self._graph.close()

    @contextlib.contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except (RuntimeError, OSError) as error:
            said_so = getattr(error, "errno", None) == errno.ENOSPC or "No space left" in str(error)
            if said_so or shutil.disk_usage(self._folder.parent).free < _NEARLY_FULL:
                raise DiskFull("The disk that holds the brain is full. Free some space and try again.") from error
            raise Unavailable(f"The store failed: {error}. Try again.") from error


def _made_safe(query: Query, statement: guard.Statement) -> Query:
    parameters = statement.used(query.parameters)  # Kùzu rejects one that is not used.
    return query._replace(text=dialect.translate(statement), parameters=parameters)
