"""Writes a snapshot as graph-json, the one format that the service takes over HTTP."""

from typing import Any

import orjson

from synaptide_schema.ids import gid_of
from synaptide_schema.rows import Edge, Node
from synaptide_schema.snapshot import Snapshot


def dumps(snapshot: Snapshot) -> bytes:
    """graph-json that reads back as this snapshot. Edges with a missing end go along, to be counted as skipped."""
    dangling = [Edge(start, relation, end, snapshot.source) for start, relation, end in sorted(snapshot.dangling)]
    return orjson.dumps(
        {
            "directed": True,
            "multigraph": True,
            "nodes": [_node(node) for node in snapshot.nodes.values()],
            "links": [_edge(edge) for edge in (*snapshot.edges.values(), *dangling)],
        }
    )


def _node(node: Node) -> dict[str, Any]:
    fields: dict[str, Any] = orjson.loads(node.props)
    fields |= {"id": node.gid, "label": node.label, "file_type": node.kind, "source_file": node.file, "text": node.text}
    if node.line is not None:
        fields.setdefault("source_location", f"L{node.line}")
    if node.community is not None:
        fields["community"] = node.community
    return fields


def _edge(edge: Edge) -> dict[str, Any]:
    fields: dict[str, Any] = orjson.loads(edge.props)
    fields |= {"source": gid_of(edge.start), "target": gid_of(edge.end), "relation": edge.relation}
    fields["weight"] = edge.weight
    if edge.trust != 1 and "confidence" not in fields:
        fields["confidence_score"] = edge.trust
    return fields
