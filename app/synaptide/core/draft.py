"""A plan's scratch copy of the record. It touches nothing, and ends as a changeset."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, cast, get_args

from synaptide.core.view import View
from synaptide_schema.record import Changeset, R, Record
from synaptide_schema.rows import (
    Edge,
    Fact,
    Item,
    Link,
    Node,
    Parked,
    Relation,
    Row,
    Synapse,
    Tombstone,
    edge_id,
    renamed,
)

RELATIONS: tuple[type[Relation], ...] = get_args(Relation)
FOLLOWERS: tuple[type[Relation], ...] = tuple(kind for kind in RELATIONS if kind is not Edge)
"""The relations that the brain owns. Edges are a source's to state."""
_FOLLOWER_KINDS = frozenset(FOLLOWERS)


class Draft:
    """Plans put and drop relations with no thought of whether their ends are there.

    The changeset parks those that have an absent end or a tombstone, and brings back those that no longer do.
    """

    def __init__(self, view: View) -> None:
        self.view = view
        self.erases = False
        self._rows: dict[type[Any], dict[Any, Any]] = {kind: {} for kind in view.record.tables}
        self._put_at: dict[str, list[Relation]] = {}

    def get(self, kind: type[R], identity: Hashable) -> R | None:
        """The row as it now stands, parked or not."""
        if identity in self._rows[kind]:
            return cast(R | None, self._rows[kind][identity])
        record = self.view.record
        if (row := record.table(kind).get(identity)) is None and (
            parked := record.parked.get((kind.__name__, identity))
        ):
            return cast(R, parked.row)
        return row

    def item(self, id: str) -> Item | None:
        return self.get(Node, id) or self.get(Fact, id)

    def drafted(self, kind: type[R]) -> list[R]:
        """The rows of this kind that have been put so far."""
        return [row for row in self._rows[kind].values() if row is not None]

    def rows(self) -> tuple[list[Row], list[Row]]:
        """What has been dropped so far, and what has been put."""
        before = Draft(self.view)
        gone = (before.get(kind, key) for kind, rows in self._rows.items() for key, row in rows.items() if row is None)
        return list(filter(None, gone)), [row for kind in self._rows for row in self.drafted(kind)]

    def put(self, row: Row) -> None:
        self._rows[type(row)][row.identity] = row
        if type(row) in _FOLLOWER_KINDS:
            for end in (relation := cast(Relation, row)).ends:
                self._put_at.setdefault(end, []).append(relation)

    def put_all(self, rows: Iterable[Row]) -> None:
        """For rows straight from a record, where some relations are parked."""
        for row in rows:
            self.put(row.row if isinstance(row, Parked) else row)

    def drop(self, row: Row) -> None:
        self._rows[type(row)][row.identity] = None

    def discard(self, kind: type[Row], identity: Hashable) -> None:
        """Drop the row of this identity, if there is one."""
        self._rows[kind][identity] = None

    def attached(self, id: str, kinds: Iterable[type[R]]) -> list[R]:
        """The relations of these kinds that have the item at one end, parked or not. Newly put edges are left out."""
        kinds = tuple(kinds)
        others = (*(parked.row for parked in self.view.at(Parked, id)), *self._put_at.get(id, ()))
        known = {(type(row), row.identity) for row in others if type(row) in kinds}
        known.update((kind, row.identity) for kind in kinds for row in self.view.at(kind, id))
        return [cast(R, row) for kind, identity in known if (row := self.get(kind, identity))]

    def rename(self, new_ids: Mapping[str, str]) -> None:
        """Have links, synapses, entries and the tombstones of edges follow their items, all in one step."""

        def follow(id: str) -> str:
            return new_ids.get(id, id)

        moving: dict[Any, Relation] = {}
        for id in new_ids:
            moving.update(((type(row), row.identity), row) for row in self.attached(id, FOLLOWERS))
        tombstones = {tombstone for id in new_ids for tombstone in self.view.at(Tombstone, id)}
        for gone in (*moving.values(), *tombstones):
            self.drop(gone)
        for row in moving.values():
            self._merge(renamed(row, follow))
        for tombstone in tombstones:
            start, end = map(follow, tombstone.ends)
            self.put(Tombstone.for_edge(start, tombstone.relation or "", end, tombstone.at))

    def _merge(self, row: Relation) -> None:
        known = self.get(type(row), row.identity)
        if isinstance(row, Synapse):
            if row.start != row.end and not (isinstance(known, Synapse) and known.uses >= row.uses):
                self.put(row)
        elif known is None:
            self.put(row)

    def changeset(self) -> Changeset:
        record = self.view.record
        changes = Changeset(Record(revision=record.revision), Record(revision=record.revision + 1), self.erases)

        def change(kind: type[Row], identity: Hashable, row: Row | None) -> None:
            if (known := record.tables[kind].get(identity)) != row:
                if known is not None:
                    changes.old.tables[kind][identity] = known
                if row is not None:
                    changes.new.tables[kind][identity] = row

        for kind, rows in self._rows.items():
            if kind not in RELATIONS:
                for identity, row in rows.items():
                    change(kind, identity, row)
        self._revisit(changes)
        present = _Presence(record, changes)
        for kind in RELATIONS:
            for identity, row in self._rows[kind].items():
                is_live = row is not None and present.holds(row)
                change(kind, identity, row if is_live else None)
                if record.parked or not is_live:
                    change(Parked, (kind.__name__, identity), None if is_live or row is None else Parked(row))
        return changes

    def _revisit(self, changes: Changeset) -> None:
        """Take up the relations of whatever came or went, since they may have to be parked or brought back."""
        old, new = changes.old, changes.new
        ids = (old.nodes.keys() ^ new.nodes.keys()) | (old.facts.keys() ^ new.facts.keys())
        ids.update(end for tombstone in (*old.tombstones.values(), *new.tombstones.values()) for end in tombstone.ends)
        for id in ids:
            for parked in self.view.at(Parked, id):
                self._rows[type(parked.row)].setdefault(parked.row.identity, parked.row)
            if id in self.view.slots:
                for kind in RELATIONS:
                    for row in self.view.at(kind, id):
                        self._rows[kind].setdefault(row.identity, row)


class _Presence:
    """Which relations belong in the graph once a changeset's items and tombstones are applied."""

    def __init__(self, record: Record, changes: Changeset) -> None:
        self._record, self._old, self._new = record, changes.old, changes.new
        self._any_tombstones = bool(record.tombstones or changes.new.tombstones)

    def holds(self, row: Relation) -> bool:
        for end in row.ends:
            if not (self._has(Node, end) or self._has(Fact, end)):
                return False
        if self._any_tombstones and isinstance(row, Edge | Link):
            return not self._has(Tombstone, edge_id(row.start, row.relation, row.end))
        return True

    def _has(self, kind: type[Row], id: str) -> bool:
        return id in self._new.tables[kind] or (id in self._record.tables[kind] and id not in self._old.tables[kind])
