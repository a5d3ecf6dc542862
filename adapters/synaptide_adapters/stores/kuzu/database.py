"""One Kùzu database file, read and written in the ways that its faults leave safe.

Each way round is held by tests/stores/test_contract.py:
- Rows go in as Arrow tables with a schema, since Kùzu binds a list of dicts by position.
- A changeset deletes, then updates, then creates, since a batch misses edges made in the same transaction.
- Edges are deleted by name before their nodes, since DETACH DELETE leaves them dangling.
- Changes stay in the log and are never checkpointed: a checkpoint after deletes can swap texts between rows, and
  crash the next scan of edges. A graph with a long log is built anew.
- The first error ends the process, since a rollback poisons rows and later statements would commit one by one.
"""

import importlib.util  # Kùzu's Arrow scan assumes that it is loaded.
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from synaptide_adapters.stores import layout
from synaptide_adapters.stores.cipher import Cipher, new_key
from synaptide_adapters.stores.kuzu.engine import engine_name
from synaptide_adapters.stores.kuzu.native_path import native_path
from synaptide_adapters.stores.layout import BOOKKEEPING, LABELS, OWN_TYPES, REVISION, ColumnType, Place, Values
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Edge, Node, Row
from synaptide_schema.times import to_datetime

if TYPE_CHECKING:
    import kuzu
else:
    kuzu = importlib.import_module(engine_name())

_TYPES = {"text": "STRING", "integer": "INT64", "number": "DOUBLE", "boolean": "BOOLEAN", "time": "TIMESTAMP"}
_ADDRESS_SPACE = 2**38
_THREADS = 2


