"""One FalkorDB graph. A statement is atomic and nothing longer is, so a load or a changeset is one statement."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import redis
from falkordb import Graph

from synaptide_adapters.stores import layout
from synaptide_adapters.stores.base import Export, WriteConflict
from synaptide_adapters.stores.cipher import Cipher
from synaptide_adapters.stores.falkordb import properties
from synaptide_adapters.stores.layout import BOOKKEEPING, LABELS, OWN_TYPES, REVISION, Place, Values
from synaptide_migrations.steps import FORMAT_VERSION
from synaptide_schema.errors import Unavailable
from synaptide_schema.record import Changeset, Record

_HEAD = f"(head:{BOOKKEEPING} {{id: '{REVISION}'}})"
_PATIENCE_MS = 3_600_000  # The server's own limit for reads may be as low as a second.
Step = tuple[str, list[Any]]


class Head(NamedTuple):
    revision: int
    write: str
    """The name of the write that made this revision."""
    format: int


class RecordGraph:
    def __init__(self, graph: Graph, cipher: Cipher) -> None:
        self.graph, self.cipher = graph, cipher
        self._longest_ms = _PATIENCE_MS
        with contextlib.suppress(redis.ResponseError):  # The account may not read settings.
            self._longest_ms = int(graph.client.config_get("TIMEOUT_MAX")) or _PATIENCE_MS

    def timeout(self, wanted_ms: int = _PATIENCE_MS) -> int:
        """The server refuses a query that asks for more than its `TIMEOUT_MAX`."""
        return min(wanted_ms, self._longest_ms)

    def read(self, statement: str, parameters: dict[str, Any] | None = None) -> list[list[Any]]:
        return list(self.graph.ro_query(statement, parameters, timeout=self.timeout()).result_set)

    def create(self) -> None:
        """Safe to run on a graph that exists, and from several replicas at once."""
        made = f"MERGE {_HEAD} ON CREATE SET head.data = '0', head.format = {FORMAT_VERSION}, head.write = ''"
        self.graph.query(made)
        self.head()
        for label in LABELS:
            with contextlib.suppress(redis.ResponseError):  # It is indexed already.
                self.graph.query(f"CREATE INDEX FOR (n:{label}) ON (n.id)")

    def head(self) -> Head:
        """Raises `Unavailable` once a newer release has upgraded the graph, even under a running replica."""
        [[revision, write, version]] = self.read(f"MATCH {_HEAD} RETURN head.data, head.write, head.format")
        if version > FORMAT_VERSION:
            raise Unavailable(f"The store is in format {version}, from a newer Synaptide. Upgrade Synaptide.")
        return Head(int(revision), write, version)

    def edge_types(self) -> list[str]:
        made = {name for (name,) in self.read("CALL db.relationshipTypes()")}
        return sorted({*made, *layout.STANDING_TYPES} - OWN_TYPES.keys())

    def load(self) -> Record:
        def listed(table: str) -> str:
            return ", ".join(f"x.`{name}`" for name in properties.names(table))

        # Each part is collected into one row, out of reach of the server's limit on rows.
        parts = [f"MATCH (x:{label}) RETURN collect(['{label}', {listed(label)}]) AS rows" for label in LABELS]
        own = {name: f"[x:{name}]->(b)" for name in OWN_TYPES}
        others = f"[x]->(b) WHERE NOT type(x) IN {list(OWN_TYPES)}"
        for table, pattern in (own | {layout.RELATED: others}).items():
            parts.append(f"MATCH (a)-{pattern} RETURN collect([type(x), a.id, b.id, {listed(table)}]) AS rows")
        record = Record()
        for (rows,) in self.read(" UNION ALL ".join(parts)):
            for table, *stored in rows:
                if table == BOOKKEEPING and stored[0] == REVISION:
                    record.revision = int(stored[1])
                else:
                    record.put(layout.read_row(table, properties.from_stored(table, stored), self.cipher))
        return record

    def export(self) -> Export:
        """Reads the labels, types and properties that the graph has, whatever its format."""
        nodes = "MATCH (x) RETURN collect([labels(x)[0], [], properties(x)]) AS rows"
        relationships = "MATCH (a)-[x]->(b) RETURN collect([type(x), [a.id, b.id], properties(x)]) AS rows"
        version, revision, rows = 0, 0, []
        for (part,) in self.read(f"{nodes} UNION ALL {relationships}"):
            for table, ends, stored in part:
                if table == BOOKKEEPING and stored["id"] == REVISION:
                    version, revision = stored["format"], int(stored["data"])
                else:
                    rows.append(layout.plain_row(table, *properties.from_any_format(table, ends, stored), self.cipher))
        return Export(version, revision, rows)

    def replace(self, record: Record, write: str) -> None:
        """Deletes every row and creates these, in the one statement that also sets the format."""
        clear = f"MATCH (x) WHERE NOT (x:{BOOKKEEPING} AND x.id = '{REVISION}') DETACH DELETE x"
        changes = Changeset(Record(revision=record.revision - 1), record)
        self._write(changes, write, [(clear, [0]), *self._steps(changes)])

    def apply(self, changes: Changeset, write: str) -> None:
        self._write(changes, write, self._steps(changes))

    def _write(self, changes: Changeset, write: str, steps: Iterable[Step]) -> None:
        # Dividing by zero is the one way to stop a statement half-way, before it has changed anything.
        clauses = [
            f"MATCH {_HEAD} WITH head, 1 / (CASE head.data WHEN $before THEN 1 ELSE 0 END) AS current "
            f"WHERE current = 1 SET head.data = $after, head.write = $write, head.format = {FORMAT_VERSION}"
        ]
        parameters: dict[str, Any] = {
            "before": str(changes.old.revision),
            "after": str(changes.new.revision),
            "write": write,
        }
        for number, (clause, batch) in enumerate(step for step in steps if step[1]):
            clauses.append(f"WITH count(*) AS done{number} UNWIND $batch{number} AS v {clause}")
            parameters[f"batch{number}"] = batch
        try:
            self.graph.query(" ".join(clauses), parameters)
        except redis.ResponseError as error:
            if "Division by zero" in str(error):
                raise WriteConflict from None
            raise

    def _steps(self, changes: Changeset) -> Iterator[Step]:
        types = self.edge_types() if changes.old.edges or changes.new.edges else []
        added = layout.new_types(changes.new.edges.values(), types)
        old = layout.by_place(changes.old, set(types), self.cipher)
        new = layout.by_place(changes.new, {*types, *added}, self.cipher)
        for place in (place for place in old if place.pair):
            yield _deleting_relationships(place, old[place])
        for label in LABELS:
            place = Place(label)
            before, after = ({values[0]: values for values in side.get(place, [])} for side in (old, new))
            find = f"MATCH (x:{label} {{id: v[0]}})"
            yield f"{find} DELETE x", [[properties.storable(id)] for id in before.keys() - after.keys()]
            for clause, exists in (
                (f"{find} SET x = {_map(label)}", True),
                (f"CREATE (:{label} {_map(label)})", False),
            ):
                yield clause, [properties.to_stored(place, v) for id, v in after.items() if (id in before) == exists]
        for place in (place for place in new if place.pair):
            create = f"{_ends(place)} CREATE (a)-[:`{place.table}` {_map(place.table, 2)}]->(b)"
            yield create, [properties.to_stored(place, values) for values in new[place]]


def _map(table: str, first: int = 0) -> str:
    return "{" + ", ".join(f"`{name}`: v[{n}]" for n, name in enumerate(properties.names(table), first)) + "}"


def _ends(place: Place) -> str:
    assert place.pair
    return f"MATCH (a:{place.pair[0]} {{id: v[0]}}) WITH a, v MATCH (b:{place.pair[1]} {{id: v[1]}})"


def _deleting_relationships(place: Place, batch: list[Values]) -> Step:
    column = layout.identifying_column(place.table)
    kept = [0, 1, 2 + properties.names(place.table).index(column)] if column else [0, 1]
    which = f"WHERE x.`{column}` = v[2]" if column else ""
    clause = f"{_ends(place)} WITH a, b, v MATCH (a)-[x:`{place.table}`]->(b) {which} DELETE x"
    return clause, [[properties.storable(values[n]) for n in kept] for values in batch]
