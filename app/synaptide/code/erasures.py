"""Keeps erased code out of its source, by hashes alone, however it is moved, renamed or edited."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

from synaptide.code.phrases import closest_erasure
from synaptide.code.summaries import DOCSTRING, SymbolSummary
from synaptide.core.draft import Draft
from synaptide.core.refs import path_mark
from synaptide.core.view import View
from synaptide_adapters.extractors.outline import FILE
from synaptide_schema.entries import ErasedEdge
from synaptide_schema.ids import digest
from synaptide_schema.rows import Erasure
from synaptide_schema.symbols import CODE, name_in


def erasure_for(symbol: SymbolSummary, id: str, source: str, at: float) -> Erasure:
    """Returns the hashes by which the symbol is known once it has been erased."""
    file = path_mark(symbol.path) if symbol.path else ""
    aliases = (file,) if symbol.type == FILE else ()
    erasure = Erasure(digest(id), at, source, aliases, file, symbol.name_hashes()[0])
    if symbol.hash:
        return erasure._replace(body=_body_hash(symbol), tokens=digest(symbol.hash))
    if symbol.line > 0 and symbol.type != FILE:
        return erasure._replace(line=symbol.line, name=digest(name_in(symbol.label)) if symbol.kind == CODE else "")
    return erasure


def _body_hash(symbol: SymbolSummary) -> str:
    """Returns the hash by which an erasure recognises this symbol's code.

    Unrelated symbols may have the same short code, so for short code the hash also covers the path and the name.
    """
    if symbol.body or (symbol.type == FILE and symbol.size):
        return digest(symbol.body or symbol.hash)
    return digest(symbol.path, symbol.qualified, symbol.hash)


def erased_edge(start: str, relation: str, end: str, at: float = 0) -> ErasedEdge:
    return ErasedEdge((start, end), digest(relation), at)


def file_erasures(view: View, source: str, path: str) -> list[Erasure]:
    """Returns the erasures that keep out the whole file at this path. Not even its path is stored."""
    erasures = (view.record.erasures[mark] for mark in view.erasure_marks(path_mark(path)))
    return [erasure for erasure in erasures if erasure.source == source and erasure.body]


class ErasureFinder:
    """Finds the erased symbols among those that arrive in a source."""

    def __init__(self, erasures: Iterable[Erasure], moves: Mapping[str, str] = {}) -> None:
        """Indexes the erasures. `moves` maps each moved file's old path, or the hash of that path, to its new path."""
        self.found: dict[SymbolSummary, Erasure] = {}
        moved = {mark: path_mark(new) for old, new in moves.items() for mark in (old, path_mark(old))}
        self.erasures = [erasure._replace(file=moved.get(erasure.file, erasure.file)) for erasure in erasures]
        self._name_hashes = {erasure.signature for erasure in self.erasures}
        self._by_body = {erasure.body: erasure for erasure in self.erasures if erasure.body}
        self._by_id = {mark: erasure for erasure in self.erasures for mark in (erasure.mark, *erasure.aliases)}
        self._by_place: dict[tuple[str, str], list[Erasure]] = {}
        for erasure in self.erasures:
            self._by_place.setdefault((erasure.file, erasure.signature), []).append(erasure)

    def in_place_of(self, symbol: SymbolSummary) -> list[Erasure]:
        """Returns the erasures of symbols that had this one's name and owner, in this one's file."""
        file = path_mark(symbol.path) if symbol.path else ""
        places = ((file, name_hash) for name_hash in symbol.name_hashes(self._name_hashes))
        return [erasure for place in places for erasure in self._by_place.get(place, ())]

    def find_certain(self, symbols: Iterable[SymbolSummary]) -> None:
        """Adds to `found` the symbols that are certainly erased, even if their file has another of the same name."""
        for symbol in symbols:
            if symbol.hash:
                same = (erasure for erasure in self.in_place_of(symbol) if erasure.body == _body_hash(symbol))
                erasure = next(same, None)
            else:
                erasure = self._with_id(symbol, symbol.id)
            if erasure:
                self.found[symbol] = erasure

    def find_likely(self, ids: Mapping[SymbolSummary, str], whole_text: Callable[[SymbolSummary], str]) -> None:
        """Adds to `found` the symbols that resemble an erased one.

        `ids` has the new symbols that match no stored symbol, each with the id that it would get. `whole_text` returns
        a symbol's lines with those of its members.
        """
        in_place = {symbol: self.in_place_of(symbol) for symbol in ids}
        claims = Counter(erasure for erasures in in_place.values() for erasure in erasures)
        claims.update(self.found.values())
        renamed = {(each.file, each.tokens): each for each in self.erasures if each.tokens and not claims[each]}
        for symbol, id in ids.items():
            # A name from outside the repository has no file, so it counts only if it has no namesake.
            candidates = [erasure for erasure in in_place[symbol] if symbol.path or claims[erasure] == 1]
            erasure = next(iter(candidates), None) or self._with_id(symbol, id)
            if symbol.hash and not erasure:
                erasure = (
                    self._by_body.get(_body_hash(symbol))
                    or renamed.get((path_mark(symbol.path), digest(symbol.hash)))
                    or self._with_its_phrases(symbol, whole_text)
                )
            if erasure:
                self.found[symbol] = erasure

    def _with_id(self, symbol: SymbolSummary, id: str) -> Erasure | None:
        """Returns the erasure of the symbol that had this id, if there is one.

        A docstring never matches, since its id holds a line number and may have belonged to another docstring.
        """
        return None if symbol.type == DOCSTRING else self._by_id.get(digest(id))

    def _with_its_phrases(self, symbol: SymbolSummary, whole_text: Callable[[SymbolSummary], str]) -> Erasure | None:
        is_file = symbol.type == FILE
        candidates = [each for each in self.erasures if each.phrases and (each.file in each.aliases) == is_file]
        name = symbol.label if is_file else symbol.name
        return closest_erasure(whole_text(symbol), name, candidates, may_grow=is_file) if candidates else None

    def with_descendants(self, symbols: Iterable[SymbolSummary]) -> set[SymbolSummary]:
        """Returns those of the symbols that are erased, and all that they contain. Parents must come before children.

        A symbol that was erased from a snapshot keeps its children.
        """
        whole: set[SymbolSummary] = set()
        for symbol in symbols:
            is_erased_whole = symbol in self.found and self.found[symbol].body
            if is_erased_whole or symbol.parent in whole:
                whole.add(symbol)
        return whole | self.found.keys()

    def update(self, draft: Draft, ids: Mapping[SymbolSummary, str], versions: Mapping[str, str]) -> dict[str, str]:
        """Stores the current hashes of the erased symbols that were found, so that a later edit cannot hide them.

        `ids` has the id that each symbol would get, and `versions` the version of each file that was read. An erasure
        is identified by its `mark`, the hash of its symbol's id. The result maps each mark that changed to the new one.
        """
        draft.put_all(self.erasures)
        new_marks = {}
        first_found = {erasure: symbol for symbol, erasure in reversed(self.found.items())}
        for erasure, symbol in first_found.items():
            now = erasure_for(symbol, ids[symbol], erasure.source, erasure.at)
            now = now._replace(phrases=erasure.phrases, size=erasure.size, tokens=now.tokens or erasure.tokens)
            now = now._replace(body=erasure.body and (now.body or erasure.body))
            if symbol.type == FILE:
                now = now._replace(version=versions.get(symbol.path, ""))
            is_in_place = (now.file, now.signature) == (erasure.file, erasure.signature)
            if symbol.hash and is_in_place:
                now = now._replace(mark=erasure.mark)
            # Other checkouts may still have it in its old place, so there a live source keeps the old erasure too.
            if not symbol.hash or now.mark == erasure.mark:
                draft.drop(erasure)
                earlier = {erasure.mark, *erasure.aliases} - {now.mark}
                now = now._replace(aliases=tuple(sorted({*earlier, *now.aliases})))
            new_marks[erasure.mark] = now
        draft.put_all(new_marks.values())
        return {old: now.mark for old, now in new_marks.items() if old != now.mark}
