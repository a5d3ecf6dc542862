"""Puts a source's nodes and edges into a draft, and makes everything that is attached to a node follow it."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from synaptide.code.erasures import erased_edge
from synaptide.core.draft import FOLLOWERS, Draft
from synaptide.core.gate import safe_row, was_rewritten
from synaptide.core.refs import file_node
from synaptide.core.view import scope_of
from synaptide_schema.api.sources import EdgeCounts, NodeCounts
from synaptide_schema.entries import ErasedEdge, SymbolText, WithheldText
from synaptide_schema.ids import FILES, digest, stand_in
from synaptide_schema.rows import Edge, Erasure, Node, Parked, Tombstone, edge_id

EdgeKey = tuple[str, str, str]
_WAITING = tuple(kind for kind in FOLLOWERS if kind is not SymbolText)


def no_nodes() -> NodeCounts:
    return NodeCounts(created=0, updated=0, renamed=0, deleted=0, unchanged=0, skipped=0)


def no_edges() -> EdgeCounts:
    return EdgeCounts(created=0, updated=0, deleted=0, unchanged=0, skipped=0)


def stored_node(draft: Draft, id: str) -> Node | None:
    """Returns the node as it was before the draft, even if it is soft-forgotten."""
    record = draft.view.record
    item = record.tombstones[id].item if id in record.tombstones else record.nodes.get(id)
    return item if isinstance(item, Node) else None


def stored_edges(draft: Draft, id: str) -> Iterator[Edge]:
    """Yields the node's edges as they were before the draft, whether they are parked or not."""
    yield from draft.view.at(Edge, id)
    yield from (row for (row,) in draft.view.at(Parked, id) if isinstance(row, Edge))


def has_attachments(draft: Draft, id: str) -> bool:
    """Tells whether a fact, a synapse or a tombstone would be left waiting if this node went."""
    return bool(draft.attached(id, _WAITING) or draft.get(Tombstone, id) or draft.view.at(Tombstone, id))


def put_node(draft: Draft, node: Node) -> bool:
    """Puts the node and returns True. If it is soft-forgotten, puts it into its tombstone and returns False."""
    tombstone = draft.get(Tombstone, node.id) if draft.view.record.tombstones else None
    draft.put(tombstone._replace(item=node) if tombstone else node)
    return tombstone is None


def put_and_count(draft: Draft, node: Node, before: Node | None, counts: NodeCounts) -> None:
    """Puts the node, and counts it as created, renamed, updated, unchanged or skipped.

    `before` is the stored node that this one continues, if there is one.
    """
    if before and was_rewritten(before):
        node = safe_row(draft.view, node)
    if not put_node(draft, node):
        counts["skipped"] += 1
    elif before is None:
        counts["created"] += 1
    elif before.id != node.id:
        counts["renamed"] += 1
    elif before._replace(community=node.community) == node:
        counts["unchanged"] += 1
    else:
        counts["updated"] += 1


def drop_node(draft: Draft, id: str) -> None:
    """Drops the node and its lines. If it is soft-forgotten, its tombstone stays without it."""
    draft.discard(Node, id)
    draft.discard(SymbolText, id)
    tombstone = draft.get(Tombstone, id)
    if tombstone:
        draft.put(tombstone._replace(item=None))


def move_relations(
    draft: Draft, new_ids: Mapping[str, str], deleted: Collection[str], marks: Mapping[str, str]
) -> None:
    """Drops the nodes that were renamed or deleted, and moves a renamed node's relations and tombstone to its new id.

    The relations of a deleted node are parked: they stay stored, outside the graph, in case it returns. `marks` maps
    the old `mark` of an erasure, which is the hash of its symbol's id, to the new one.
    """
    for id in deleted:
        draft.discard(SymbolText, id)
    draft.rename({**new_ids, **{stand_in(old): stand_in(new) for old, new in marks.items()}})
    tombstones = [tombstone for tombstone in map(draft.view.record.tombstones.get, new_ids) if tombstone]
    for tombstone in tombstones:
        draft.drop(tombstone)
    for id in new_ids:
        draft.discard(Node, id)
    for id in deleted:
        if id not in new_ids:
            drop_node(draft, id)
    for tombstone in tombstones:
        draft.put(Tombstone(new_ids[tombstone.id], tombstone.at))
    forgotten_names = {**new_ids, **marks}
    notes = [note for note in _withheld_notes(draft) if note.forgotten in forgotten_names]
    for note in notes:
        draft.drop(note)
    draft.put_all(note._replace(forgotten=forgotten_names[note.forgotten]) for note in notes)


