"""Pairs a snapshot's nodes in one file with the symbols that the extractor has read from that file."""

from collections.abc import Sequence

from synaptide.code.snapshots.structure import SnapshotSummary, Structure
from synaptide.code.storing import stored_edges, stored_node
from synaptide.code.summaries import DOCSTRING, SymbolSummary
from synaptide.code.text import own_lines
from synaptide.core.draft import Draft
from synaptide_adapters.extractors.outline import FILE
from synaptide_schema.rows import Node
from synaptide_schema.symbols import CODE, name_in

_NEARLY_THE_SAME_LINE = 2


def stored_summaries(draft: Draft, nodes: Sequence[Node]) -> list[SnapshotSummary]:
    """Returns summaries of stored nodes of a snapshot, with their owners and their lines."""
    edges = {edge for node in nodes for edge in stored_edges(draft, node.id)}
    ends = (stored_node(draft, end) for edge in edges for end in edge.ends)
    structure = Structure({node.id: node for node in (*filter(None, ends), *nodes)}, edges)
    summaries = structure.summaries(node.id for node in nodes)
    for summary in summaries:
        summary.text = own_lines(draft.view, summary.node)
    return summaries


def counterparts(
    nodes: Sequence[SnapshotSummary], symbols: Sequence[SymbolSummary]
) -> dict[SnapshotSummary, SymbolSummary]:
    """Pairs a snapshot's nodes with the symbols that were parsed from their file, by name.

    Among symbols of the same name it prefers the same owner, and then the nearest line.
    """
    bearers: dict[str, list[SymbolSummary]] = {}
    for symbol in symbols:
        bearers.setdefault(symbol.name, []).append(symbol)
    options = []
    for node in nodes:
        if node.type == DOCSTRING:
            continue
        name = "" if node.type == FILE else name_in(node.label) if node.kind == CODE else node.label
        owner = node.structure.owner_of(node.node) if node.kind == CODE else None
        for symbol in bearers.get(name, ()):
            owners = name_in(owner.label) if owner else "", symbol.owner[1].rpartition(".")[2]
            has_another_owner, distance = owners[0] != owners[1], abs(node.line - symbol.line)
            if not (has_another_owner and all(owners) and distance > _NEARLY_THE_SAME_LINE):
                options.append(((has_another_owner, distance), node, symbol))
    pairs: dict[SnapshotSummary, SymbolSummary] = {}
    taken: set[SymbolSummary] = set()
    for _, node, symbol in sorted(options, key=lambda option: option[0]):
        if node not in pairs and symbol not in taken:
            pairs[node] = symbol
            taken.add(symbol)
    return pairs
