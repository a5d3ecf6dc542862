"""Takes erased code out of everything else that is kept of its source, and has restored code read again."""

from collections.abc import Collection, Iterable

from synaptide.code.calls.declarations import without
from synaptide.code.erasures import ErasureFinder, erasure_for
from synaptide.code.live.index import LiveIndex
from synaptide.code.live.relating import relate
from synaptide.code.snapshots.counterparts import stored_summaries
from synaptide.code.snapshots.structure import Structure, moved_files
from synaptide.code.storing import put_node
from synaptide.code.summaries import SymbolSummary
from synaptide.code.text import is_among, nodes_in, props_of, without_lines
from synaptide.core.draft import RELATIONS, Draft
from synaptide.core.view import View, scope_of
from synaptide_adapters.extractors.outline import FILE
from synaptide_schema.entries import (
    Departure,
    Excerpt,
    GitCommit,
    Layer,
    LiveFile,
    LiveSource,
    NodeHistory,
    Replaced,
    SymbolText,
    WithheldText,
)
from synaptide_schema.ids import digest, source_of, stand_in
from synaptide_schema.record import Record
from synaptide_schema.rows import DOCSTRING, Erasure, Link, Node, Tombstone
from synaptide_schema.symbols import CODE, DOCUMENT, is_extracted, symbol_props

ALTERED = "~"
"""Ends the version of a file whose nodes Cypher has written to. The next `refresh` reads it again."""


def nodes_within(view: View, node: Node) -> list[Node]:
    """Returns the symbols whose lines lie inside this node, which is a file, a class or a section."""
    props = props_of(view, node)
    if not props:
        return []
    inside = []
    for other in nodes_in(view, node.source, node.file):
        inner = props_of(view, other) if other.id != node.id else None
        if props.type == FILE and other.id != node.id:
            inside.append(other)
        elif inner and inner.type != FILE:
            is_its_member = node.kind == DOCUMENT or inner.qualified.startswith(f"{props.qualified}.")
            if is_its_member and props.start <= inner.start <= inner.end <= props.end:
                inside.append(other)
    return inside


def parts_erased_with(view: View, node: Node) -> list[Node]:
    """Returns what goes with an erased node: in a live source all that it contains, and in a snapshot its docstring."""
    if is_extracted(node):
        return nodes_within(view, node)
    return Structure.of_source(view, node.source).docstrings_of(node.id)


def departed_from(view: View, node: Node) -> list[str]:
    """Returns the ids of the symbols that this file or symbol once held. A fact's evidence may still quote them."""
    props = symbol_props(node)
    owner = f"{props.qualified}." if props and not node.is_file else ""
    if not (owner or node.is_file):
        return []
    in_its_file = (
        each for each in view.all(Departure) if (source_of(each.id), each.path) == (scope_of(node), node.file)
    )
    return [each.id for each in in_its_file if each.qualified.startswith(owner)]


def erasure_of(draft: Draft, node: Node, at: float) -> Erasure:
    """Returns the hashes by which the node is known once it has been erased."""
    props = props_of(draft.view, node)
    if props and is_extracted(node):
        return erasure_for(SymbolSummary.of_node(draft.view, node, props), node.id, node.source, at)
    [summary] = stored_summaries(draft, [node])
    erasure = erasure_for(summary, node.id, scope_of(node), at)
    return erasure._replace(tokens=digest(props.hash)) if props and props.type else erasure


def drop_relations_for_good(draft: Draft, id: str) -> None:
    """Drops all that is attached to an erased item. A fact about it keeps a link to a hash, and so becomes stale."""
    for row in draft.attached(id, RELATIONS):
        draft.drop(row)
        if isinstance(row, Link) and row.start != id:
            draft.put(Link(row.start, stand_in(digest(id))))
    for tombstone in (draft.get(Tombstone, id), *draft.view.at(Tombstone, id)):
        if tombstone:
            draft.drop(tombstone)


def erase_traces(draft: Draft, node: Node) -> None:
    """Takes an erased node's lines and names out of everything else that is kept of its file."""
    props = props_of(draft.view, node)
    if props:
        _cut_from_neighbours(draft, node, (props.start, props.end))
    elif node.line and not node.is_file:
        _cut_from_neighbours(draft, node, (node.line, node.line))
    if node.kind == DOCSTRING:
        withhold_lines_around(draft, node, digest(node.id))
    file = draft.get(LiveFile, (node.source, node.file)) if is_extracted(node) else None
    if file and node.is_file:
        draft.drop(file)
    elif file and file.declarations:
        draft.put(file._replace(declarations=without(file.declarations, node.id)))


