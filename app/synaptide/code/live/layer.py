"""A snapshot that is sent to a live source. It is counted as a whole, and gives only what the extractor cannot."""

from collections import Counter
from collections.abc import Iterable, Mapping

import orjson

from synaptide.code.erasures import outline_of
from synaptide.code.live.adoption import (
    counterparts,
    is_by_syntax,
    is_covered,
    is_held,
    is_lost_without_its_file,
    snapshot_shape,
)
from synaptide.code.live.erased import is_erased_file
from synaptide.code.live.index import LiveIndex
from synaptide.code.live.naming import stored_node
from synaptide.code.live.shapes import Shape
from synaptide.code.live.text import nodes_in
from synaptide.code.outline import Outline
from synaptide.code.plan import plan_sync
from synaptide.core.draft import Draft
from synaptide_schema.api.sources import EdgeCounts, NodeCounts, Synced
from synaptide_schema.entries import Layer
from synaptide_schema.ids import digest
from synaptide_schema.rows import Edge, Erasure, Node, Tombstone
from synaptide_schema.snapshot import Snapshot
from synaptide_schema.symbols import is_extracted, symbol_props

_HASH = 12
Hashes = Mapping[str, str]
"""By a hash of each row's identity, a hash of its name and then one of all that it says."""


def layer_of(source: str, nodes: Iterable[Node], edges: Iterable[Edge]) -> Layer:
    of_nodes = {
        _hash(n.id): _hash(n.kind, "" if n.is_file else n.label) + _hash(*n._replace(community=None)) for n in nodes
    }
    of_edges = {_hash(*edge.identity): _hash(*edge) for edge in edges}
    return Layer(source, *(orjson.dumps(each, option=orjson.OPT_SORT_KEYS).decode() for each in (of_nodes, of_edges)))


def size_of(layer: Layer | None) -> int:
    return len(orjson.loads(layer.nodes)) if layer else 0


def plan_layer(draft: Draft, snapshot: Snapshot) -> Synced:
    source, whole = snapshot.source, outline_of(draft.view, snapshot.source)
    theirs = {id: node for id, node in whole.nodes.items() if not is_extracted(node)}
    before = Outline(theirs, [edge for edge in whole.edges if not is_extracted(edge)])
    plan_sync(draft, _what_only_it_gives(draft, snapshot), before)

    known = draft.get(Layer, source) or Layer(source, "{}", "{}")
    draft.put(layer := layer_of(source, snapshot.nodes.values(), snapshot.edges.values()))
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


def _what_only_it_gives(draft: Draft, snapshot: Snapshot) -> Snapshot:
    view, source = draft.view, snapshot.source
    outline, files = Outline(snapshot.nodes, snapshot.edges.values()), view.index(LiveIndex).files(source)
    ours: dict[str, str | None] = {id: id for id in snapshot.nodes if (n := stored_node(draft, id)) and is_extracted(n)}
    for path, nodes in outline.files.items():
        if not (file := files.get(path)):
            is_erased = is_erased_file(view, source, path)
            ours |= {n.id: ours.get(n.id) for n in nodes if is_erased or is_lost_without_its_file(n)}
            continue
        covered = [node for node in nodes if is_covered(node, bool(file.language))]
        owners = (snapshot.nodes.get(outline.owners.get(node.id, "")) for node in covered)
        old = [snapshot_shape(n, None if not o or o.is_file else o) for n, o in zip(covered, owners, strict=True)]
        new = [Shape.of_node(draft, n, props) for n in nodes_in(view, source, path) if (props := symbol_props(n))]
        ours |= {node.id: ours.get(node.id) for node in covered} | {a.id: b.id for a, b in counterparts(old, new)}

    kept = Snapshot(source, {id: node for id, node in snapshot.nodes.items() if id not in ours})
    unjoined = {end for edge in snapshot.edges.values() for end in edge.ends if end in kept.nodes}
    for edge in snapshot.edges.values():
        start, end = (ours.get(end, end) for end in edge.ends)
        is_ours = all(id in ours or not snapshot.nodes[id].file for id in edge.ends) and not ours.keys().isdisjoint(
            edge.ends
        )
        known = draft.get(Edge, (start, edge.relation, end))
        if start and end and not (is_ours and is_by_syntax(edge)) and not (known and is_extracted(known)):
            kept.edges[start, edge.relation, end] = edge._replace(start=start, end=end)
            unjoined -= {start, end}
    for id in unjoined:
        if not kept.nodes[id].file and not is_held(draft, id):
            del kept.nodes[id]
    return kept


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
