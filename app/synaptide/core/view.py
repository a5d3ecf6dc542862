"""The view is the record in memory, together with the indexes that are derived from it. All reads and plans use it."""

import copy
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from itertools import filterfalse
from operator import attrgetter
from typing import Any, Protocol, Self, TypeVar, cast, get_args

import orjson

from synaptide.core.kept_out import KeptOut
from synaptide_adapters.text.fingerprints import without_erased
from synaptide_schema.callers import LOCAL, Caller
from synaptide_schema.entries import Departure, EndedOnBranch, ErasedText
from synaptide_schema.ids import FACTS, FILES
from synaptide_schema.layered_dict import layer_over
from synaptide_schema.record import Changeset, R, Record
from synaptide_schema.rows import Edge, Fact, Item, Link, Node, Parked, Relation, Row, Tombstone

Commit = Callable[[], None]
"""The quick last step of a change, which makes it visible to readers."""


class Index(Protocol):
    """An index is derived from the record. It is given every changeset, and the first one holds all the rows."""

    def prepare(self, view: "View", changes: Changeset) -> Commit:
        """Does the slow part of a change while readers go on, and returns the step that makes the change visible.

        Here the view is as it was before the change, except that new items have slots. When the returned step runs,
        readers are held off and the view is as it is after the change, except that removed items still have slots.
        The step may never run.
        """

    def layered(self, changes: Changeset) -> Self:
        """Returns a cheap copy that can take the changeset without changing this index.

        An index that the changeset does not concern returns itself, and is then not given the changeset.
        """


IndexT = TypeVar("IndexT", bound=Index)
_NOTHING: frozenset[Any] = frozenset()
_SOURCE = attrgetter("source")
_KINDS_WITH_ENDS = (*get_args(Relation), Parked, Tombstone)
_GROUPINGS = (
    *("_nodes_of", "_edge_counts", "_in_file", "_forgotten_in_file"),
    *("_topics", "_forgotten_topics", "_facts_of", "_marks"),
)