def withheld_ids(draft: Draft) -> set[str]:
    """Returns the ids of the symbols whose lines must not be kept, since they hold a forgotten docstring."""
    notes = _withheld_notes(draft)
    return {
        note.ends[0] for note in notes if draft.get(Tombstone, note.forgotten) or draft.get(Erasure, note.forgotten)
    }


def _withheld_notes(draft: Draft) -> list[WithheldText]:
    notes = {*draft.view.record.with_parked(WithheldText), *draft.drafted(WithheldText)}
    return [note for note in notes if draft.get(WithheldText, note.identity)]


def take_over_waiting(
    draft: Draft, source: str, files: Mapping[str, str], arrived: Iterable[str], moves: Mapping[str, str]
) -> None:
    """Gives nodes the relations that waited for them under another id.

    That is the id of a file that was known only from use, or the stand-in of an erased node that has been restored.
    `files` has the id of each file's own node by its path, and `arrived` has the ids that are new.
    """
    view, new_ids = draft.view, {}
    for node in view.nodes_of(FILES).values():
        scope, path = scope_of(node), moves.get(node.file, node.file)
        if scope not in (FILES, source) or (path == node.file and path not in files):
            continue
        draft.drop(node)
        if path in files:
            new_ids[node.id] = files[path]
        else:
            moved = file_node(path, source if scope == source else None)
            draft.put(moved)
            new_ids[node.id] = moved.id
    if view.record.parked:
        paths = {id: path for path, id in files.items()}
        for id in arrived:
            names = [stand_in(digest(id)), *([file_node(paths[id], source).id] if id in paths else [])]
            waiting = (name for name in names if view.at(Parked, name) and name not in view.record.tombstones)
            new_ids |= dict.fromkeys(waiting, id)
    draft.rename(new_ids)


def replace_edges(
    draft: Draft, before: Iterable[Edge], after: Mapping[EdgeKey, Edge], new_ids: Mapping[str, str] = {}
) -> EdgeCounts:
    """Replaces some edges by others, and counts the difference as it is after the nodes have got their `new_ids`."""
    counts, record = no_edges(), draft.view.record
    known: dict[EdgeKey, Edge] = {}
    for edge in before:
        if edge.start in new_ids or edge.end in new_ids:
            draft.drop(edge)
            known[edge.renamed(lambda id: new_ids.get(id, id)).identity] = edge
        else:
            known[edge[:3]] = edge
    tombstones = (*record.tombstones.values(), *draft.drafted(Tombstone))
    forgotten = {tombstone.id for tombstone in tombstones if draft.get(Tombstone, tombstone.id)}
    erased = {edge.ends for edge in (*record.with_parked(ErasedEdge), *draft.drafted(ErasedEdge))}
    for key, edge in after.items():
        start, _, end = key
        if erased and (start, end) in erased and draft.get(ErasedEdge, erased_edge(*key).identity):
            counts["skipped"] += 1
            continue
        was = known.pop(key, None)
        if was != edge and was and was_rewritten(was):
            edge = safe_row(draft.view, edge)
        if was != edge or start in new_ids or end in new_ids:
            draft.put(edge)
        if forgotten and (start in forgotten or end in forgotten or edge_id(*key) in forgotten):
            counts["skipped"] += 1
        elif was is None:
            counts["created"] += 1
        else:
            counts["unchanged" if was is edge or was[3:] == edge[3:] else "updated"] += 1
    for key, edge in known.items():
        if key == edge.identity:  # A renamed edge is dropped already, and its old key may be in use again.
            draft.drop(edge)
        counts["deleted"] += edge.identity in record.edges
    return counts
