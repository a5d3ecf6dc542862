"""The smallest change that makes a source match a snapshot."""

from collections.abc import Mapping

from synaptide.code.erasures import erased_edge, follow_erasures, has_parked, outline_of
from synaptide.code.outline import Outline, is_docstring
from synaptide.code.renames import Renames, match_renames
from synaptide.core.draft import Draft
from synaptide.core.gate import safe_row, was_rewritten
from synaptide.core.refs import file_node
from synaptide.core.view import scope_of
from synaptide_schema.api.sources import EdgeCounts, NodeCounts, Synced
from synaptide_schema.entries import ErasedEdge
from synaptide_schema.ids import FILES, digest, is_stand_in, stand_in
from synaptide_schema.rows import Edge, Node, Parked, Tombstone, edge_id
from synaptide_schema.snapshot import Snapshot


def plan_sync(draft: Draft, snapshot: Snapshot, before: Outline | None = None) -> Synced:
    """`before` is the part of the source that the snapshot replaces. Default: all of it."""
    view, source = draft.view, snapshot.source
    before, after = before or outline_of(view, source), Outline(snapshot.nodes, snapshot.edges.values())
    erasures = [erasure for erasure in view.record.erasures.values() if erasure.source == source and not erasure.body]
    renames = match_renames(before, after, erasures)
    erased, stand_ins = follow_erasures(draft, erasures, after, renames)
    new_ids = renames.ids | _departures(before, renames) | _returns(draft, after, renames.arrived - erased)
    draft.rename(new_ids | stand_ins | follow_file_nodes(draft, source, after, renames, erased))
    _move_tombstones(draft, new_ids, renames)
    nodes = _sync_nodes(draft, before, after, renames, erased)
    edges = _sync_edges(draft, before, snapshot, new_ids, erased)
    return Synced(source=source, nodes=nodes, edges=edges, warnings=snapshot.all_warnings())


def _docstring_stand_in(outline: Outline, id: str) -> str:
    node = outline.nodes[id]
    return stand_in(digest(outline.owners.get(id, f"{node.source}/{node.file}"), node.label))


def _departures(before: Outline, renames: Renames) -> dict[str, str]:
    """What hung on a docstring that has gone must not pass, with its id, to the next one on that line."""
    return {id: _docstring_stand_in(before, id) for id in renames.gone if is_docstring(id)}


def _returns(draft: Draft, after: Outline, arrived: set[str]) -> dict[str, str]:
    """Stand-ins whose node is back: a docstring that had gone, or an erased node that was restored."""
    record = draft.view.record
    waiting = (*(end for parked in record.parked.values() for end in parked.ends), *record.tombstones)
    if not any(map(is_stand_in, waiting)):
        return {}
    names = [(stand_in(digest(id)), id) for id in arrived if digest(id) not in record.erasures]
    names += [(_docstring_stand_in(after, id), id) for id in arrived if is_docstring(id)]
    return {name: id for name, id in names if has_parked(draft.view, name)}


def follow_file_nodes(draft: Draft, source: str, after: Outline, renames: Renames, erased: set[str]) -> dict[str, str]:
    """A file known only from use passes to the source's own node for it, or else moves with the file."""
    new_ids = {}
    for node in draft.view.nodes_of(FILES).values():
        if (scope := scope_of(node)) not in (FILES, source):
            continue
        path = renames.files.get(node.file, node.file)
        own = min((n for n in after.files.get(path, ()) if n.is_file), key=lambda n: (n.line or 0, n.id), default=None)
        if own and own.id not in erased:
            new_ids[node.id] = own.id
        elif path != node.file:
            draft.put(moved := file_node(path, source if scope == source else None))
            new_ids[node.id] = moved.id
        else:
            continue
        draft.drop(node)
    for own in (after.nodes[id] for id in renames.arrived - erased) if draft.view.record.parked else ():
        awaited = file_node(own.file, source).id
        if own.is_file and draft.view.at(Parked, awaited) and awaited not in draft.view.record.tombstones:
            new_ids.setdefault(awaited, own.id)
    return new_ids


