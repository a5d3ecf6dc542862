"""A draft collects the rows that a plan puts and drops, and turns them into a changeset. It changes nothing itself."""

from collections.abc import Collection, Hashable, Iterable, Mapping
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
"""These relations follow an item when it is renamed. Edges do not, since their source states them anew."""
_FOLLOWER_KINDS = frozenset(FOLLOWERS)


class Draft:
    """Collects the changes that a plan wants to make to the record.

    A plan puts and drops relations here without checking that the items at their ends exist. The changeset then *parks*
    each relation that has an absent end or is forgotten: it stays stored, but is left out of the graph. A parked
    relation is brought back once all its ends are present again.
    """

    def __init__(self, view: View) -> None:
        self.view = view
        self.erases = False
        """Whether the rows that this draft drops must leave no trace on disk."""
        self.new_ids: dict[str, str] = {}
        """The new id of each item that has been renamed in this draft."""
        self._rows: dict[type[Any], dict[Any, Any]] = {kind: {} for kind in view.record.tables}
        """The rows that were put, by kind and identity. None stands for a row that was dropped."""
        self._put_at: dict[str, list[Relation]] = {}

    def get(self, kind: type[R], identity: Hashable) -> R | None:
        """Returns the row as it is after the changes drafted so far, whether it is parked or not."""
        if identity in self._rows[kind]:
            return cast(R | None, self._rows[kind][identity])
        return self.view.stored(kind, identity)

    def item(self, id: str) -> Item | None:
        return self.get(Node, id) or self.get(Fact, id)

    def drafted(self, kind: type[R]) -> list[R]:
        """Returns the rows of this kind that have been put so far."""
        return [row for row in self._rows[kind].values() if row is not None]

    def put_rows(self) -> list[Row]:
        """Returns the rows of every kind that have been put so far."""
        return [row for kind in self._rows for row in self.drafted(kind)]

    def dropped_rows(self) -> list[Row]:
        """Returns the stored rows that have been dropped so far."""
        dropped = ((kind, identity) for kind, rows in self._rows.items() for identity in rows if rows[identity] is None)
        return list(filter(None, (self.view.stored(kind, identity) for kind, identity in dropped)))

    def put(self, row: Row) -> None:
        self._rows[type(row)][row.identity] = row
        if type(row) in _FOLLOWER_KINDS:
            relation = cast(Relation, row)
            for end in relation.ends:
                self._put_at.setdefault(end, []).append(relation)

    def put_all(self, rows: Iterable[Row]) -> None:
        """Puts each row. A parked relation, as a record holds it, is unwrapped first."""
        for row in rows:
            self.put(row.row if isinstance(row, Parked) else row)

    def drop(self, row: Row) -> None:
        self._rows[type(row)][row.identity] = None

    def discard(self, kind: type[Row], identity: Hashable) -> None:
        """Drops the row that has this identity, if there is one."""
        self._rows[kind][identity] = None

    def attached(self, id: str, kinds: Iterable[type[R]]) -> list[R]:
        """Returns the relations of these kinds that have the item at one end, whether they are parked or not.

        Edges that this draft has added are not among them.
        """
        kinds = tuple(kinds)
        parked = (each.row for each in self.view.at(Parked, id))
        others = (*parked, *self._put_at.get(id, ()))
        known = {(type(row), row.identity) for row in others if type(row) in kinds}
        known.update((kind, row.identity) for kind in kinds for row in self.view.at(kind, id))
        current = (self.get(kind, identity) for kind, identity in known)
        return [cast(R, row) for row in current if row]

    def rename(self, new_ids: Mapping[str, str]) -> None:
        """Moves the links, synapses, entries and forgotten edges of each old id to its new id.

        All ids change in one step, so two items may swap theirs.
        """
        self.new_ids |= new_ids
        attached = (row for id in new_ids for row in self.attached(id, FOLLOWERS))
        self.move({(type(row), row.identity): row for row in attached}.values(), new_ids)
        tombstones = {tombstone for id in new_ids for tombstone in self.view.at(Tombstone, id)}
        for tombstone in tombstones:
            self.drop(tombstone)
        for tombstone in tombstones:
            start, end = (new_ids.get(id, id) for id in tombstone.ends)
            self.put(Tombstone.for_edge(start, tombstone.relation or "", end, tombstone.at))

    def move(self, relations: Collection[Relation], new_ids: Mapping[str, str]) -> None:
        """Puts these relations again with their ends renamed.

        Where a relation is there already, it stays, unless the moved one is a synapse that was used more often.
        """
        for row in relations:
            self.drop(row)
        for row in relations:
            moved = renamed(row, lambda id: new_ids.get(id, id))
            known = self.get(type(moved), moved.identity)
            if isinstance(moved, Synapse):
                is_stronger = not isinstance(known, Synapse) or moved.uses > known.uses
                if is_stronger and moved.start != moved.end:
                    self.put(moved)
            elif known is None:
                self.put(moved)

    def changeset(self) -> Changeset:
        """Returns the difference between the record and this draft, with each relation parked or not as it must be."""
        record = self.view.record
        changes = Changeset(Record(revision=record.revision), Record(revision=record.revision + 1), self.erases)

        def change(kind: type[Row], identity: Hashable, row: Row | None) -> None:
            known = record.tables[kind].get(identity)
            if known == row:
                return
            if known is not None:
                changes.old.tables[kind][identity] = known
            if row is not None:
                changes.new.tables[kind][identity] = row

        for kind, rows in self._rows.items():
            if kind not in RELATIONS:
                for identity, row in rows.items():
                    change(kind, identity, row)
        self._include_affected_relations(changes)
        presence, has_parked = _Presence(record, changes), bool(record.parked)
        for kind in RELATIONS:
            for identity, row in self._rows[kind].items():
                is_in_graph = row is not None and presence.holds(row)
                change(kind, identity, row if is_in_graph else None)
                if has_parked or not is_in_graph:
                    change(Parked, (kind.__name__, identity), None if is_in_graph or row is None else Parked(row))
        return changes

    def _include_affected_relations(self, changes: Changeset) -> None:
        """Adds the relations of each item that came or went to the draft, so that they are parked or brought back."""
        old, new = changes.old, changes.new
        ids = (old.nodes.keys() ^ new.nodes.keys()) | (old.facts.keys() ^ new.facts.keys())
        for tombstone in (*old.tombstones.values(), *new.tombstones.values()):
            ids.update(tombstone.ends)
        for id in ids:
            for parked in self.view.at(Parked, id):
                self._rows[type(parked.row)].setdefault(parked.row.identity, parked.row)
            if id in self.view.slots:
                for kind in RELATIONS:
                    for row in self.view.at(kind, id):
                        self._rows[kind].setdefault(row.identity, row)


class _Presence:
    """Decides which relations belong in the graph once a changeset's items and tombstones have been applied."""

    def __init__(self, record: Record, changes: Changeset) -> None:
        self._record, self._old, self._new = record, changes.old, changes.new
        self._any_tombstones = bool(record.tombstones or changes.new.tombstones)

    def holds(self, row: Relation) -> bool:
        """Tells whether all the ends of the relation exist, and the relation itself is not forgotten."""
        for end in row.ends:
            if not (self._has(Node, end) or self._has(Fact, end)):
                return False
        if self._any_tombstones and isinstance(row, Edge | Link):
            return not self._has(Tombstone, edge_id(row.start, row.relation, row.end))
        return True

    def _has(self, kind: type[Row], id: str) -> bool:
        return id in self._new.tables[kind] or (id in self._record.tables[kind] and id not in self._old.tables[kind])