class View:
    def __init__(
        self, record: Record, indexes: Iterable[Index] = (), erases: bool = False, waiting: Mapping[str, Record] = {}
    ) -> None:
        """With `erases`, the indexes also delete what they keep on disk about rows that this record lacks."""
        self.record = Record()
        self.waiting = dict(waiting)
        """The rows of the sources that have not been indexed yet since the start. See `core.waiting`."""
        self.caller = LOCAL
        self.slots: dict[str, int] = {}
        """Each item has a number, its slot, which is its position in the indexes' arrays. Slots are never reused."""
        self.items: list[Item | None] = []
        """The item in each slot, or None where the item has been removed."""
        self.overlaid: Collection[tuple[str, str]] = ()
        """The source and path of each file that is shown as the caller's checkout has it, and not as it is stored."""
        self._indexes = {type(index): index for index in indexes}
        self._at: dict[type[Any], dict[str, tuple[Any, ...]]] = {kind: {} for kind in _KINDS_WITH_ENDS}
        """A tuple takes a tenth of a set's memory, and a large source has a million ends."""
        self._nodes_of: dict[str, dict[str, Node]] = {}
        self._edge_counts: dict[str, int] = {}
        self._in_file: dict[str, set[Node]] = {}
        self._forgotten_in_file: dict[str, set[Node]] = {}
        self._topics: dict[tuple[str | None, str], set[Fact]] = {}
        self._forgotten_topics: dict[tuple[str | None, str], set[Fact]] = {}
        self._facts_of: dict[str, set[str]] = {}
        self._marks: dict[str, set[str]] = {}
        self._kept_out = KeptOut()
        self.prepare(Changeset(new=record, erases=erases))()

    def seen_by(self, caller: Caller) -> "View":
        """Returns the same view for another caller, whose permissions and branch then apply."""
        if caller == self.caller:
            return self
        seen = copy.copy(self)
        # Stored branch names have lost what was erased, and the caller's is compared with them.
        seen.caller = caller._replace(branch=without_erased(caller.branch, self.all(ErasedText)))
        return seen

    def layered(self, changes: Changeset) -> "View":
        """Returns a view that shows the changeset on top of this one. This view and its readers are not affected."""
        layer = copy.copy(self)
        layer.record = self.record.layered(changes)
        layer._at = {kind: layer_over(groups) if changes.has(kind) else groups for kind, groups in self._at.items()}
        if changes.has(Node, Fact, Edge, Tombstone) or changes.new.erasures or changes.old.erasures:
            layer.slots, layer.items = layer_over(self.slots), list(self.items)
            for name in _GROUPINGS:
                setattr(layer, name, layer_over(getattr(self, name)))
        layer._indexes = {kind: index.layered(changes) for kind, index in self._indexes.items()}
        copies = [index for kind, index in layer._indexes.items() if index is not self._indexes[kind]]
        layer._prepare(changes, copies)()
        return layer

    def allows(self, item: Item) -> bool:
        """Tells whether the caller's token may see this item."""
        if type(item) is Fact and not self.caller.may_read(item.id):
            return False
        return self.caller.sources is None or scope_of(item) in self.caller.sources

    def index(self, kind: type[IndexT]) -> IndexT:
        return cast(IndexT, self._indexes[kind])

    def item(self, id: str) -> Item | None:
        return self.record.nodes.get(id) or self.record.facts.get(id)

    def at(self, kind: type[R], id: str) -> Collection[R]:
        """Returns the rows of this kind that have the item at one of their ends, in no particular order."""
        return self._at[kind].get(id, ())

    def at_any(self, kind: type[R], ids: set[str]) -> set[R]:
        """Returns the rows of this kind that have any of these items at one of their ends."""
        groups = self._at[kind]
        return {row for id in groups.keys() & ids for row in groups[id]}

    def nodes_of(self, source: str) -> Mapping[str, Node]:
        return self._nodes_of.get(source, {})

    def edges_of(self, source: str) -> list[Edge]:
        """Returns the edges that the source states. It looks through all edges."""
        return [edge for edge in self.record.edges.values() if edge.source == source]

    def edge_count(self, source: str) -> int:
        return self._edge_counts.get(source, 0)

    def in_file(self, path: str) -> Collection[Node]:
        """Returns the nodes that lie in a file with this path, from every source."""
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
        """Returns all the rows of this kind, except those that are parked because one of their ends is absent."""
        return self.record.table(kind).values()

    def get(self, kind: type[R], identity: Hashable) -> R | None:
        return self.record.table(kind).get(identity)

    def stored(self, kind: type[R], identity: Hashable) -> R | None:
        """Returns the row that has this identity, whether it is parked or not."""
        row = self.record.table(kind).get(identity)
        if row is not None:
            return row
        parked = self.record.parked.get((kind.__name__, identity))
        return cast(R, parked.row) if parked else None

    def erasure_marks(self, hashed_name: str) -> Collection[str]:
        """Returns the identities of the erasures that have this hash of an id or a path."""
        return self._marks.get(hashed_name, _NOTHING)

    def is_current(self, fact: Fact, clock: float) -> bool:
        """Tells whether the fact holds for the caller. One that was ended only on other branches still does."""
        if fact.is_current(clock):
            return True
        endings = self.at(EndedOnBranch, fact.id)
        is_ended_here = any(ending.branch == self.caller.branch for ending in endings)
        has_expired = any(clock >= (ending.until or math.inf) for ending in endings)
        return bool(endings) and not is_ended_here and not has_expired

    def is_stale(self, item: Item) -> bool:
        """Tells whether the item is a fact about something that no longer exists."""
        return isinstance(item, Fact) and bool(self.missing_links(item))

    def missing_links(self, fact: Fact) -> list[str]:
        """Returns the ids that the fact is about and that no longer exist. A soft-forgotten item does not count."""
        links = (parked.row for parked in self.at(Parked, fact.id) if isinstance(parked.row, Link))
        missing = (link.end for link in links if not self.item(link.end))
        return sorted(id for id in missing if not self._is_restorable(id) and not self._is_out_of_sight(id))

    def _is_out_of_sight(self, id: str) -> bool:
        """Tells whether the symbol may lie outside a sparse checkout, and was not seen to go."""
        return self._kept_out.may_hold(id) and not self.get(Departure, id)

    def _is_restorable(self, id: str) -> bool:
        return id in self.record.tombstones and self.record.tombstones[id].item is not None

    def prepare(self, changes: Changeset) -> Commit:
        """Does the slow part of applying a changeset while readers go on, and returns the step that finishes it.

        No other changeset may be prepared until that step has run.
        """
        return self._prepare(changes, self._indexes.values())

    def _prepare(self, changes: Changeset, indexes: Iterable[Index]) -> Commit:
        old_ids = [*changes.old.nodes, *changes.old.facts]
        new_ids = [*changes.new.nodes, *changes.new.facts]
        arrivals = [id for id in new_ids if not self.item(id)]
        self.slots.update((id, slot) for slot, id in enumerate(arrivals, len(self.items)))
        index_commits = [index.prepare(self, changes) for index in indexes]
        kept_out = self._kept_out.after(changes)
        rows_at = {kind: self._rows_at_after(kind, changes) for kind in self._at if changes.has(kind)}
        edge_gains = Counter(map(_SOURCE, changes.new.edges.values()))
        edge_gains.subtract(Counter(map(_SOURCE, changes.old.edges.values())))

        def commit() -> None:
            self._kept_out = kept_out
            self.items += [None] * len(arrivals)
            self.record.apply(changes)
            for kind, groups in rows_at.items():
                _set_groups(self._at[kind], groups)
            for source, gain in edge_gains.items():
                self._edge_counts[source] = self.edge_count(source) + gain
            self._update_groupings(changes.old, _discard_member, _delete_entry)
            self._update_groupings(changes.new, _add_member, _set_entry)
            for id in (*old_ids, *new_ids):
                self.items[self.slots[id]] = self.item(id)
            for index_commit in index_commits:
                index_commit()
            for id in old_ids:
                if not self.item(id):
                    del self.slots[id]

        return commit

    def _rows_at_after(self, kind: type[Any], changes: Changeset) -> dict[str, tuple[Any, ...]]:
        """Returns the rows of this kind that will be at each item whose rows the changeset touches."""
        groups, leaving = self._at[kind], set(changes.old.tables[kind].values())
        after = defaultdict[str, list[Any]](list)
        for row in changes.new.tables[kind].values():
            for end in row.ends:
                if not (arriving := after[end]) or arriving[-1] is not row:  # A row may have one item at two ends.
                    arriving.append(row)
        staying = {end: tuple(filterfalse(leaving.__contains__, groups[end])) for end in _ends_of(leaving)}
        return staying | {end: (*staying.get(end, groups.get(end, ())), *rows) for end, rows in after.items()}

    def _update_groupings(self, rows: Record, in_set: Callable[..., None], in_dict: Callable[..., None]) -> None:
        """Adds the rows to every grouping or removes them from it, depending on the two functions."""
        for node in rows.nodes.values():
            in_dict(self._nodes_of, node.source, node.id, node)
            if node.file:
                in_set(self._in_file, node.file, node)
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
    """Returns the source by which an item is filtered and permitted. For a fact that is its project, or `remember`."""
    if isinstance(item, Fact):
        return item.project or FACTS
    if item.source == FILES:
        return str(orjson.loads(item.props).get("source", FILES))
    return item.source


def _ends_of(rows: Iterable[Any]) -> set[str]:
    return {end for row in rows for end in row.ends}


def _set_groups(groups: dict[str, tuple[Any, ...]], changed: Mapping[str, tuple[Any, ...]]) -> None:
    for end, rows in changed.items():
        if rows:
            groups[end] = rows
        else:
            del groups[end]


# These get each group with `setdefault`, so that a layer changes a copy of it.


def _add_member(groups: dict[Any, set[Any]], group: Hashable, member: Hashable) -> None:
    groups.setdefault(group, set()).add(member)


def _discard_member(groups: dict[Any, set[Any]], group: Hashable, member: Hashable) -> None:
    members = groups.setdefault(group, set())
    members.discard(member)
    if not members:
        del groups[group]


def _set_entry(groups: dict[str, dict[Any, Row]], group: str, key: Hashable, row: Row) -> None:
    groups.setdefault(group, {})[key] = row


def _delete_entry(groups: dict[str, dict[Any, Row]], group: str, key: Hashable, _: Row) -> None:
    entries = groups.setdefault(group, {})
    del entries[key]
    if not entries:
        del groups[group]
