"""Keeps what was permanently forgotten out of a source, by hashes alone, wherever it moves."""

from collections.abc import Collection, Iterator, Mapping

from synaptide.code.moved_files import match_files
from synaptide.code.outline import Outline, is_docstring, signature_under
from synaptide.code.renames import Renames
from synaptide.code.symbol_lines import Gap
from synaptide.core.draft import Draft
from synaptide.core.refs import path_mark
from synaptide.core.view import View, scope_of
from synaptide_schema.entries import ErasedEdge
from synaptide_schema.ids import digest, stand_in
from synaptide_schema.record import Record
from synaptide_schema.rows import Edge, Erasure, Item, Node, Parked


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
    erasure = Erasure(digest(item.id), at, scope_of(item), (file,) * item.is_file, file, outline.signature(item))
    return erasure._replace(line=gap.line, name=gap.name) if (gap := Gap.of(item)) else erasure


def erased_edge(start: str, relation: str, end: str, at: float = 0) -> ErasedEdge:
    return ErasedEdge((start, end), digest(relation), at)


def follow_erasures(
    draft: Draft, erasures: Collection[Erasure], after: Outline, renames: Renames
) -> tuple[set[str], dict[str, str]]:
    """The ids in a snapshot that are erased, and the new stand-ins of those that moved. Updates their hashes."""
    erased, stand_ins, followed = set(), {}, []
    for erasure in erasures:  # Where the snapshot lacks it, its lines are now another's.
        draft.put(erasure._replace(line=None, name=""))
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
    by_place = _by_place(newcomers, after, erasures)
    moved = _moved_marks(renames.files)
    for erasure in erasures:
        alike = by_place.get((moved.get(erasure.file, erasure.file), erasure.signature), [])
        named = next((by_id[mark] for mark in (erasure.mark, *erasure.aliases) if mark in by_id), None)
        if named and (named in alike or not is_docstring(named.id)):
            yield erasure, named
        elif erasure.file or len(alike) == 1:
            yield from ((erasure, node) for node in alike)


def _moved_marks(files: Mapping[str, str]) -> dict[str, str]:
    """New paths' hashes by the old ones'. A file of which everything is erased has only a hash for a path."""
    return {mark: path_mark(new) for old, new in files.items() for mark in (old, path_mark(old))}


def _by_place(nodes: list[Node], outline: Outline, erasures: Collection[Erasure]) -> dict[tuple[str, str], list[Node]]:
    """Nodes by their file's hash and their signature.

    A signature includes the node's owner, such as the class of a method. If the owner was erased first, the node's own
    erasure was recorded with no owner or, for a shared docstring, with another of its symbols. So a node whose owner
    is erased is listed under those signatures too.
    """
    erased = {erasure.signature for erasure in erasures}
    signed = {node.id: (outline.signature(node), signature_under(node, None)) for node in nodes}
    by_place: dict[tuple[str, str], list[Node]] = {}
    for node in nodes:
        is_orphan = not erased.isdisjoint(signed.get(outline.owners.get(node.id, ""), ()))
        signatures = {signed[node.id][0]}
        if is_orphan:
            owners = map(outline.nodes.get, outline.documented.get(node.id, ()))
            signatures.update(signature_under(node, owner) for owner in (None, *owners))
        for signature in signatures:
            by_place.setdefault((path_mark(node.file) if node.file else "", signature), []).append(node)
    return by_place


def erased_under_other_ids(record: Record, view: View) -> dict[str, Erasure]:
    """What the record has erased and the view, which is of another time, may hold under another id. By that id."""
    found = {}
    for source in {erasure.source for erasure in record.erasures.values() if erasure.file}:
        erasures = [erasure for erasure in record.erasures.values() if erasure.source == source and erasure.file]
        kept = (*record.nodes.values(), *(tombstone.item for tombstone in record.tombstones.values()))
        nodes = {node.id: node for node in kept if isinstance(node, Node) and node.source == source}
        ours, theirs = (
            Outline(nodes, [e for e in record.edges.values() if e.source == source]),
            outline_of(view, source),
        )
        moved = _moved_marks(match_files(ours, theirs, erasures))
        still_held = {(moved.get(mark := path_mark(n.file), mark), ours.signature(n)) for n in nodes.values()}
        by_place = _by_place(list(theirs.nodes.values()), theirs, erasures)
        for erasure in erasures:
            if (place := (moved.get(erasure.file, erasure.file), erasure.signature)) not in still_held:
                found.update({node.id: erasure for node in by_place.get(place, ())})
    return found


def has_parked(view: View, id: str) -> bool:
    return bool(view.at(Parked, id)) or id in view.record.tombstones