def _move_tombstones(draft: Draft, new_ids: Mapping[str, str], renames: Renames) -> None:
    tombstones = draft.view.record.tombstones
    affected = [tombstones[id] for id in tombstones.keys() & (new_ids.keys() | renames.gone)]
    for tombstone in affected:
        draft.drop(tombstone)
    for tombstone in affected:  # `_sync_nodes` fills in those that the source still has.
        draft.put(Tombstone(new_ids.get(tombstone.id, tombstone.id), tombstone.at))


def _sync_nodes(draft: Draft, before: Outline, after: Outline, renames: Renames, erased: set[str]) -> NodeCounts:
    counts = NodeCounts(created=0, updated=0, renamed=0, deleted=0, unchanged=0, skipped=len(erased))
    live = draft.view.record.nodes
    for id in (renames.gone | renames.ids.keys()) & live.keys():
        draft.drop(live[id])
        counts["deleted"] += id in renames.gone
    renamed = set(renames.ids.values())
    any_forgotten = bool(draft.view.record.tombstones)
    for id, node in after.nodes.items():
        if id in erased:
            continue
        if id in before.nodes and was_rewritten(before.nodes[id]):
            node = safe_row(draft.view, node)
        if any_forgotten and (tombstone := draft.get(Tombstone, id)):
            draft.put(tombstone._replace(item=node))
            counts["skipped"] += 1
        elif id in renamed or id in renames.arrived:
            draft.put(node)
            counts["renamed" if id in renamed else "created"] += 1
        elif node == (known := before.nodes[id]):
            counts["unchanged"] += 1
        else:
            draft.put(node)
            counts["unchanged" if _only_community_differs(known, node) else "updated"] += 1
    return counts


def _only_community_differs(known: Node, node: Node) -> bool:
    return known._replace(community=node.community) == node


def _sync_edges(
    draft: Draft, before: Outline, snapshot: Snapshot, new_ids: Mapping[str, str], erased: set[str]
) -> EdgeCounts:
    counts = EdgeCounts(created=0, updated=0, deleted=0, unchanged=0, skipped=len(snapshot.dangling))
    record = draft.view.record
    known: dict[tuple[str, str, str], Edge] = {}
    for edge in before.edges:
        if edge.start in new_ids or edge.end in new_ids:
            draft.drop(edge)
            known[new_ids.get(edge.start, edge.start), edge.relation, new_ids.get(edge.end, edge.end)] = edge
        else:
            known[edge[:3]] = edge

    forgotten = {tombstone.id for tombstone in draft.drafted(Tombstone)}
    forgotten.update(id for id in record.tombstones if draft.get(Tombstone, id))
    any_erased_edges = bool(draft.view.all(ErasedEdge) or record.parked)
    is_plain = not (new_ids or erased or forgotten or any_erased_edges)
    for identity, edge in snapshot.edges.items():
        if is_plain and known.get(identity) == edge:  # Nearly all of them, in the usual sync.
            counts["unchanged"] += 1
            del known[identity]
            continue
        start, _, end = identity
        if (
            start in erased
            or end in erased
            or (any_erased_edges and draft.get(ErasedEdge, erased_edge(*identity).identity))
        ):
            counts["skipped"] += 1
            continue
        was = known.pop(identity, None)
        if was and was_rewritten(was):
            edge = safe_row(draft.view, edge)
        if was != edge or start in new_ids or end in new_ids:
            draft.put(edge)
        if forgotten and (start in forgotten or end in forgotten or edge_id(*identity) in forgotten):
            counts["skipped"] += 1
        else:
            counts["created" if was is None else "unchanged" if was[3:] == edge[3:] else "updated"] += 1
    for identity, edge in known.items():
        if identity == edge.identity:  # The others are dropped already, and their old identity may be in use again.
            draft.drop(edge)
        counts["deleted"] += edge.identity in record.edges
    return counts