def _cut_from_neighbours(draft: Draft, node: Node, lines: tuple[int, int]) -> None:
    for known in nodes_in(draft.view, node.source, node.file):
        tombstone = draft.get(Tombstone, known.id)
        other = tombstone.item if tombstone else draft.get(Node, known.id)
        around = props_of(draft.view, other) if isinstance(other, Node) else None
        if not (isinstance(other, Node) and around) or around.end < lines[0] or lines[1] < around.start:
            continue
        own = draft.get(SymbolText, other.id)
        if is_among(other.line or 0, [lines]):
            around = around._replace(signature="")
        if is_extracted(other):
            put_node(draft, other._replace(props=around.as_json()))
        if own:
            text = without_lines(own.text, around.start, [lines])
            draft.put(own._replace(text=text, props=own.props and around.as_json()))
        drop_excerpts(draft, other.id)


def drop_excerpts(draft: Draft, id: str) -> None:
    """Drops the earlier lines of this node that are kept for its facts, since they may hold what is being erased."""
    for excerpt in draft.attached(id, [Excerpt]):
        draft.drop(excerpt)
    for kept_for_undoing in draft.attached(id, [Replaced]):
        if kept_for_undoing.table == Excerpt.__name__:
            draft.drop(kept_for_undoing)


def withhold_lines_around(draft: Draft, docstring: Node, forgotten: str) -> None:
    """Keeps out the lines of the symbol in which a snapshot's forgotten docstring stands.

    `forgotten` is the id of its tombstone, or the mark of its erasure.
    """
    symbols = (node for node in nodes_in(draft.view, docstring.source, docstring.file) if node.kind == CODE)
    above = [node for node in symbols if (node.line or 0) <= (docstring.line or 0)]
    if not (above and docstring.line):
        return
    holder = max(above, key=lambda node: (node.line or 0, node.id))
    if draft.get(Node, holder.id) or draft.get(Tombstone, holder.id):
        draft.put(WithheldText((holder.id,), forgotten))
        lines = draft.get(SymbolText, holder.id)
        if lines:
            draft.put(lines._replace(text=""))


def erased_under_other_ids(record: Record, view: View) -> dict[str, Erasure]:
    """Returns the record's erasures by the ids that those symbols have in the view, which is from another time."""
    found: dict[str, Erasure] = {}
    for source in {erasure.source for erasure in record.erasures.values() if erasure.file}:
        erasures = [erasure for erasure in record.erasures.values() if erasure.source == source and erasure.file]
        ours, theirs = Structure.in_record(record, source), Structure.of_source(view, source)
        unmoved = ErasureFinder(erasures)
        has_a_namesake = {each.mark for symbol in ours.summaries(ours.nodes) for each in unmoved.in_place_of(symbol)}
        finder = ErasureFinder(erasures, moved_files(ours, theirs, erasures))
        for symbol in theirs.summaries(theirs.nodes):
            for erasure in finder.in_place_of(symbol):
                if erasure.mark not in has_a_namesake:
                    found[symbol.id] = erasure
    return found


def relate_without(draft: Draft, nodes: Collection[Node]) -> None:
    """Works out the edges of the erased nodes' files again, since a name may now refer to another symbol."""
    for source, path in {(node.source, node.file) for node in nodes if symbol_props(node)}:
        if path in draft.view.index(LiveIndex).files(source):
            relate(draft, source, {path: draft.get(LiveFile, (source, path))}, {node.id for node in nodes})


def read_again(draft: Draft, source: str) -> None:
    """Makes the next question or sync read all the source's files again, so that restored code comes back."""
    for file in draft.view.all(LiveFile):
        if file.source == source:
            draft.put(file._replace(version=""))
    for lines in draft.view.all(SymbolText):
        if lines.version and source_of(lines.identity) == source:
            draft.put(lines._replace(version=ALTERED))


def note_altered(draft: Draft, nodes: Iterable[Node]) -> None:
    for node in nodes:
        file = draft.get(LiveFile, (node.source, node.file))
        if file and not file.version.endswith(ALTERED):
            draft.put(file._replace(version=file.version + ALTERED))


def stop_following(draft: Draft, source: str) -> None:
    draft.discard(LiveSource, source)
    draft.discard(Layer, source)
    for file in draft.view.all(LiveFile):
        if file.source == source:
            draft.drop(file)
    for commit in draft.view.all(GitCommit):
        if commit.source == source:
            draft.drop(commit)
    for history in draft.view.record.with_parked(NodeHistory):
        if source_of(history.identity) == source:
            draft.drop(history)
    for departure in draft.view.all(Departure):
        if source_of(departure.id) == source:
            draft.drop(departure)
