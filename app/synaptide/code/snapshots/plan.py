"""Plans the smallest change that makes a source match a snapshot."""

from synaptide.code.evidence.recording import complete_evidence
from synaptide.code.matching import Matches, erasures_of, match_symbols
from synaptide.code.snapshots.structure import Structure, is_docstring, moved_files
from synaptide.code.storing import move_relations, no_nodes, put_and_count, replace_edges, take_over_waiting
from synaptide.core.draft import Draft
from synaptide_schema.api.sources import NodeCounts, Synced
from synaptide_schema.ids import FILES, digest, stand_in
from synaptide_schema.rows import Parked
from synaptide_schema.snapshot import Snapshot


def plan_sync(draft: Draft, snapshot: Snapshot, before: Structure | None = None) -> Synced:
    """Drafts the changes that make the source match the snapshot, and returns their counts.

    `before` is the part of the source that the snapshot replaces. The default is all of it.
    """
    view, source = draft.view, snapshot.source
    before = before or Structure.of_source(view, source)
    after = Structure(snapshot.nodes, snapshot.edges.values())
    reused = {id for id in before.nodes if is_docstring(id) and _is_another_docstring(id, before, after)}
    left = (before.nodes.keys() - after.nodes.keys()) | reused
    arrived = (after.nodes.keys() - before.nodes.keys()) | reused

    erasures = erasures_of(view, source)
    moves = moved_files(before, after, erasures) if arrived else {}
    candidates = after.summaries(arrived) if left or erasures else []
    matches = match_symbols(before.summaries(left), candidates, moves, erasures, lambda new: {s: s.id for s in new})
    successors = {was.id: now.id for was, now in matches.successors.items()}
    erased = {symbol.id for symbol in matches.erased}
    deleted = left - successors.keys()
    created = arrived - erased - set(successors.values())

    if deleted:
        complete_evidence(draft, source)
    new_ids = {old: new for old, new in successors.items() if old != new}
    new_ids |= _docstring_stand_ins(draft, before, deleted, after, created)
    move_relations(draft, new_ids, deleted, _update_erasures(draft, matches))
    if view.nodes_of(FILES) or view.record.parked:
        take_over_waiting(draft, source, _file_ids(after, erased), arrived - erased, moves)

    nodes = _put_nodes(draft, before, after, successors, created, erased)
    nodes["deleted"] = len(deleted & view.record.nodes.keys())
    wanted = snapshot.edges
    if erased:
        wanted = {key: edge for key, edge in wanted.items() if erased.isdisjoint(edge.ends)}
    edges = replace_edges(draft, before.edges, wanted, new_ids)
    edges["skipped"] += len(snapshot.edges) - len(wanted) + len(snapshot.dangling)
    return Synced(source=source, nodes=nodes, edges=edges, warnings=snapshot.all_warnings())


def _file_ids(structure: Structure, erased: set[str]) -> dict[str, str]:
    """Returns the id of each file's own node, by its path. If several nodes could be it, the topmost is."""
    nodes = (node for node in structure.nodes.values() if node.is_file and node.id not in erased)
    return {node.file: node.id for node in sorted(nodes, key=lambda node: (node.line or 0, node.id), reverse=True)}


def _is_another_docstring(id: str, before: Structure, after: Structure) -> bool:
    """Tells whether a docstring's id has passed to another docstring, which now stands on that line."""
    if id not in after.nodes:
        return False
    owner = before.owners.get(id)  # If its first owner is erased, this is None or its second owner.
    has_its_owner = owner in (None, after.owners.get(id)) or owner in after.documented.get(id, ())
    return not has_its_owner or before.nodes[id].label != after.nodes[id].label


def _docstring_stand_ins(
    draft: Draft, before: Structure, deleted: set[str], after: Structure, created: set[str]
) -> dict[str, str]:
    """Returns renames that park a deleted docstring's relations under a stand-in, and take them back if it returns.

    Under the docstring's own id they would pass to the next docstring on that line.
    """

    def name_for(structure: Structure, id: str) -> str:
        node = structure.nodes[id]
        return stand_in(digest(structure.owners.get(id, f"{node.source}/{node.file}"), node.label))

    new_ids = {id: name_for(before, id) for id in filter(is_docstring, deleted)}
    record = draft.view.record
    if record.parked or record.tombstones:
        for id in filter(is_docstring, created):
            name = name_for(after, id)
            if draft.view.at(Parked, name) or name in record.tombstones:
                new_ids[name] = id
    return new_ids


def _update_erasures(draft: Draft, matches: Matches) -> dict[str, str]:
    """Updates the source's erasures from the snapshot. Maps each erasure's `mark` that changed to the new one.

    If the snapshot lacks an erased symbol, its stored line number is dropped, since another symbol may be there now.
    """
    finder = matches.finder
    marks = finder.update(draft, {symbol: symbol.id for symbol in finder.found}, {})
    found = set(finder.found.values())
    draft.put_all(erasure._replace(line=None, name="") for erasure in finder.erasures if erasure not in found)
    return marks


def _put_nodes(
    draft: Draft, before: Structure, after: Structure, successors: dict[str, str], created: set[str], erased: set[str]
) -> NodeCounts:
    counts, stored = no_nodes(), draft.view.record.nodes
    predecessors = {new: old for old, new in successors.items()}
    for id, node in after.nodes.items():
        if id in erased:
            counts["skipped"] += 1
        elif id in created:
            put_and_count(draft, node, None, counts)
        elif id in predecessors or stored.get(id) != node:
            put_and_count(draft, node, before.nodes[predecessors.get(id, id)], counts)
        else:
            counts["unchanged"] += 1
    return counts
