"""The record, which is every row of a brain, and the changesets that move it."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar, get_args

from synaptide_schema.entries import Entry
from synaptide_schema.layered_dict import layer_over
from synaptide_schema.rows import (
    Edge,
    Erasure,
    Fact,
    Link,
    Node,
    Parked,
    Row,
    Source,
    Supersession,
    Synapse,
    Tombstone,
)

R = TypeVar("R", bound=Row)
_KINDS = Node, Fact, Edge, Link, Supersession, Synapse, *get_args(Entry), Parked, Tombstone, Erasure, Source


class Record:
    """Rows by their identity, a table for each kind."""

    def __init__(self, rows: Iterable[Row] = (), revision: int = 0) -> None:
        self.revision = revision
        self.tables: dict[type[Any], dict[Any, Any]] = {kind: {} for kind in _KINDS}
        self._name_tables()
        for row in rows:
            self.put(row)

    def _name_tables(self) -> None:
        self.nodes: dict[str, Node] = self.tables[Node]
        self.facts: dict[str, Fact] = self.tables[Fact]
        self.edges: dict[tuple[str, str, str], Edge] = self.tables[Edge]
        self.links: dict[tuple[str, str], Link] = self.tables[Link]
        self.supersessions: dict[tuple[str, str], Supersession] = self.tables[Supersession]
        self.synapses: dict[tuple[str, str, str], Synapse] = self.tables[Synapse]
        self.parked: dict[tuple[str, Hashable], Parked] = self.tables[Parked]
        self.tombstones: dict[str, Tombstone] = self.tables[Tombstone]
        self.erasures: dict[str, Erasure] = self.tables[Erasure]
        self.sources: dict[str, Source] = self.tables[Source]

    def layered(self, changes: "Changeset") -> "Record":
        """Returns a record that reads through to this one, and can take the changeset without changing this one."""
        record = Record(revision=self.revision)
        record.tables = {kind: layer_over(table) if changes.has(kind) else table for kind, table in self.tables.items()}
        record._name_tables()
        return record

    def table(self, kind: type[R]) -> dict[Any, R]:
        return self.tables[kind]

    def with_parked(self, kind: type[R]) -> list[R]:
        """Every row of this kind, be it in the graph or waiting for an absent end."""
        return [*self.tables[kind].values(), *(row for (row,) in self.parked.values() if isinstance(row, kind))]

    def put(self, row: Row) -> None:
        self.tables[type(row)][row.identity] = row

    def apply(self, changes: "Changeset") -> None:
        for kind, table in self.tables.items():
            for identity in changes.old.tables[kind].keys() - changes.new.tables[kind].keys():
                del table[identity]
            table.update(changes.new.tables[kind])
        self.revision = changes.new.revision

    def __iter__(self) -> Iterator[Row]:
        for table in self.tables.values():
            yield from table.values()

    def __len__(self) -> int:
        return sum(map(len, self.tables.values()))

    def __reduce__(self) -> tuple[Any, ...]:
        """Plain tuples pickle five times as fast as named ones, and records cross to the store's process."""
        tables = {kind: (list(table), list(map(tuple, table.values()))) for kind, table in self.tables.items()}
        return _unpickled, (tables, self.revision)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self.tables == other.tables


def _unpickled(tables: dict[type[Any], tuple[list[Any], list[Any]]], revision: int) -> Record:
    record = Record(revision=revision)
    for kind, (identities, values) in tables.items():
        record.tables[kind].update(zip(identities, map(partial(tuple.__new__, kind), values), strict=True))
    return record


@dataclass
class Changeset:
    """Takes the `old` rows out of a record and puts the `new` ones in. An update is in both.

    It applies to a record at `old.revision` and leaves it at `new.revision`.
    """

    old: Record = field(default_factory=Record)
    new: Record = field(default_factory=Record)
    erases: bool = False
    """Whether the old rows must leave no trace on disk."""

    @classmethod
    def between(cls, before: Record, after: Record) -> "Changeset":
        changes = cls(Record(revision=before.revision), Record(revision=before.revision + 1))
        for kind, table in before.tables.items():
            wanted = after.tables[kind]
            changes.old.tables[kind].update({key: row for key, row in table.items() if wanted.get(key) != row})
            changes.new.tables[kind].update({key: row for key, row in wanted.items() if table.get(key) != row})
        return changes

    def absorb(self, later: "Changeset") -> None:
        """Become one changeset with the effect of this one and then `later`."""
        for kind, new in self.new.tables.items():
            old = self.old.tables[kind]
            for identity, row in later.old.tables[kind].items():
                if new.pop(identity, None) is None:
                    old[identity] = row
            new.update(later.new.tables[kind])
        self.new.revision = later.new.revision
        self.erases |= later.erases

    def has(self, *kinds: type) -> bool:
        """Tells whether it adds, changes or removes a row of any of these kinds."""
        return any(self.old.tables[kind] or self.new.tables[kind] for kind in kinds)

    def inverse(self) -> "Changeset":
        return Changeset(self.new, self.old)

    def __len__(self) -> int:
        return len(self.old) + len(self.new)


class Delta(NamedTuple):
    """A changeset as other replicas get it: without the content of the old rows, which they have."""

    revision: int
    removed: list[tuple[type[Row], Hashable]]
    rows: list[Row]

    def against(self, record: Record) -> Changeset:
        touched = (*self.removed, *((type(row), row.identity) for row in self.rows))
        old = filter(None, (record.tables[kind].get(identity) for kind, identity in touched))
        return Changeset(Record(old, record.revision), Record(self.rows, self.revision))
