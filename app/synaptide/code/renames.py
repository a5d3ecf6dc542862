"""Finds which of the symbols that arrived in a source are ones that it had before. In doubt, they are not the same."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from difflib import SequenceMatcher

from synaptide.code.likeness import (
    HALF_ALIKE,
    clear_winners,
    grouped,
    is_distinctive,
    likeness,
    pairs_with_a_common_clue,
)
from synaptide.code.summaries import DOCSTRING, Place, SymbolSummary
from synaptide_adapters.extractors.outline import CLASS, FILE, PIECE

RECENT_SECONDS = 600
"""Code is often moved in two saves. Saves that are at most this far apart can count as one move."""
Key = Callable[[SymbolSummary], Hashable]
"""Returns what two symbols must have in common to be compared, or None for a symbol that a step leaves alone."""
Group = tuple[list[SymbolSummary], list[SymbolSummary]]
"""The old and the new symbols that have the same key."""

_TOKEN = re.compile(r"\w+|[^\w\s]")
_MOST_PAIRS = 2500
_RENAMED_AND_EDITED = 0.65
_REWORDED = 0.6
_LEAST_COMPARED = 80
"""Code must have this many characters before its likeness to other code says anything."""
_LEAST_ALONE = 16
"""Code must have this many characters to be known in another file by its name and its hash."""


class Matcher:
    """Pairs old symbols with new ones, in steps. Each step uses what it needs, such as hashes or neighbours, and
    leaves alone the symbols that lack it.
    """

    def __init__(
        self, old: Iterable[SymbolSummary], new: Iterable[SymbolSummary], moves: Mapping[str, str], clock: float
    ) -> None:
        """Starts with no pairs. `moves` maps the old path of each moved file to its new one."""
        self.old, self.new = dict.fromkeys(old), dict.fromkeys(new)
        """The symbols that have no partner yet, in order."""
        self.successors: dict[SymbolSummary, SymbolSummary] = {}
        """The new symbol that each old one has become."""
        self._moves, self._clock = moves, clock
        self._new_places: dict[Place, Place] = {}
        self._old_members = _by_owner(self.old)
        self._new_members = _by_owner(self.new) if self.old else {}

    def pair(self, old: SymbolSummary, new: SymbolSummary) -> None:
        self.old.pop(old, None)
        del self.new[new]
        self.successors[old] = new
        self._new_places[old.path, old.qualified] = new.path, new.qualified

    def _pair_all(self, pairs: Iterable[tuple[SymbolSummary, SymbolSummary]]) -> None:
        for old, new in pairs:
            self.pair(old, new)

    def _groups(self, old_key: Key, new_key: Key | None = None) -> list[Group]:
        return grouped(self.old, self.new, old_key, new_key or old_key)

    def _new_owner(self, old: SymbolSummary) -> Place:
        """Returns the place that the old symbol's owner has now."""
        path, owner = old.owner
        if owner and old.owner in self._new_places:
            return self._new_places[old.owner]
        return self._moves.get(path, path), owner

    def match_in_place(self) -> None:
        """Pairs the symbols that have the same name and the same owner. Those that left earlier choose last."""
        for has_left in (False, True):

            def old_key(symbol: SymbolSummary, has_left: bool = has_left) -> Hashable:
                is_its_turn = (symbol.left_at is not None) == has_left
                return (self._new_owner(symbol), symbol.name) if is_its_turn and any(symbol.owner) else None

            for old, new in self._groups(old_key, lambda symbol: (symbol.owner, symbol.name)):
                self._pair_namesakes(old, new)

    def _pair_namesakes(self, old: list[SymbolSummary], new: list[SymbolSummary]) -> None:
        """Tells overloads and the like apart by their code, then by their signatures, and then by their order."""
        details: list[Key] = [lambda s: (s.sort, s.hash), lambda s: (s.sort, s.signature)]
        if old[0].hash and len(old) + len(new) > 2:
            for detail in details:
                for same_old, same_new in grouped(old, new, detail, detail):
                    self._pair_all(zip(same_old, same_new, strict=False))
                old = [symbol for symbol in old if symbol in self.old]
                new = [symbol for symbol in new if symbol in self.new]
        if len(old) != len(new):
            self._pair_the_most_alike(old, new, HALF_ALIKE)
        elif _has_an_order(old) and _has_an_order(new):
            self._pair_all(zip(old, new, strict=True))

    def match_moved(self) -> None:
        """Pairs the symbols whose name, owner or file has changed. The surest signs are tried first."""
        by_code = self._same_code, self._classes_by_members, self._same_body, self._renamed, self._edited
        by_structure = self._same_neighbours, self._without_their_owner, self._reworded_docstrings
        has_hashes = any(symbol.hash for symbol in self.new)
        for step in by_code if has_hashes else by_structure:
            matched = len(self.successors)
            if self.old and self.new:
                step()
            while matched < len(self.successors):  # The members of a class go where the class went.
                matched = len(self.successors)
                self.match_in_place()

    def _same_code(self) -> None:
        self._pair_the_only(lambda s: (s.sort, s.qualified, s.hash) if _is_known_by_name_and_hash(s) else None)
        self._pair_the_only(lambda s: (s.sort, s.name, s.hash) if _is_known_by_name_and_hash(s) else None)
        self._pair_the_only(lambda s: (s.sort, s.hash) if s.body else None)

    def _same_body(self) -> None:
        self._pair_the_only(lambda s: (s.sort, s.name, s.body) if s.body else None)
        self._pair_the_only(lambda s: (s.sort, s.body) if s.body else None)

    def _classes_by_members(self) -> None:
        old = {each: _class_clues(each, self._old_members) for each in self.old if each.type == CLASS}
        new = {each: _class_clues(each, self._new_members) for each in self.new if each.type == CLASS}
        scores = {}
        for was, now in pairs_with_a_common_clue(old, new):
            alike = likeness(old[was], new[now])
            if alike > HALF_ALIKE and len(old[was] & new[now]) > 2:
                scores[was, now] = alike + (HALF_ALIKE if was.name == now.name else 0)
        self._pair_all(clear_winners(scores).items())

    def _renamed(self) -> None:
        """Pairs short code, which says too little by itself, with the same code that left from the same owner."""
        for old, new in self._siblings():
            for same_old, same_new in grouped(old, new, lambda s: s.hash, lambda s: s.hash):
                if len(same_old) == len(same_new) == 1:
                    was, now = same_old[0], same_new[0]
                    has_a_like_name = SequenceMatcher(None, was.name, now.name).ratio() > HALF_ALIKE
                    if was.line == now.line or has_a_like_name or was.size >= _LEAST_ALONE:
                        self.pair(was, now)

    def _edited(self) -> None:
        """Pairs code that was edited as well as moved, and then code that was edited as well as renamed."""
        for old, new in self._groups(lambda s: None if s.type in (FILE, PIECE) else (s.sort, s.name)):
            if len(old) == len(new) == 1 and self._is_cut_and_pasted(old[0], new[0]):
                self.pair(old[0], new[0])
            else:
                least_size = 0 if _has_a_rare_name(old[0]) else _LEAST_COMPARED
                self._pair_the_most_alike([s for s in old if s.size >= least_size], new, HALF_ALIKE)
        for old, new in self._siblings():
            self._pair_the_most_alike([s for s in old if s.size >= _LEAST_COMPARED], new, _RENAMED_AND_EDITED)

    def _is_cut_and_pasted(self, old: SymbolSummary, new: SymbolSummary) -> bool:
        """Tells whether the new symbol is one that was deleted a moment ago, and has now been pasted.

        The text of a deleted symbol is not kept, so only a distinctive name can show that it is back.
        """
        is_recent = old.left_at is not None and self._clock - old.left_at < RECENT_SECONDS
        return is_recent and old.qualified == new.qualified and is_distinctive(old.name)

    def _siblings(self) -> list[Group]:
        """Returns the old and the new symbols of each sort that have the same owner."""
        return self._groups(
            lambda s: (self._new_owner(s), s.sort) if s.left_at is None and s.type != FILE else None,
            lambda s: (s.owner, s.sort),
        )

    def _same_neighbours(self) -> None:
        """Pairs the symbols that moved to another file, and the outside names, by their callers and callees."""
        new_ids = {was.id: now.id for was, now in self.successors.items()}
        for old, new in self._groups(lambda s: None if s.type == DOCSTRING else (s.kind, s.label, bool(s.path))):
            before = {s: {(*edge, new_ids.get(other, other)) for *edge, other in s.neighbours} for s in old}
            after = {s: set(s.neighbours) for s in new}
            enough = 1 if not old[0].path or is_distinctive(old[0].label) else 2
            scores = {}
            for was, now in pairs_with_a_common_clue(before, after):
                alike = likeness(before[was], after[now])
                if alike > HALF_ALIKE and len(before[was] & after[now]) >= enough:
                    scores[was, now] = alike
            for was, now in clear_winners(scores).items():
                self.pair(was, now)
                new_ids[was.id] = now.id

    def _without_their_owner(self) -> None:
        """Pairs a symbol whose owner was erased, and so is missing from the record but not from the snapshot."""
        for old, new in self._groups(
            lambda s: (self._moves.get(s.path, s.path), s.name) if s.path and s.is_orphan else None,
            lambda s: None if s.is_orphan else (s.path, s.name),
        ):
            self._pair_namesakes(old, new)

    def _reworded_docstrings(self) -> None:
        for old, new in self._groups(
            lambda s: self._new_owner(s) if s.type == DOCSTRING else None,
            lambda s: s.owner if s.type == DOCSTRING else None,
        ):
            if len(old) == len(new) == 1:
                was, now = old[0], new[0]
                is_a_symbols = bool(now.owner[1])  # A symbol has one docstring, but a file has any number of remarks.
                is_alike = SequenceMatcher(None, was.label[:200], now.label[:200]).ratio() >= _REWORDED
                if is_a_symbols or is_alike or was.id == now.id:
                    self.pair(was, now)
        # The same words on the same line are the same docstring if its owner has only got another name.
        renamed_owners = {(symbol.path, symbol.qualified) for symbol in self.old}
        self._pair_the_only(
            lambda s: (s.id, s.label) if s.type == DOCSTRING and (s in self.new or s.owner in renamed_owners) else None
        )

    def _pair_the_only(self, key: Key) -> None:
        """Pairs an old and a new symbol if they are the only two that have their key."""
        for old, new in self._groups(key):
            old = [symbol for symbol in old if symbol.left_at is None] or old
            if len(old) == len(new) == 1 and old[0].type != FILE:
                self.pair(old[0], new[0])

    def _pair_the_most_alike(self, old: list[SymbolSummary], new: list[SymbolSummary], least: float) -> None:
        if not 0 < len(old) * len(new) <= _MOST_PAIRS:
            return
        runs = {symbol: _runs_of_tokens(symbol.text) for symbol in (*old, *new)}
        scores = {(was, now): likeness(runs[was], runs[now]) for was in old if runs[was] for now in new}
        self._pair_all(clear_winners({pair: score for pair, score in scores.items() if score >= least}).items())


