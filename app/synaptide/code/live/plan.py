"""Plans the smallest change that makes some files of a live source match what was just read from them."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from synaptide.code.calls.declarations import declarations_of
from synaptide.code.erasures import file_erasures
from synaptide.code.evidence.recording import complete_evidence, keep_lines
from synaptide.code.file_moves import FileSummary, find_moves
from synaptide.code.live.coverage import is_covered
from synaptide.code.live.index import LiveIndex
from synaptide.code.live.naming import FreeIds, file_id, symbol_id
from synaptide.code.live.relating import put_without_edges, relate
from synaptide.code.live.takeover import drop_parsed_edges, follow_file, take_over
from synaptide.code.matching import Matches, erasures_of, match_symbols
from synaptide.code.snapshots.counterparts import counterparts, stored_summaries
from synaptide.code.snapshots.structure import SnapshotSummary
from synaptide.code.storing import (
    drop_node,
    has_attachments,
    move_relations,
    no_nodes,
    put_and_count,
    stored_edges,
    stored_node,
    take_over_waiting,
    withheld_ids,
)
from synaptide.code.summaries import SymbolSummary
from synaptide.code.text import Lines, is_among, nodes_in, props_for, text_of_outline, without_lines
from synaptide.core.draft import Draft
from synaptide_adapters.checkouts.manifest import is_lock_file_version
from synaptide_adapters.extractors.languages import language_of
from synaptide_adapters.extractors.outline import FILE, PIECE, FileOutline, Symbol
from synaptide_schema import limits
from synaptide_schema.api.sources import Synced
from synaptide_schema.entries import Departure, LiveFile, SymbolText
from synaptide_schema.ids import gid_of, source_of
from synaptide_schema.rows import Node, Tombstone
from synaptide_schema.symbols import DOCUMENT, is_extracted, symbol_props


class Read(NamedTuple):
    """Holds what was read from one version of a file."""

    version: str
    outline: FileOutline


ChangedFiles = Mapping[str, Read | None]
"""Maps each path to what the file holds now, or to None if the file has gone."""


def plan_files(
    draft: Draft, source: str, files: ChangedFiles, clock: float, makes_edges: bool = True
) -> tuple[Synced, dict[str, str]]:
    """Returns the counts, and the new id of each node that was renamed. Only new files can do without edges."""
    plan = _Plan(draft, source, files, clock)
    return plan.run(makes_edges), plan.new_ids


class _Plan:
    def __init__(self, draft: Draft, source: str, files: ChangedFiles, clock: float) -> None:
        self._draft, self._source, self._clock = draft, source, clock
        self._files = dict(sorted(files.items()))
        self._outlines = {path: read.outline for path, read in self._files.items() if read and read.outline.symbols}
        self._text = cache(lambda path: text_of_outline(self._outlines[path]))
        self._new = {path: SymbolSummary.of_outline(path, outline) for path, outline in self._outlines.items()}
        self._old: dict[str, list[SymbolSummary]] = {}
        self._taken_over: dict[str, list[SnapshotSummary]] = {}
        """A snapshot's nodes that the extractor's replace."""
        self._snapshot_only: dict[str, list[Node]] = {}
        """A snapshot's nodes that the extractor has nothing for."""
        for path in self._files:
            self._sort_stored_nodes(path)
        departures = (each for each in draft.view.all(Departure) if source_of(each.id) == source)
        self._departed = [SymbolSummary.of_departure(each) for each in departures]
        self.new_ids: dict[str, str] = {}
        self._counts = no_nodes()

    def _sort_stored_nodes(self, path: str) -> None:
        view, covered = self._draft.view, []
        is_parsed = bool(self._outlines[path].language if path in self._outlines else language_of(path))
        for node in sorted(nodes_in(view, self._source, path), key=lambda node: (node.line or 0, node.id)):
            props = symbol_props(node)
            if props:
                self._old.setdefault(path, []).append(SymbolSummary.of_node(view, node, props))
            elif is_covered(node, is_parsed):
                covered.append(node)
            else:
                self._snapshot_only.setdefault(path, []).append(node)
        if covered:
            self._taken_over[path] = stored_summaries(self._draft, covered)

    def run(self, makes_edges: bool) -> Synced:
        draft = self._draft
        if self._files:
            complete_evidence(draft, self._source)
        moves = self._find_moves()
        matches = self._match(moves)
        displaced = self._give_ids(matches)
        gone = self._move_relations(matches, moves) | displaced
        files = self._put_files({now: was for was, now in matches.successors.items()})
        arrived = [node.id for node in draft.drafted(Node) if node.id not in draft.view.record.nodes]
        file_ids = {path: symbols[0].id for path, symbols in self._new.items() if draft.get(Node, symbols[0].id)}
        take_over_waiting(draft, self._source, file_ids, arrived, moves)
        for path, nodes in self._snapshot_only.items():
            self._follow_file(nodes, moves.get(path, path))
        edges = relate(draft, self._source, files, gone) if makes_edges else put_without_edges(draft, files)
        return Synced(source=self._source, nodes=self._counts, edges=edges, warnings=[])

    def _find_moves(self) -> dict[str, str]:
        stored = {path: [*self._old.get(path, ()), *self._taken_over.get(path, ())] for path in self._files}
        departed = {symbol.path: [symbol] for symbol in self._departed if symbol.type == FILE}
        before = departed | {path: symbols for path, symbols in stored.items() if symbols}
        left, arrived = before.keys() - self._new.keys(), self._new.keys() - before.keys()
        if not (left and arrived):
            return {}
        file_first = {path: sorted(before[path], key=lambda symbol: symbol.type != FILE) for path in sorted(left)}
        versions = self._draft.view.index(LiveIndex).versions(self._source)
        new_versions = {path: read.version for path, read in self._files.items() if read}
        return find_moves(
            {path: _summary(symbols, versions.get(path, "")) for path, symbols in file_first.items()},
            {path: _summary(self._new[path], new_versions[path]) for path in sorted(arrived)},
        )

    def _match(self, moves: Mapping[str, str]) -> Matches:
        old = [symbol for symbols in (*self._old.values(), self._departed) for symbol in symbols]
        new = [symbol for symbols in self._new.values() for symbol in symbols]
        suggested: list[tuple[SymbolSummary, SymbolSummary]] = []
        for path, nodes in self._taken_over.items():
            suggested += counterparts(nodes, self._new.get(moves.get(path, path), ())).items()
        erasures = erasures_of(self._draft.view, self._source)
        spans = self._spans() if erasures else {}

        def whole_text(symbol: SymbolSummary) -> str:
            start, end = spans[symbol]
            return "\n".join(self._text(symbol.path).split("\n")[start - 1 : end])

        matches = match_symbols(old, new, moves, erasures, self._wanted_ids, whole_text, suggested)
        self._counts["skipped"] += len(matches.erased)
        return matches

    def _spans(self) -> dict[SymbolSummary, Lines]:
        files = (zip(self._new[path], outline.symbols, strict=True) for path, outline in self._outlines.items())
        return {summary: (symbol.start, symbol.end) for pairs in files for summary, symbol in pairs}

    def _wanted_ids(self, symbols: list[SymbolSummary]) -> dict[SymbolSummary, str]:
        """Returns the id that each symbol gets unless it is taken. A symbol's id starts with that of its file."""
        files = {}
        for path in {symbol.path for symbol in symbols}:
            files[path] = self._new[path][0].id or file_id(self._source, path, bool(self._outlines[path].language))
        return {s: files[s.path] if s.type == FILE else symbol_id(files[s.path], s) for s in symbols}

    def _give_ids(self, matches: Matches) -> set[str]:
        """Gives an id to each new symbol that is not erased. One that has its old name and path keeps its old id.

        Returns the ids that were taken from modules outside the repository.
        """
        free, earlier_ids = FreeIds(self._draft), {now: was.id for was, now in matches.successors.items()}
        for was, now in matches.successors.items():
            if was.path == now.path and (was.qualified == now.qualified or isinstance(was, SnapshotSummary)):
                now.id = was.id
        unnamed = [s for symbols in self._new.values() for s in symbols if not s.id and s not in matches.erased]
        for are_files in (True, False):
            turn = [symbol for symbol in unnamed if (symbol.type == FILE) == are_files]
            for symbol, wanted in self._wanted_ids(turn).items():
                symbol.id = free.take(wanted, symbol, earlier_ids.get(symbol, ""))
        bearers = (stored_node(self._draft, id) for id in free.given)
        return {node.id for node in bearers if node and not node.file}

    def _move_relations(self, matches: Matches, moves: Mapping[str, str]) -> set[str]:
        """Moves links and synapses to each node's successor, and parks those of deleted nodes.

        Returns the ids that are no longer in use.
        """
        draft, successors = self._draft, dict(matches.successors)
        old = [symbol for symbols in self._old.values() for symbol in symbols]
        for was in old:
            now, node = successors.get(was), stored_node(draft, was.id)
            if node and (not now or (was.id, was.hash) != (now.id, now.hash)):
                keep_lines(draft, node)
        taken_over = [node for nodes in self._taken_over.values() for node in nodes]
        for path, nodes in self._taken_over.items():
            new_path = moves.get(path, path)
            if new_path in self._new:
                successors |= take_over(draft, nodes, self._new[new_path][0], self._text(new_path), successors)
        ids = {was: now.id for was, now in successors.items() if now.id}
        ids |= self._successors_elsewhere([was for was in old if was not in ids], moves)
        self.new_ids = {was.id: id for was, id in ids.items() if was.id != id}

        deleted = [was for was in (*old, *taken_over) if was not in ids]
        self._counts["deleted"] += sum(was.id in draft.view.record.nodes for was in deleted)
        for was in ids:
            if was.left_at is not None:
                draft.discard(Departure, was.id)
        for was in deleted:
            if was.hash and has_attachments(draft, was.id):
                draft.put(was.departure(self._clock))
        gone = {was.id for was in deleted} | self.new_ids.keys()
        versions = {path: read.version for path, read in self._files.items() if read}
        marks = matches.finder.update(draft, self._wanted_ids(list(matches.finder.found)), versions)
        move_relations(draft, self.new_ids, gone, marks)
        self._move_snapshot_edges({node.id for node in taken_over})
        return gone

    def _successors_elsewhere(self, deleted: list[SymbolSummary], moves: Mapping[str, str]) -> dict[SymbolSummary, str]:
        """Returns a successor's id for some deleted symbols that have facts or synapses.

        A piece of text passes them to its file. Code that was copied to another file a moment ago passes them there.
        """
        draft, successors = self._draft, {}
        attached = [was for was in deleted if has_attachments(draft, was.id) and not draft.get(Tombstone, was.id)]
        copies = self._recent_copies() if attached else {}
        for was in attached:
            outline, new = self._outlines.get(was.path), self._new.get(moves.get(was.path, was.path))
            is_half_written = outline and (outline.has_errors or not outline.symbols[0].size)
            if is_half_written:
                continue
            same_code = copies.get((was.qualified, was.hash), [])
            if was.type == PIECE and new and new[0].id:
                successors[was] = new[0].id
            elif was.size and len(same_code) == 1:
                successors[was] = same_code[0]
        return successors

    def _recent_copies(self) -> dict[tuple[str, str], list[str]]:
        """Returns the ids of the symbols that arrived lately in other files, by their names and hashes."""
        view, copies = self._draft.view, dict[tuple[str, str], list[str]]()
        for node in filter(None, map(view.record.nodes.get, view.index(LiveIndex).recent_arrivals())):
            props = symbol_props(node) if node.source == self._source and node.file not in self._files else None
            if props:
                copies.setdefault((props.qualified, props.hash), []).append(node.id)
        return copies

    def _move_snapshot_edges(self, taken_over: set[str]) -> None:
        """Makes a snapshot's edges follow the renamed nodes, unless the extractor finds those edges itself."""
        draft = self._draft
        edges = {edge for id in self.new_ids for edge in stored_edges(draft, id) if not is_extracted(edge)}
        edges -= drop_parsed_edges(draft, taken_over)
        for edge in edges:
            draft.drop(edge)
        moved = (edge.renamed(lambda id: self.new_ids.get(id, id)) for edge in edges)
        draft.put_all(edge for edge in moved if edge.start != edge.end)

    def _put_files(self, predecessors: Mapping[SymbolSummary, SymbolSummary]) -> dict[str, LiveFile | None]:
        """Puts the nodes of each file. Returns the row for each file, or None for one that has gone or is erased."""
        files: dict[str, LiveFile | None] = dict.fromkeys(self._files)
        withheld = withheld_ids(self._draft)
        for path, read in self._files.items():
            summaries = self._new.get(path, [])
            ids = [summary.id for summary in summaries]
            is_erased = not any(ids) if ids else bool(file_erasures(self._draft.view, self._source, path))
            if not read or is_erased:
                continue
            outline = read.outline
            hidden = _erased_lines(outline, ids)
            for summary, symbol in zip(summaries, outline.symbols, strict=True):
                if summary.id:
                    self._put_symbol(summary, symbol, predecessors.get(summary), hidden, summary.id in withheld)
            declarations = declarations_of(outline, ids) if ids else ""
            parsing = outline.language, outline.left_out, outline.has_errors
            files[path] = LiveFile(self._source, path, read.version, *parsing, declarations)
        return files

    def _put_symbol(
        self, summary: SymbolSummary, symbol: Symbol, was: SymbolSummary | None, hidden: list[Lines], is_withheld: bool
    ) -> None:
        draft, id, kind = self._draft, summary.id, summary.kind
        lines = "" if is_withheld else without_lines(symbol.text, symbol.start, hidden)[: limits.TEXT_CHARS]
        props = props_for(symbol)
        if hidden and is_among(symbol.line, hidden):
            props = props._replace(signature="")
        text = lines if kind == DOCUMENT else "" if is_withheld else symbol.doc
        before = stored_node(draft, was.id) if was else None
        community = before.community if before else None
        place = summary.path, symbol.line, community
        node = Node(id, self._source, gid_of(id), kind, summary.label, *place, text, props.as_json())
        put_and_count(draft, node, before, self._counts)
        if lines and kind != DOCUMENT:
            draft.put(SymbolText((id,), lines))
        elif was:
            draft.discard(SymbolText, id)

    def _follow_file(self, nodes: list[Node], path: str) -> None:
        if not self._files.get(path):
            for node in nodes:
                drop_node(self._draft, node.id)
            return
        is_read = path in self._outlines and not self._outlines[path].left_out
        follow_file(self._draft, nodes, path, self._text(path) if is_read else None)


def _summary(symbols: list[SymbolSummary], version: str) -> FileSummary:
    """A lock file is not read, so its version stands in for its content."""
    summary = FileSummary.of_lines(symbols)
    return summary._replace(content={version: 1}) if is_lock_file_version(version) else summary


def _erased_lines(outline: FileOutline, ids: list[str]) -> list[Lines]:
    """Returns the spans of the symbols that have no id. A class erased from a snapshot keeps its members' lines."""
    if all(ids):
        return []
    kept = [symbol for symbol, id in zip(outline.symbols, ids, strict=True) if id and symbol.type != FILE]
    erased = [symbol for symbol, id in zip(outline.symbols, ids, strict=True) if not id]
    return [
        (symbol.start, symbol.end)
        for symbol in erased
        if not any(symbol.start < member.start and member.end <= symbol.end for member in kept)
    ]
