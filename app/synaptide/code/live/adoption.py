"""Hands the nodes that a snapshot gave a file over to the extractor's, with their ids and all that hangs on them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

import orjson

from synaptide.code.live.naming import drop_node, stored_node
from synaptide.code.live.relating import edges_at
from synaptide.code.live.shapes import Shape
from synaptide.code.outline import is_docstring
from synaptide.core.draft import FOLLOWERS, Draft
from synaptide.core.refs import path_mark
from synaptide_adapters.checkouts.rules import is_our_setting
from synaptide_adapters.extractors.languages import language_of
from synaptide_adapters.extractors.outline import FILE, PIECE
from synaptide_schema.entries import ChangeMark, SymbolText, WithheldText
from synaptide_schema.rows import DOCUMENTS, Edge, Link, Node, Tombstone
from synaptide_schema.symbols import CODE, DOCUMENT, OWNS, is_extracted

_BY_SYNTAX = frozenset(
    "calls indirect_call contains defines method imports imports_from re_exports inherits extends implements "
    f"references uses {DOCUMENTS}".split()
)
_NAME = re.compile(r"[\w$]+[?!]?")
_WAITING = tuple(kind for kind in FOLLOWERS if kind is not SymbolText)


def is_held(draft: Draft, id: str) -> bool:
    """Whether anything would wait for this node if it left."""
    return bool(draft.attached(id, _WAITING) or draft.get(Tombstone, id) or draft.view.at(Tombstone, id))


def origin_of(row: Node | Edge) -> str:
    """graphify says `ast` of what it parsed, and something else of what a model made."""
    return str(orjson.loads(row.props).get("_origin", "")) if "_origin" in row.props else ""


def is_covered(node: Node, is_parsed: bool) -> bool:
    """Whether the extractor says what this node of a snapshot says, so that the disk wins."""
    if node.is_file or is_our_setting(node.file):
        return True
    if node.kind == DOCUMENT:
        return origin_of(node) == "ast"
    return is_parsed and (node.kind == CODE or is_docstring(node.id)) and origin_of(node) in ("", "ast", "disk")


def is_lost_without_its_file(node: Node) -> bool:
    """Whether the node says nothing true if the checkout has no such file. What a model made of an image may."""
    return is_our_setting(node.file) or (language_of(node.file) is not None and is_covered(node, True))


def is_by_syntax(edge: Edge) -> bool:
    return origin_of(edge) == "ast" or (edge.relation in _BY_SYNTAX and not origin_of(edge))


def name_in(label: str) -> str:
    return names[-1] if (names := _NAME.findall(label.partition("(")[0])) else label


def shape_of(draft: Draft, node: Node) -> Shape:
    text = lines.text if (lines := draft.get(SymbolText, node.id)) else ""
    owners = (stored_node(draft, e.start) for e in edges_at(draft, node.id) if e.relation in OWNS and e.end == node.id)
    return snapshot_shape(node, next((owner for owner in owners if owner and not owner.is_file), None), text)


def snapshot_shape(node: Node, owner: Node | None, text: str = "") -> Shape:
    if node.is_file:
        return Shape(node.id, node.file, FILE, "", "", "", 0, 1, text=text)
    if node.kind != CODE:
        return Shape(node.id, node.file, PIECE, node.label, "", "", 0, node.line or 0, text=text)
    qualified = f"{name_in(owner.label)}.{name_in(node.label)}" if owner else name_in(node.label)
    return Shape(node.id, node.file, "", qualified, "", "", 0, node.line or 0, text=text)


def counterparts(old: Sequence[Shape], new: Sequence[Shape]) -> Iterator[tuple[Shape, Shape]]:
    """Within one file, by name. Of namesakes, the one with the same owner and then the nearest line is meant."""
    bearers: dict[str, list[Shape]] = {}
    for shape in new:
        bearers.setdefault(shape.name, []).append(shape)

    def doubts(was: Shape, now: Shape) -> tuple[bool, int]:
        return was.owner[1] != now.owner[1].rpartition(".")[2], abs(was.line - now.line)

    paired = set[Shape]()
    options = [(was, now) for was in old if not is_docstring(was.id) for now in bearers.get(was.name, ())]
    for was, now in sorted(options, key=lambda pair: doubts(*pair)):
        has_another_owner, distance = doubts(was, now)
        is_doubtful = has_another_owner and distance > 2 and was.owner[1] and now.owner[1]
        if paired.isdisjoint((was, now)) and not is_doubtful:
            paired.update((was, now))
            yield was, now


class Adoption:
    """For the files in which a plan met a snapshot's nodes."""

    def __init__(self, draft: Draft, source: str, shapes: Mapping[str, Sequence[Shape]]) -> None:
        self._draft, self._source, self.shapes = draft, source, shapes
        self._ids = {shape.id for file in shapes.values() for shape in file}

    def heirs(self, path: str, new: Sequence[Shape], pairs: Mapping[Shape, Shape]) -> dict[Shape, Shape]:
        """For what the extractor has no node for, such as a docstring, the symbol that now holds its lines.

        `pairs` has the new shape of each old one. Facts about lines that have changed meanwhile are marked.
        """
        draft, heirs = self._draft, {}
        text = "\n".join(shape.text for shape in new)
        present = {"", *map(str.strip, text.split("\n"))}
        for was in self.shapes[path]:
            lines = draft.get(SymbolText, was.id)
            *whole, last = map(str.strip, lines.text.split("\n")) if lines else [""]  # The last may be cut short.
            if lines and was.type != FILE and not (present.issuperset(whole) and last in text):
                self._mark_facts(was, lines)
            if was not in pairs and (is_docstring(was.id) or was.name in text):
                heirs[was] = self._holder(path, was.line, was.id, pairs) or new[0]
        return heirs

    def _mark_facts(self, was: Shape, lines: SymbolText) -> None:
        for link in self._draft.attached(was.id, [Link]):
            self._draft.put(self._draft.get(ChangeMark, link.ends) or ChangeMark(link.ends, lines.digest))

    def _holder(self, path: str, line: int, id: str, pairs: Mapping[Shape, Shape]) -> Shape | None:
        owners = {
            edge.end if edge.relation == DOCUMENTS else edge.start
            for edge in edges_at(self._draft, id)
            if (edge.start == id if edge.relation == DOCUMENTS else edge.relation in OWNS)
        }
        above = [shape for shape in self.shapes[path] if shape in pairs and shape.line <= line]
        owner = [shape for shape in above if shape.id in owners] or above
        return pairs[max(owner, key=lambda shape: shape.line)] if owner else None

    def withhold(self, path: str, new: Sequence[Shape], pairs: Mapping[Shape, Shape]) -> None:
        """A docstring that was forgotten is part of its symbol's lines now, so those are not kept."""
        draft = self._draft
        hidden = [(s.line, s.id) for s in self.shapes[path] if is_docstring(s.id) and draft.get(Tombstone, s.id)]
        erasures = [
            e for e in draft.view.record.erasures.values() if (e.source, e.file) == (self._source, path_mark(path))
        ]
        with_their_symbols = {erasure.at for erasure in erasures if erasure.name}
        hidden += [(e.line, e.mark) for e in erasures if e.line and e.at not in with_their_symbols]
        for line, forgotten in hidden:
            if (holder := self._holder(path, line, forgotten, pairs) or new[0]).id:
                draft.put(WithheldText((holder.id,), forgotten))

    def is_replaced(self, edge: Edge) -> bool:
        """Whether it is a snapshot's edge of the sort that the extractor makes anew."""
        ends = (end in self._ids or self._is_outside(end) for end in edge.ends)
        return not self._ids.isdisjoint(edge.ends) and not is_extracted(edge) and all(ends) and is_by_syntax(edge)

    def _is_outside(self, id: str) -> bool:
        return (node := stored_node(self._draft, id)) is not None and not node.file

    def drop_edges(self) -> None:
        """With them go the outside names that nothing else is joined to."""
        draft = self._draft
        replaced = {edge for id in self._ids for edge in edges_at(draft, id) if self.is_replaced(edge)}
        for edge in replaced:
            draft.drop(edge)
        for id in filter(self._is_outside, {end for edge in replaced for end in edge.ends}):
            if not is_held(draft, id) and not any(draft.get(Edge, edge.identity) for edge in edges_at(draft, id)):
                drop_node(draft, id)


def follow_file(draft: Draft, nodes: Collection[Node], path: str | None, text: str | None) -> None:
    """Keeps what only a snapshot gives true of a file that moved, changed or, without a `path`, has gone."""
    for node in nodes:
        lines, moved = draft.get(SymbolText, node.id), node._replace(file=path or "")
        is_gone = path is None or (text is not None and node.kind == CODE and name_in(node.label) not in text)
        if lines and text and lines.text in text:
            if not "\n".join(text.split("\n")[(node.line or 1) - 1 :]).startswith(lines.text):
                moved = moved._replace(line=text.count("\n", 0, text.index(lines.text)) + 1)
        elif lines and (is_gone or text is not None):
            draft.drop(lines)
            for link in draft.attached(node.id, [Link]) if not is_gone else ():
                draft.put(draft.get(ChangeMark, link.ends) or ChangeMark(link.ends, lines.digest))
        if is_gone:
            drop_node(draft, node.id)
        elif tombstone := draft.get(Tombstone, node.id):
            draft.put(tombstone._replace(item=moved))
        else:
            draft.put(moved)
