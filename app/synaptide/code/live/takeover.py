"""Handles the nodes that a snapshot has left in the files that the extractor reads."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from synaptide.code.evidence.recording import restart_evidence, still_has_its_lines
from synaptide.code.live.coverage import is_found_by_parsing
from synaptide.code.snapshots.structure import SnapshotSummary
from synaptide.code.storing import drop_node, has_attachments, put_node, stored_edges, stored_node
from synaptide.code.summaries import DOCSTRING, SymbolSummary
from synaptide.code.text import props_of
from synaptide.core.draft import Draft
from synaptide_adapters.extractors.outline import FILE
from synaptide_schema.entries import SymbolText
from synaptide_schema.rows import Edge, Node, Tombstone
from synaptide_schema.symbols import CODE, is_extracted, name_in


def take_over(
    draft: Draft,
    nodes: Sequence[SnapshotSummary],
    file: SymbolSummary,
    text: str,
    successors: Mapping[SymbolSummary, SymbolSummary],
) -> dict[SymbolSummary, SymbolSummary]:
    """Prepares a file's nodes for being replaced by the extractor's. Only facts whose lines have changed get a mark.

    Returns a successor for each node that the extractor has no symbol for, such as a docstring. That is its owner,
    or else the symbol above it.
    """
    paired = [node for node in nodes if node in successors]
    holders: dict[SymbolSummary, SymbolSummary] = {}
    for node in nodes:
        if node.type == FILE or still_has_its_lines(node.text, text):
            restart_evidence(draft, node.node)
        name = name_in(node.label) if node.kind == CODE else node.label
        if node in successors or draft.get(Tombstone, node.id) or not (node.type == DOCSTRING or name in text):
            continue
        above = [other for other in paired if other.line <= node.line]
        owners = [other for other in above if other.id == node.structure.owners.get(node.id)] or above
        holders[node] = successors[owners[-1]] if owners else file
    return holders


def drop_parsed_edges(draft: Draft, ids: Collection[str]) -> set[Edge]:
    """Drops and returns a snapshot's edges among these nodes that the extractor finds too.

    An outside name goes with them if nothing else refers to it.
    """

    def is_outside(id: str) -> bool:
        node = stored_node(draft, id)
        return node is not None and not node.file

    edges = (edge for id in ids for edge in stored_edges(draft, id) if not is_extracted(edge))
    replaced = {e for e in edges if is_found_by_parsing(e) and all(end in ids or is_outside(end) for end in e.ends)}
    for edge in replaced:
        draft.drop(edge)
    for id in filter(is_outside, {end for edge in replaced for end in edge.ends}):
        has_edges = any(draft.get(Edge, edge.identity) for edge in stored_edges(draft, id))
        if not has_edges and not has_attachments(draft, id):
            drop_node(draft, id)
    return replaced


def follow_file(draft: Draft, nodes: Iterable[Node], path: str, text: str | None) -> None:
    """Updates the nodes that only a snapshot gives, for a file that is now at `path` and has this text, if known."""
    for node in nodes:
        if text is not None and node.kind == CODE and name_in(node.label) not in text:
            drop_node(draft, node.id)
            continue
        lines, props = draft.get(SymbolText, node.id), props_of(draft.view, node)
        if lines and props and lines.text and text is not None:
            if lines.text not in text:  # Its new lines are unknown until the next snapshot.
                draft.put(lines._replace(text="", props=props._replace(hash="edited").as_json()))
            elif not "\n".join(text.split("\n")[props.start - 1 :]).startswith(lines.text):
                start = text.count("\n", 0, text.index(lines.text)) + 1
                moved = props._replace(start=start, end=start + props.end - props.start)
                draft.put(lines._replace(props=moved.as_json()))
                node = node._replace(line=start)
        put_node(draft, node._replace(file=path))
