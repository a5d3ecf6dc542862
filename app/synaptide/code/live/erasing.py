"""What erasing, restoring and deleting do to a live source, beyond its nodes."""

from collections.abc import Collection, Iterable

from synaptide.code.calls.declarations import without
from synaptide.code.live.erased import erasure_for
from synaptide.code.live.index import LiveIndex
from synaptide.code.live.naming import put_node
from synaptide.code.live.relating import relate
from synaptide.code.live.shapes import Shape
from synaptide.code.live.text import is_among, nodes_in, without_lines
from synaptide.core.draft import Draft
from synaptide.core.view import View, scope_of
from synaptide_adapters.extractors.outline import FILE
from synaptide_schema.entries import (
    Departure,
    Evidence,
    GitCommit,
    Layer,
    LiveFile,
    LiveSource,
    NodeHistory,
    SymbolText,
    TunedWeights,
)
from synaptide_schema.ids import source_of
from synaptide_schema.rows import Erasure, Node, Tombstone
from synaptide_schema.symbols import DOCUMENT, symbol_props

ALTERED = "~"
"""Ends the version of a file whose nodes Cypher has written to. The next `refresh` reads it again."""


def nodes_within(view: View, node: Node) -> list[Node]:
    """The symbols that one of the extractor's nodes holds. They are erased with it, since they are its text."""
    if not (props := symbol_props(node)):
        return []
    others = [other for other in nodes_in(view, node.source, node.file) if other.id != node.id]
    if props.type == FILE:
        return others
    return [
        other
        for other in others
        if (inner := symbol_props(other)) and inner.type != FILE
        if props.start <= inner.start <= inner.end <= props.end
        if node.kind == DOCUMENT or inner.qualified.startswith(f"{props.qualified}.")
    ]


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


def own_erasure(draft: Draft, node: Node, at: float) -> Erasure | None:
    """None unless the extractor made the node."""
    return erasure_for(Shape.of_node(draft, node, props), node.source, at) if (props := symbol_props(node)) else None


def erase_traces(draft: Draft, node: Node) -> None:
    """Takes an erased node's lines and names out of all else that is kept of its file."""
    if not (props := symbol_props(node)):
        return
    hidden = [(props.start, props.end)]
    for known in nodes_in(draft.view, node.source, node.file):
        tombstone = draft.get(Tombstone, known.id)
        other = tombstone.item if tombstone else draft.get(Node, known.id)
        if not isinstance(other, Node) or not (around := symbol_props(other)):
            continue
        if around.start <= props.end and props.start <= around.end:
            if lines := draft.get(SymbolText, other.id):
                draft.put(lines._replace(text=without_lines(lines.text, around.start, hidden)))
            if is_among(other.line or 0, hidden):
                put_node(draft, other._replace(props=around._replace(signature="").as_json()))
            for evidence in draft.attached(other.id, [Evidence]):
                draft.put(evidence._replace(text=""))
    if file := draft.get(LiveFile, (node.source, node.file)):
        kept = file.declarations and without(file.declarations, node.id)
        draft.drop(file) if props.type == FILE else draft.put(file._replace(declarations=kept))


def relate_without(draft: Draft, nodes: Collection[Node]) -> None:
    """After these nodes of one file are erased. What other files' names mean may have changed with them."""
    for source, path in {(node.source, node.file) for node in nodes if symbol_props(node)}:
        if path in draft.view.index(LiveIndex).files(source):
            relate(draft, source, {path: draft.get(LiveFile, (source, path))}, {node.id for node in nodes})


def read_again(draft: Draft, source: str) -> None:
    """Has the next question read all its files, so that what was restored comes back."""
    for file in draft.view.all(LiveFile):
        if file.source == source:
            draft.put(file._replace(version=""))


def note_altered(draft: Draft, nodes: Iterable[Node]) -> None:
    for node in nodes:
        if (file := draft.get(LiveFile, (node.source, node.file))) and not file.version.endswith(ALTERED):
            draft.put(file._replace(version=file.version + ALTERED))


def stop_following(draft: Draft, source: str) -> None:
    draft.discard(LiveSource, source)
    draft.discard(Layer, source)
    for file in draft.view.all(LiveFile):
        if file.source == source:
            draft.drop(file)
    draft.discard(TunedWeights, source)
    for commit in draft.view.all(GitCommit):
        if commit.source == source:
            draft.drop(commit)
    for history in draft.view.record.with_parked(NodeHistory):
        if source_of(history.identity) == source:
            draft.drop(history)
    for departure in draft.view.all(Departure):
        if source_of(departure.id) == source:
            draft.drop(departure)
