"""The smallest change that makes some files of a live source match what was read from them."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from synaptide.code.calls.declarations import declarations_of
from synaptide.code.live.adoption import Adoption, counterparts, follow_file, is_covered, is_held, shape_of
from synaptide.code.live.erased import Erased, is_erased_file, kind_of
from synaptide.code.live.evidence import complete_evidence
from synaptide.code.live.file_moves import find_moves
from synaptide.code.live.index import LiveIndex
from synaptide.code.live.matching import Matcher
from synaptide.code.live.naming import FreeIds, drop_node, file_id, put_node, stored_node, symbol_id
from synaptide.code.live.relating import edges_at, relate
from synaptide.code.live.shapes import Shape
from synaptide.code.live.text import Lines, is_among, nodes_in, without_lines
from synaptide.code.outline import Outline
from synaptide.code.plan import follow_file_nodes
from synaptide.code.renames import Renames
from synaptide.core.draft import Draft
from synaptide_adapters.extractors.languages import language_of
from synaptide_adapters.extractors.outline import FILE, PIECE, FileOutline, Symbol
from synaptide_schema import limits
from synaptide_schema.api.sources import NodeCounts, Synced
from synaptide_schema.entries import Departure, LiveFile, SymbolText, WithheldText
from synaptide_schema.ids import digest, gid_of, source_of, stand_in
from synaptide_schema.rows import Erasure, Node, Parked, Tombstone
from synaptide_schema.symbols import DOCUMENT, SymbolProps, is_extracted, symbol_props


class Read(NamedTuple):
    version: str
    outline: FileOutline


News = Mapping[str, Read | None]
"""What each path holds now. None for a file that has gone."""


def plan_files(draft: Draft, source: str, news: News, clock: float) -> tuple[Synced, dict[str, str]]:
    """Also gives the new id of each node that was renamed."""
    plan = _Plan(draft, source, news, clock)
    return plan.run(), plan.new_ids


class _Plan:
    def __init__(self, draft: Draft, source: str, news: News, clock: float) -> None:
        self._draft, self._source, self._clock = draft, source, clock
        self._news = dict(sorted(news.items()))
        self._outlines = {path: read.outline for path, read in self._news.items() if read and read.outline.symbols}
        self._new = {path: [Shape.of_symbol(path, s) for s in o.symbols] for path, o in self._outlines.items()}
        self._lines: dict[str, list[str]] = {}
        self._old: dict[str, list[Shape]] = {}
        self._others: dict[str, list[Node]] = {}
        """The nodes that only a snapshot gives."""
        self._adoption = Adoption(draft, source, self._take_stock())
        self._departed = [Shape.of_departure(d) for d in draft.view.all(Departure) if source_of(d.id) == source]
        self.new_ids: dict[str, str] = {}
        self._counts = NodeCounts(created=0, updated=0, renamed=0, deleted=0, unchanged=0, skipped=0)

    def _take_stock(self) -> dict[str, list[Shape]]:
        """Sorts the nodes that these files have had. Gives those of a snapshot that the extractor's replace."""
        draft, adopted = self._draft, dict[str, list[Shape]]()
        for path in self._news:
            is_parsed = bool(self._outlines[path].language if path in self._outlines else language_of(path))
            for node in sorted(nodes_in(draft.view, self._source, path), key=lambda n: (n.line or 0, n.id)):
                if props := symbol_props(node):
                    self._old.setdefault(path, []).append(Shape.of_node(draft, node, props))
                elif is_covered(node, is_parsed):
                    adopted.setdefault(path, []).append(shape_of(draft, node))
                else:
                    self._others.setdefault(path, []).append(node)
        return adopted

    def run(self) -> Synced:
        draft = self._draft
        moves = self._find_moves()
        erased = Erased(draft, self._source, moves)
        matcher, hidden = self._match(moves, erased)
        versions = {path: read.version for path, read in self._news.items() if read}
        displaced = self._give_ids(matcher.pairs, hidden)
        stand_ins = erased.follow(self._wanted_ids(list(erased.found)), versions)
        successors = {was: now for now, was in matcher.pairs.items() if now.id}
        gone = self._pass_on(successors, moves) | displaced
        self._adoption.drop_edges()
        files = self._put_nodes({now: was for was, now in successors.items()})
        draft.rename(stand_ins | self._awaited(moves))
        for path, nodes in self._others.items():
            follow_file(draft, nodes, *self._now_at(moves.get(path, path)))
        edges = relate(draft, self._source, files, gone)
        return Synced(source=self._source, nodes=self._counts, edges=edges, warnings=[])

    def _find_moves(self) -> dict[str, str]:
        had = {path: [*self._old.get(path, ()), *self._adoption.shapes.get(path, ())] for path in self._news}
        left = {shape.path: [shape] for shape in self._departed if shape.type == FILE}
        returning = left.keys() & self._new.keys()
        left |= {path: sorted(shapes, key=lambda s: s.type != FILE) for path, shapes in had.items() if shapes}
        arrived = {path: shapes for path, shapes in self._new.items() if not had[path] and path not in returning}
        return find_moves({path: shapes for path, shapes in left.items() if path not in self._new}, arrived)

    def _match(self, moves: Mapping[str, str], erased: Erased) -> tuple[Matcher, set[Shape]]:
        """Also gives the new shapes that are erased."""
        old = [shape for shapes in self._old.values() for shape in shapes]
        matcher = Matcher([*old, *self._departed], (s for f in self._new.values() for s in f), moves, self._clock)
        for shape in erased.unchanged(matcher.new):
            del matcher.new[shape]
        matcher.match_in_place()
        for path, shapes in self._adoption.shapes.items():
            free = [shape for shape in self._new.get(moves.get(path, path), ()) if shape in matcher.new]
            for was, now in counterparts(shapes, free):
                matcher.old[was] = None
                matcher.pair(was, now)
        if self._draft.view.record.erasures:
            for shape in erased.among_newcomers(self._wanted_ids(list(matcher.new)), self._whole_text):
                del matcher.new[shape]
        hidden: set[Shape] = set()
        for path in {shape.path for shape in erased.found}:
            hidden |= erased.with_all_that_they_hold(self._new[path], [s.parent for s in self._outlines[path].symbols])
        for shape in hidden:
            matcher.new.pop(shape, None)
        matcher.match_moved()
        self._counts["skipped"] += len(hidden)
        return matcher, hidden

    def _whole_text(self, shape: Shape) -> str:
        """Returns the lines of a shape that was just read, with those of all that it holds."""
        if shape.path not in self._lines:
            self._lines[shape.path] = (self._now_at(shape.path)[1] or "").split("\n")
        symbol = self._symbols[shape]
        return "\n".join(self._lines[shape.path][symbol.start - 1 : symbol.end])

    @cached_property
    def _symbols(self) -> dict[Shape, Symbol]:
        files = (zip(self._new[path], outline.symbols, strict=True) for path, outline in self._outlines.items())
        return {shape: symbol for pairs in files for shape, symbol in pairs}

    def _file_id(self, path: str) -> str:
        return self._new[path][0].id or file_id(self._source, path, bool(self._outlines[path].language))

    def _wanted_ids(self, shapes: list[Shape]) -> dict[Shape, str]:
        files = {path: self._file_id(path) for path in {shape.path for shape in shapes}}
        return {s: files[s.path] if s.type == FILE else symbol_id(files[s.path], s) for s in shapes}

    def _give_ids(self, pairs: Mapping[Shape, Shape], hidden: set[Shape]) -> set[str]:
        """What stays in its place keeps its id. Of the rest, files choose first, since symbols are named for them.

        Gives the ids that were taken over from modules outside the repository.
        """
        free = FreeIds(self._draft)
        for now, was in pairs.items():
            if now not in hidden and was.path == now.path and (was.qualified == now.qualified or not was.hash):
                now.id = was.id
        for part in (slice(1), slice(1, None)):
            shapes = [s for file in self._new.values() for s in file[part] if not s.id and s not in hidden]
            for shape, wanted in self._wanted_ids(shapes).items():
                shape.id = free.take(wanted, shape, pairs[shape].id if shape in pairs else "")
        return {id for id in free.given if (node := stored_node(self._draft, id)) and not node.file}

    def _pass_on(self, successors: Mapping[Shape, Shape], moves: Mapping[str, str]) -> set[str]:
        """Has all that hangs on a node follow it, or wait for it. Gives the ids that are no longer in use."""
        draft, adopted = self._draft, self._adoption.shapes
        old = [shape for shapes in self._old.values() for shape in shapes]
        for was in old:
            now = successors.get(was)
            if (not now or (was.id, was.hash) != (now.id, now.hash)) and (node := stored_node(draft, was.id)):
                complete_evidence(draft, node)
        heirs = {was: now.id for was, now in successors.items()}
        for path in adopted:
            if new := self._new.get(moves.get(path, path)):
                found = self._adoption.heirs(path, new, successors)
                heirs |= {was: now.id for was, now in found.items() if now.id and not draft.get(Tombstone, was.id)}
                self._adoption.withhold(path, new, successors)
        leaving = [was for was in (*old, *(s for shapes in adopted.values() for s in shapes)) if was not in heirs]
        heirs |= self._heirs_of_own(leaving, moves)
        self.new_ids = {was.id: id for was, id in heirs.items() if was.id != id}

        for was in successors:
            if was.left_at is not None:
                draft.discard(Departure, was.id)
        gone = {was.id for was in leaving} | self.new_ids.keys()
        for id in gone:
            draft.discard(SymbolText, id)
            self._counts["deleted"] += id in draft.view.record.nodes and id not in self.new_ids
        self._follow_renames()
        for was in leaving:
            if was not in heirs and was.hash and is_held(draft, was.id):
                draft.put(was.departure(self._clock))
        for id in gone:
            drop_node(draft, id)
        return gone

    def _heirs_of_own(self, leaving: list[Shape], moves: Mapping[str, str]) -> dict[Shape, str]:
        """A piece passes to its file. Code that was copied a moment ago, and is now deleted here, has moved."""
        draft, heirs = self._draft, {}
        held = [shape for shape in leaving if shape.hash and is_held(draft, shape.id)]
        copies: dict[tuple[str, str], list[str]] = {}
        for id in draft.view.index(LiveIndex).recent_arrivals() if held else ():
            node = draft.view.record.nodes.get(id)
            if node and node.source == self._source and node.file not in self._news and (props := symbol_props(node)):
                copies.setdefault((props.qualified, props.hash), []).append(id)
        for was in held:
            outline, new = self._outlines.get(was.path), self._new.get(moves.get(was.path, was.path))
            is_half_written = outline and (outline.has_errors or not outline.symbols[0].size)
            if draft.get(Tombstone, was.id) or is_half_written:
                continue
            if was.type == PIECE and new and new[0].id:
                heirs[was] = new[0].id
            elif was.size and len(found := copies.get((was.qualified, was.hash), [])) == 1:
                heirs[was] = found[0]
        return heirs

    def _follow_renames(self) -> None:
        draft, new_ids = self._draft, self.new_ids
        draft.rename(new_ids)
        for old, new in new_ids.items():
            if tombstone := draft.get(Tombstone, old):
                draft.drop(tombstone)
                draft.put(Tombstone(new, tombstone.at))
        for edge in {edge for id in new_ids for edge in edges_at(draft, id) if not is_extracted(edge)}:
            draft.drop(edge)
            moved = edge.renamed(lambda id: new_ids.get(id, id))
            if moved.start != moved.end and not self._adoption.is_replaced(edge):
                draft.put(moved)

    def _put_nodes(self, pairs: Mapping[Shape, Shape]) -> dict[str, LiveFile | None]:
        draft, files = self._draft, dict[str, LiveFile | None]()
        notes: list[WithheldText] = [*draft.view.record.with_parked(WithheldText), *draft.drafted(WithheldText)]
        withheld = {
            id for n in notes for id in n.ends if draft.get(Tombstone, n.forgotten) or draft.get(Erasure, n.forgotten)
        }
        for path, read in self._news.items():
            shapes = self._new.get(path, [])
            is_erased = not any(s.id for s in shapes) if shapes else is_erased_file(draft.view, self._source, path)
            if not read or is_erased:
                files[path] = None
                continue
            outline, ids = read.outline, [shape.id for shape in shapes]
            hidden = [(s.start, s.end) for s, id in zip(outline.symbols, ids, strict=True) if not id]
            # A snapshot's erasure of a class or a file leaves its members.
            hidden = [
                lines
                for lines in hidden
                if not any(_holds(lines, s, id) for s, id in zip(outline.symbols, ids, strict=True))
            ]
            for shape, symbol in zip(shapes, outline.symbols, strict=True):
                if shape.id:
                    self._put_symbol(shape, symbol, pairs.get(shape), hidden, shape.id in withheld)
            said = outline.language, outline.left_out, outline.has_errors, declarations_of(outline, ids) if ids else ""
            files[path] = LiveFile(self._source, path, read.version, *said)
        return files

    def _put_symbol(self, shape: Shape, s: Symbol, was: Shape | None, hidden: list[Lines], is_withheld: bool) -> None:
        draft, id, kind = self._draft, shape.id, kind_of(shape.path)
        text = "" if is_withheld else without_lines(s.text, s.start, hidden)[: limits.TEXT_CHARS]
        signature = "" if hidden and is_among(s.line, hidden) else s.signature
        props = SymbolProps(s.type, s.qualified, s.start, s.end, signature, s.hash, s.body_hash, s.size).as_json()
        said = text if kind == DOCUMENT else "" if is_withheld else s.doc
        node = Node(id, self._source, gid_of(id), kind, shape.label, shape.path, s.line, None, said, props)
        known = draft.view.record.nodes.get(id)
        if known and known.community is not None:
            node = node._replace(community=known.community)
        if text and kind != DOCUMENT:
            draft.put(SymbolText((id,), text, ""))
        elif was:
            draft.discard(SymbolText, id)
        if not put_node(draft, node):
            self._counts["skipped"] += 1
        elif was and was.left_at is None and was.id != id:
            self._counts["renamed"] += 1
        else:
            self._counts["created" if not known else "unchanged" if known == node else "updated"] += 1

    def _awaited(self, moves: Mapping[str, str]) -> dict[str, str]:
        """The ids under which something waited for a node that is here now: a `file:` node's, or a stand-in."""
        draft = self._draft
        arrived = {node.id: node for node in draft.drafted(Node) if node.id not in draft.view.record.nodes}
        files = {id: node for shapes in self._new.values() if (node := draft.get(Node, id := shapes[0].id))}
        found = Renames(files=dict(moves), arrived=arrived.keys() & files.keys())
        awaited = follow_file_nodes(draft, self._source, Outline(files, ()), found, set())
        for id in arrived if draft.view.record.parked else ():
            if draft.view.at(Parked, name := stand_in(digest(id))):
                awaited[name] = id
        return awaited

    def _now_at(self, path: str) -> tuple[str | None, str | None]:
        """The path, if there is such a file, and its text, if that was read."""
        if not self._news.get(path):
            return None, None
        if path not in self._outlines or (outline := self._outlines[path]).left_out:
            return path, None
        lines = [""] * outline.symbols[0].end
        for symbol in outline.symbols:
            for place, line in enumerate(symbol.text.split("\n"), symbol.start - 1):
                lines[place] = line or lines[place]
        return path, "\n".join(lines)


def _holds(lines: Lines, symbol: Symbol, id: str) -> bool:
    return bool(id) and symbol.type != FILE and lines[0] < symbol.start and symbol.end <= lines[1]
