"""Keeps what was permanently forgotten out of a source, by hashes alone, wherever it moves."""

from collections.abc import Collection, Iterator

from synaptide.core.draft import Draft
from synaptide.core.refs import path_mark
from synaptide.core.view import View, scope_of
from synaptide.sync.outline import Outline, is_docstring
from synaptide.sync.renames import Renames
from synaptide_schema.codec import to_json
from synaptide_schema.ids import digest, stand_in
from synaptide_schema.rows import Edge, Entry, Erasure, Item, Node, Parked

ERASED_EDGES = "erased-edge"


def outline_of(view: View, source: str) -> Outline:
    """The source as last synced, with what is soft-forgotten."""
    record = view.record
    forgotten = (tombstone.item for tombstone in record.tombstones.values())
    hidden = {item.id: item for item in forgotten if isinstance(item, Node) and item.source == source}
    parked = (row for (row,) in record.parked.values() if isinstance(row, Edge) and row.source == source)
    nodes = {**view.nodes_of(source), **hidden} if hidden else view.nodes_of(source)
    return Outline(nodes, [*view.edges_of(source).values(), *parked])


def erasure_of(item: Item, outline: Outline, at: float) -> Erasure:
    if not isinstance(item, Node):
        return Erasure(digest(item.id), at, scope_of(item))
    file = path_mark(item.file) if item.file else ""
    return Erasure(digest(item.id), at, scope_of(item), (file,) * item.is_file, file, outline.signature(item))


def erased_edge(start: str, relation: str, end: str, at: float = 0) -> Entry:
    return Entry(ERASED_EDGES, digest(relation), (start, end), to_json({"at": at}))


def follow_erasures(
    draft: Draft, erasures: Collection[Erasure], after: Outline, renames: Renames
) -> tuple[set[str], dict[str, str]]:
    """The ids in a snapshot that are erased, and the new stand-ins of those that moved. Updates their hashes."""
    erased, stand_ins, followed = set(), {}, []
    for erasure, node in list(_find(erasures, after, renames)):
        erased.add(node.id)
        now = erasure_of(node, after, erasure.at)
        earlier_ids = {erasure.mark, *erasure.aliases} - {erasure.file, now.mark}
        followed.append(now._replace(aliases=tuple(sorted({*earlier_ids, *now.aliases}))))
        draft.drop(erasure)
        if now.mark != erasure.mark:
            stand_ins[stand_in(erasure.mark)] = stand_in(now.mark)
    for erasure in followed:
        draft.put(erasure)
    return erased, stand_ins


def _find(erasures: Collection[Erasure], after: Outline, renames: Renames) -> Iterator[tuple[Erasure, Node]]:
    if not erasures:
        return
    newcomers = [after.nodes[id] for id in sorted(renames.arrived)]
    by_id = {digest(node.id): node for node in newcomers}
    by_place: dict[tuple[str, str], list[Node]] = {}
    for node in newcomers:
        by_place.setdefault((path_mark(node.file) if node.file else "", after.signature(node)), []).append(node)
    moved = {mark: path_mark(new) for old, new in renames.files.items() for mark in (old, path_mark(old))}
    for erasure in erasures:
        alike = by_place.get((moved.get(erasure.file, erasure.file), erasure.signature), [])
        named = next((by_id[mark] for mark in (erasure.mark, *erasure.aliases) if mark in by_id), None)
        if named and (named in alike or not is_docstring(named.id)):
            yield erasure, named
        elif erasure.file or len(alike) == 1:
            yield from ((erasure, node) for node in alike)


def has_parked(view: View, id: str) -> bool:
    return bool(view.at(Parked, id)) or id in view.record.tombstones
