"""Syncs a snapshot that is sent to a live source. It adds only what the extractor cannot read from the files.

The reply still counts the whole snapshot, against hashes of the one that was sent before it.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

import orjson

from synaptide.code.erasures import file_erasures
from synaptide.code.live.coverage import is_covered, is_found_by_parsing, is_lost_without_its_file
from synaptide.code.live.index import LiveIndex
from synaptide.code.snapshots.counterparts import counterparts
from synaptide.code.snapshots.plan import plan_sync
from synaptide.code.snapshots.structure import Structure
from synaptide.code.storing import has_attachments, stored_node
from synaptide.code.summaries import SymbolSummary
from synaptide.code.text import nodes_in
from synaptide.core.draft import Draft
from synaptide_schema.api.sources import EdgeCounts, NodeCounts, Synced
from synaptide_schema.entries import Layer
from synaptide_schema.ids import digest
from synaptide_schema.rows import Edge, Erasure, Node, Tombstone
from synaptide_schema.snapshot import Snapshot
from synaptide_schema.symbols import is_extracted, symbol_props

_HASH = 12
Hashes = Mapping[str, str]
"""Maps a hash of each row's identity to a hash of its name, followed by a hash of all its fields."""


def layer_of(source: str, nodes: Iterable[Node], edges: Iterable[Edge]) -> Layer:
    of_nodes = {
        _hash(n.id): _hash(n.kind, "" if n.is_file else n.label) + _hash(*n._replace(community=None)) for n in nodes
    }
    of_edges = {_hash(*edge.identity): _hash(*edge) for edge in edges}
    return Layer(source, *(orjson.dumps(each, option=orjson.OPT_SORT_KEYS).decode() for each in (of_nodes, of_edges)))


def size_of(layer: Layer | None) -> int:
    return len(orjson.loads(layer.nodes)) if layer else 0


def plan_layer(draft: Draft, snapshot: Snapshot) -> Synced:
    source, whole = snapshot.source, Structure.of_source(draft.view, snapshot.source)
    theirs = {id: node for id, node in whole.nodes.items() if not is_extracted(node)}
    before = Structure(theirs, [edge for edge in whole.edges if not is_extracted(edge)])
    plan_sync(draft, _without_what_is_read(draft, snapshot), before)

    known = draft.get(Layer, source) or Layer(source, "{}", "{}")
    layer = layer_of(source, snapshot.nodes.values(), snapshot.edges.values())
    draft.put(layer)
    forgotten = {id for id in snapshot.nodes if draft.get(Tombstone, id) or draft.get(Erasure, digest(id))}
    cut = {_hash(*identity) for identity, edge in snapshot.edges.items() if not forgotten.isdisjoint(edge.ends)}
    nodes = _counted(orjson.loads(known.nodes), orjson.loads(layer.nodes), set(map(_hash, forgotten)))
    counts = _counted(orjson.loads(known.edges), orjson.loads(layer.edges), cut)
    edges = EdgeCounts(
        created=counts["created"] + counts["renamed"],
        updated=counts["updated"],
        deleted=counts["deleted"] + counts["renamed"],
        unchanged=counts["unchanged"],
        skipped=counts["skipped"] + len(snapshot.dangling),
    )
    return Synced(source=source, nodes=nodes, edges=edges, warnings=snapshot.all_warnings())


def _without_what_is_read(draft: Draft, snapshot: Snapshot) -> Snapshot:
    """Returns the snapshot without the nodes and edges that our extractor reads from the files itself.

    An edge that stays, but ended at a removed node, now ends at the extractor's node.
    """
    replaced = _replaced_nodes(draft, snapshot)
    kept = Snapshot(snapshot.source, {id: node for id, node in snapshot.nodes.items() if id not in replaced})
    cut_off = {end for edge in snapshot.edges.values() for end in edge.ends if end in kept.nodes}
    for edge in snapshot.edges.values():
        start, end = (replaced.get(id, id) for id in edge.ends)
        in_files = [id for id in edge.ends if id in replaced or snapshot.nodes[id].file]
        joins_replaced = bool(in_files) and all(id in replaced for id in in_files)
        known = draft.get(Edge, (start, edge.relation, end))
        is_read = (joins_replaced and is_found_by_parsing(edge)) or (known and is_extracted(known))
        if start and end and not is_read:
            kept.edges[start, edge.relation, end] = edge._replace(start=start, end=end)
            cut_off -= {start, end}
    for id in cut_off:
        if not kept.nodes[id].file and not has_attachments(draft, id):
            del kept.nodes[id]
    return kept


def _replaced_nodes(draft: Draft, snapshot: Snapshot) -> dict[str, str | None]:
    """Returns, for each node that the extractor replaces, the id of the extractor's node, or None if it has none."""
    view, source = draft.view, snapshot.source
    structure, files = Structure(snapshot.nodes, snapshot.edges.values()), view.index(LiveIndex).files(source)
    stored = (stored_node(draft, id) for id in snapshot.nodes)
    replaced: dict[str, str | None] = {node.id: node.id for node in stored if node and is_extracted(node)}
    for path, nodes in structure.files.items():
        if path in files:
            covered = [node.id for node in nodes if is_covered(node, bool(files[path].language))]
        else:
            covered = [node.id for node in nodes if file_erasures(view, source, path) or is_lost_without_its_file(node)]
        with_props = ((node, symbol_props(node)) for node in nodes_in(view, source, path))
        symbols = [SymbolSummary.of_node(view, node, props) for node, props in with_props if props]
        replaced |= {id: replaced.get(id) for id in covered}
        replaced |= {node.id: symbol.id for node, symbol in counterparts(structure.summaries(covered), symbols).items()}
    return replaced


def _counted(before: Hashes, after: Hashes, skipped: set[str]) -> NodeCounts:
    left, came = (
        Counter(side[key][:_HASH] for key in side.keys() - other.keys() - skipped)
        for side, other in ((before, after), (after, before))
    )
    renamed, stayed = (left & came).total(), (before.keys() & after.keys()) - skipped
    updated = sum(before[key] != after[key] for key in stayed)
    return NodeCounts(
        created=came.total() - renamed,
        updated=updated,
        renamed=renamed,
        deleted=left.total() - renamed,
        unchanged=len(stayed) - updated,
        skipped=len(skipped),
    )


def _hash(*parts: object) -> str:
    return digest(*map(str, parts))[:_HASH]