class Database:
    def __init__(self, path: Path) -> None:
        spelled = cast(str, native_path(path))  # The engine takes bytes too.
        self._database = kuzu.Database(
            spelled, auto_checkpoint=False, max_db_size=_ADDRESS_SPACE, max_num_threads=_THREADS
        )
        self.connection = kuzu.Connection(self._database)
        self._cipher = Cipher(new_key())  # No entry comes here, so none is ever encrypted with it.

    def run(
        self, statement: str | kuzu.PreparedStatement, parameters: dict[str, Any] | None = None
    ) -> kuzu.QueryResult:
        return cast(kuzu.QueryResult, self.connection.execute(statement, parameters))

    def rows(self, statement: str, parameters: dict[str, Any] | None = None) -> list[list[Any]]:
        return cast(list[list[Any]], self.run(statement, parameters).get_all())

    def close(self) -> None:
        """This checkpoints, so it is only for a database just filled. Any other ends with its process."""
        self.connection.close()
        self._database.close()

    def edge_types(self) -> list[str]:
        names = self.rows("CALL show_tables() WHERE type = 'REL' RETURN name")
        return [name for (name,) in names if name not in OWN_TYPES]

    def load(self) -> Record:
        record = Record()
        for label in LABELS:
            for values in self._read(label, f"MATCH (x:{label}) RETURN"):
                if label == BOOKKEEPING and values[0] == REVISION:
                    record.revision = int(values[1])
                else:
                    record.put(layout.read_row(label, values, self._cipher))
        for table in (*OWN_TYPES, *self.edge_types()):
            for start, end in layout.shape_of(table).pairs:
                for values in self._read(table, f"MATCH (a:{start})-[x:`{table}`]->(b:{end}) RETURN a.id, b.id,"):
                    record.put(layout.read_row(table, values, self._cipher))
        return record

    def export(self) -> tuple[int, list[dict[str, Any]]]:
        """The revision and the rows, read by the tables and columns that the file has, whatever its format."""
        revision, rows = 0, []
        for table, kind in self.rows("CALL show_tables() RETURN name, type"):
            names = [name for (name,) in self.rows(f"CALL table_info('{table}') RETURN name")]
            match = f"(a)-[x:`{table}`]->(b) RETURN a.id, b.id," if kind == "REL" else f"(x:`{table}`) RETURN"
            for values in self.rows(f"MATCH {match} {', '.join(f'x.`{name}`' for name in names)}"):
                values = [v.replace(tzinfo=UTC).timestamp() if isinstance(v, datetime) else v for v in values]
                ends, properties = values[: -len(names)], dict(zip(names, values[-len(names) :], strict=True))
                if table == BOOKKEEPING and properties["id"] == REVISION:
                    revision = int(properties["data"])
                else:
                    rows.append(layout.plain_row(table, ends, properties, self._cipher))
        return revision, rows

    def _read(self, table: str, match: str) -> Iterator[Values]:
        columns = layout.shape_of(table).columns
        times = [place - len(columns) for place, kind in enumerate(columns.values()) if kind == "time"]
        for values in self.rows(f"{match} {', '.join(f'x.`{name}`' for name in columns)}"):
            for place in times:
                values[place] = values[place] and values[place].replace(tzinfo=UTC).timestamp()
            yield values

    def fill(self, record: Record) -> None:
        """Write a whole record into an empty database."""
        types = [*layout.STANDING_TYPES, *layout.new_types(record.edges.values(), layout.STANDING_TYPES)]
        groups = layout.by_place(_in_the_graph(record), set(types), self._cipher)
        groups.setdefault(Place(BOOKKEEPING), []).append((REVISION, str(record.revision)))
        self.run("BEGIN TRANSACTION")
        self._create_tables([*LABELS, *OWN_TYPES, *types])
        for place in sorted(groups, key=lambda place: place.pair is not None):
            between = f"(from='{place.pair[0]}', to='{place.pair[1]}')" if place.pair else ""
            self.run(f"COPY `{place.table}` FROM $batch {between}", {"batch": _arrow(place, groups.pop(place))})
        self.run("COMMIT")

    def apply(self, changes: Changeset) -> None:
        types = self.edge_types()
        added = layout.new_types(changes.new.edges.values(), types)
        old = layout.by_place(_in_the_graph(changes.old), set(types), self._cipher)
        new = layout.by_place(_in_the_graph(changes.new), {*types, *added}, self._cipher)
        old.setdefault(Place(BOOKKEEPING), []).append((REVISION, ""))
        new.setdefault(Place(BOOKKEEPING), []).append((REVISION, str(changes.new.revision)))
        self.run("BEGIN TRANSACTION")
        self._create_tables(added)
        for place in (place for place in old if place.pair):
            self._delete_relationships(place, old[place])
        for label in LABELS:
            self._change_nodes(Place(label), old.get(Place(label), []), new.get(Place(label), []))
        for place in (place for place in new if place.pair):
            self._create_relationships(place, new[place])
        self.run("COMMIT")

    def _create_tables(self, tables: Iterable[str]) -> None:
        for table in tables:
            shape = layout.shape_of(table)
            columns = [f"`{name}` {_TYPES[kind]}" for name, kind in shape.columns.items()]
            if shape.pairs:
                joins = [f"FROM {start} TO {end}" for start, end in shape.pairs]
                self.run(f"CREATE REL TABLE `{table}`({', '.join(joins + columns)})")
            else:
                self.run(f"CREATE NODE TABLE {table}({', '.join(columns)}, PRIMARY KEY (id))")

    def _change_nodes(self, place: Place, old: list[Values], new: list[Values]) -> None:
        before, after = {values[0]: values for values in old}, {values[0] for values in new}
        columns = layout.shape_of(place.table).columns
        find = f"MATCH (x:{place.table} {{id: in_id}})"
        updated = [values for values in new if values[0] in before]
        # Each column that is set costs as much again, and a sync often changes only one, such as the line.
        changed = (name for n, name in enumerate(columns) if any(each[n] != before[each[0]][n] for each in updated))
        assignments = ", ".join(f"x.`{name}` = in_{name}" for name in changed)
        self._for_each(place, [values for values in old if values[0] not in after], f"{find} DELETE x")
        self._for_each(place, updated if assignments else [], f"{find} SET {assignments}")
        created = [values for values in new if values[0] not in before]
        self._for_each(place, created, f"CREATE (:{place.table} {_properties(columns)})")

    def _delete_relationships(self, place: Place, batch: list[Values]) -> None:
        assert place.pair
        start, end = place.pair
        match = f"MATCH (a:{start} {{id: in_start}})-[x:`{place.table}`]->(b:{end} {{id: in_end}})"
        column = layout.identifying_column(place.table)
        self._for_each(place, batch, f"{match} {f'WHERE x.`{column}` = in_{column}' if column else ''} DELETE x")

    def _create_relationships(self, place: Place, batch: list[Values]) -> None:
        assert place.pair
        start, end = place.pair
        properties = _properties(layout.shape_of(place.table).columns)
        # Without the WITH, Kùzu joins the two matches as a cross product.
        ends = f"MATCH (a:{start} {{id: in_start}}) WITH * MATCH (b:{end} {{id: in_end}})"
        self._for_each(place, batch, f"{ends} CREATE (a)-[:`{place.table}` {properties}]->(b)")

    def _for_each(self, place: Place, batch: list[Values], statement: str) -> None:
        if batch:
            self.run(f"LOAD FROM $batch {statement}", {"batch": _arrow(place, batch)})


def _in_the_graph(record: Record) -> Iterator[Row]:
    for kind in layout.IN_THE_GRAPH:
        rows = record.tables[kind].values()
        yield from rows if kind in (Node, Edge) else filterfalse(layout.is_personal, rows)


def _properties(columns: Iterable[str]) -> str:
    return "{" + ", ".join(f"`{name}`: in_{name}" for name in columns) + "}"


def _arrow(place: Place, batch: list[Values]) -> Any:
    import pyarrow as pa  # Not at the top, where loading the record would wait for it.

    types = {
        "text": pa.large_string(),
        "integer": pa.int64(),
        "number": pa.float64(),
        "boolean": pa.bool_(),
        "time": pa.timestamp("us"),
    }
    ends: dict[str, ColumnType] = {"start": "text", "end": "text"} if place.pair else {}
    arrays = {}
    columns = ends | layout.shape_of(place.table).columns
    for (name, kind), values in zip(columns.items(), zip(*batch, strict=True), strict=True):
        if kind == "time":
            values = tuple(None if value is None else to_datetime(value).replace(tzinfo=None) for value in values)
        arrays[f"in_{name}"] = pa.array(values, types[kind])
    return pa.table(arrays)