def _by_owner(symbols: Iterable[SymbolSummary]) -> dict[Place, list[SymbolSummary]]:
    members: dict[Place, list[SymbolSummary]] = {}
    for symbol in symbols:
        members.setdefault(symbol.owner, []).append(symbol)
    return members


def _class_clues(symbol: SymbolSummary, by_owner: Mapping[Place, list[SymbolSummary]]) -> set[Hashable]:
    members = by_owner.get((symbol.path, symbol.qualified), ())
    return {symbol.name, *(each.name for each in members), *((each.name, each.hash) for each in members)}


def _has_an_order(symbols: list[SymbolSummary]) -> bool:
    """Tells whether the symbols' order is known. An outline has one, and a snapshot only if the lines all differ."""
    return all(symbol.hash for symbol in symbols) or len({symbol.line for symbol in symbols}) == len(symbols)


def _has_a_rare_name(symbol: SymbolSummary) -> bool:
    return is_distinctive(symbol.name) and not symbol.name.startswith("__")


def _is_known_by_name_and_hash(symbol: SymbolSummary) -> bool:
    """Tells whether a symbol with the same name and code elsewhere can be taken for this one.

    Short code with a common name cannot: many classes have a `close` that does nothing, but few have a `MAX_HOPS`.
    """
    is_at_the_top = not symbol.owner[1]
    return bool(symbol.body) or _has_a_rare_name(symbol) or (is_at_the_top and symbol.size >= _LEAST_ALONE)


def _runs_of_tokens(text: str) -> set[tuple[str, ...]]:
    tokens = _TOKEN.findall(text)
    return set(zip(tokens, tokens[1:], tokens[2:], strict=False))
