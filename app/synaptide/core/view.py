"""The record in memory, with what is derived from it. All reads and plans work on this."""

import copy
import math
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from typing import Any, Protocol, TypeVar, cast, get_args

import orjson

from synaptide_adapters.text.fingerprints import without_erased
from synaptide_schema.callers import LOCAL, Caller
from synaptide_schema.entries import EndedOnBranch, ErasedText
from synaptide_schema.ids import FACTS, FILES
from synaptide_schema.record import Changeset, R, Record
from synaptide_schema.rows import Edge, Fact, Item, Link, Node, Parked, Relation, Row, Tombstone

Commit = Callable[[], None]


class Index(Protocol):
    """Something derived from the record. It is told of every changeset, the first being all there is."""

    def prepare(self, view: "View", changes: Changeset) -> Commit:
        """Do the slow work while readers go on, and give the quick step that shows it to them.

        `view` is as before the changeset, except that new items have slots. The commit runs with readers held off,
        when `view` is as after it, except that removed items still have slots. It may never run.
        """


IndexT = TypeVar("IndexT", bound=Index)
_NOTHING: frozenset[Any] = frozenset()
_WITH_ENDS = (*get_args(Relation), Parked, Tombstone)


class View:
    def __init__(
        self, record: Record, indexes: Iterable[Index] = (), erases: bool = False, waiting: Mapping[str, Record] = {}
    ) -> None:
        """`erases` has the indexes clear whatever they keep on disk of rows that are not in this record."""
        self.record = Record()
        self.waiting = dict(waiting)
        """Soon after a start, the rows that are not in the view yet. See `core.waiting`."""
        self.caller = LOCAL
        self.slots: dict[str, int] = {}
        """A number for each item, by which indexes keep arrays. A slot is never given to another item."""
        self._reserved_slots: dict[str, int] = {}
        """Those of the items that an overlay, or its removal, has taken out of the view."""
        self.overlaid: Collection[tuple[str, str]] = ()
        """The source and path of each file that is shown as one checkout has it, and not as it is stored."""
        self.items: list[Item | None] = []
        """By slot; None where an item has gone."""
        self._indexes = {type(index): index for index in indexes}
        self._at: dict[type[Any], dict[str, set[Any]]] = {kind: {} for kind in _WITH_ENDS}
        self._nodes_of: dict[str, dict[str, Node]] = {}
        self._edges_of: dict[str, dict[tuple[str, str, str], Edge]] = {}
        self._in_file: dict[str, set[Node]] = {}
        self._forgotten_in_file: dict[str, set[Node]] = {}
        self._topics: dict[tuple[str | None, str], set[Fact]] = {}
        self._forgotten_topics: dict[tuple[str | None, str], set[Fact]] = {}
        self._facts_of: dict[str, set[str]] = {}
        self._marks: dict[str, set[str]] = {}
        self.prepare(Changeset(new=record, erases=erases))()

    def seen_by(self, caller: Caller) -> "View":
        """The same view, with `allows` answering for this caller."""
        if caller == self.caller:
            return self
        seen = copy.copy(self)
        # Stored branch names have lost what was erased, and the caller's is compared with them.
        seen.caller = caller._replace(branch=without_erased(caller.branch, self.all(ErasedText)))
        return seen

    def allows(self, item: Item) -> bool:
        if type(item) is Fact and not self.caller.may_read(item.id):
            return False
        return self.caller.sources is None or scope_of(item) in self.caller.sources

    def index(self, kind: type[IndexT]) -> IndexT:
        return cast(IndexT, self._indexes[kind])

    def item(self, id: str) -> Item | None:
        return self.record.nodes.get(id) or self.record.facts.get(id)

    def at(self, kind: type[R], id: str) -> Collection[R]:
        """The rows of this kind that have the item at one end, in no order."""
        return self._at[kind].get(id, _NOTHING)

    def nodes_of(self, source: str) -> Mapping[str, Node]:
        return self._nodes_of.get(source, {})

    def edges_of(self, source: str) -> Mapping[tuple[str, str, str], Edge]:
        return self._edges_of.get(source, {})

    def in_file(self, path: str) -> Collection[Node]:
        """The nodes of every source that lie in a file of this path."""
        return self._in_file.get(path, _NOTHING)

    def forgotten_in_file(self, path: str) -> Collection[Node]:
        return self._forgotten_in_file.get(path, _NOTHING)

    def on_topic(self, project: str | None, topic: str) -> Collection[Fact]:
        return self._topics.get((project, topic), _NOTHING)

    def forgotten_on_topic(self, project: str | None, topic: str) -> Collection[Fact]:
        return self._forgotten_topics.get((project, topic), _NOTHING)

    def projects_with_facts(self) -> Collection[str]:
        return self._facts_of.keys()

    def all(self, kind: type[R]) -> Collection[R]:
        """The rows of this kind, without those that are parked."""
        return self.record.table(kind).values()

    def get(self, kind: type[R], identity: Hashable) -> R | None:
        return self.record.table(kind).get(identity)

    def erasure_marks(self, hashed_name: str) -> Collection[str]:
        return self._marks.get(hashed_name, _NOTHING)

    def is_current(self, fact: Fact, clock: float) -> bool:
        """Whether it holds on the caller's branch."""
        if fact.is_current(clock):
            return True
        endings = self.at(EndedOnBranch, fact.id)
        return bool(endings) and all(e.branch != self.caller.branch and clock < (e.until or math.inf) for e in endings)

    def is_stale(self, item: Item) -> bool:
        return isinstance(item, Fact) and bool(self.missing_links(item))

    def missing_links(self, fact: Fact) -> list[str]:
        """What the fact is about that has gone for good. What is soft-forgotten may yet be restored."""
        links = (parked.row for parked in self.at(Parked, fact.id) if isinstance(parked.row, Link))
        return sorted(link.end for link in links if not self.item(link.end) and not self._is_restorable(link.end))

    def _is_restorable(self, id: str) -> bool:
        return id in self.record.tombstones and self.record.tombstones[id].item is not None

    def prepare(self, changes: Changeset) -> Commit:
        """Get ready for a changeset, unseen by readers. If the commit is not run, no other may be prepared."""
        arrivals = [id for id in (*changes.new.nodes, *changes.new.facts) if id not in self.slots]
        if self._reserved_slots:
            self.slots.update((id, self._reserved_slots.pop(id)) for id in arrivals if id in self._reserved_slots)
            arrivals = [id for id in arrivals if id not in self.slots]
        self.slots.update((id, slot) for slot, id in enumerate(arrivals, len(self.items)))
        commits = [index.prepare(self, changes) for index in self._indexes.values()]

        def commit() -> None:
            self.items += [None] * len(arrivals)
            self.record.apply(changes)
            self._file(changes.old, _discard, _unset)
            self._file(changes.new, _add, _set)
            for id in (*changes.old.nodes, *changes.old.facts, *changes.new.nodes, *changes.new.facts):
                self.items[self.slots[id]] = self.item(id)
            for index_commit in commits:
                index_commit()
            for id in (*changes.old.nodes, *changes.old.facts):
                if not self.item(id):
                    slot = self.slots.pop(id)
                    if changes.is_overlay:
                        self._reserved_slots[id] = slot

        return commit

    def _file(self, rows: Record, in_set: Callable[..., None], in_dict: Callable[..., None]) -> None:
        """Add these rows to every grouping, or take them out."""
        for kind, groups in self._at.items():
            for row in rows.tables[kind].values():
                for end in row.ends:
                    in_set(groups, end, row)
        for node in rows.nodes.values():
            in_dict(self._nodes_of, node.source, node.id, node)
            if node.file:
                in_set(self._in_file, node.file, node)
        for identity, edge in rows.edges.items():
            in_dict(self._edges_of, edge.source, identity, edge)
        for fact in rows.facts.values():
            if fact.project:
                in_set(self._facts_of, fact.project, fact.id)
            if fact.topic:
                in_set(self._topics, (fact.project, fact.topic), fact)
        for tombstone in rows.tombstones.values():
            if tombstone.item and tombstone.item.file:
                in_set(self._forgotten_in_file, tombstone.item.file, tombstone.item)
            if isinstance(tombstone.item, Fact) and tombstone.item.topic:
                in_set(self._forgotten_topics, (tombstone.item.project, tombstone.item.topic), tombstone.item)
        for erasure in rows.erasures.values():
            for name in (erasure.mark, *erasure.aliases):
                in_set(self._marks, name, erasure.mark)


def scope_of(item: Item) -> str:
    """The source under which an item is filtered and permitted: for a fact its project, else `remember`."""
    if isinstance(item, Fact):
        return item.project or FACTS
    if item.source == FILES:
        return str(orjson.loads(item.props).get("source", FILES))
    return item.source


def _add(groups: dict[Any, set[Any]], group: Hashable, member: Hashable) -> None:
    if (members := groups.get(group)) is None:
        groups[group] = {member}
    else:
        members.add(member)


def _discard(groups: dict[Any, set[Any]], group: Hashable, member: Hashable) -> None:
    if members := groups.get(group):
        members.discard(member)
        if not members:
            del groups[group]


def _set(groups: dict[str, dict[Any, Row]], group: str, key: Hashable, row: Row) -> None:
    groups.setdefault(group, {})[key] = row


def _unset(groups: dict[str, dict[Any, Row]], group: str, key: Hashable, _: Row) -> None:
    del groups[group][key]
    if not groups[group]:
        del groups[group]
