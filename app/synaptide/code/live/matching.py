"""Tells which of the symbols that were just read are those that were here. In doubt, it is not the same symbol."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from difflib import SequenceMatcher

from synaptide.code.live.index import RECENT_SECONDS
from synaptide.code.live.shapes import Place, Shape
from synaptide.code.moved_files import clear_winners, is_telling, likeness
from synaptide_adapters.extractors.outline import CLASS, FILE, PIECE

Key = Callable[[Shape], Hashable]
"""Gives None for a shape that is not to be matched this way."""

_TOKEN = re.compile(r"\w+|[^\w\s]")
_MOST_PAIRS = 2500
_MOVED_AND_EDITED = 0.5
_RENAMED_AND_EDITED = 0.65
_LEAST_COMPARED = 80
"""The characters that code needs before a likeness says anything."""
_LEAST_ALONE = 16
"""Those that it needs to be known in another file by its name and hash."""


class Matcher:
    def __init__(self, old: Iterable[Shape], new: Iterable[Shape], moves: Mapping[str, str], clock: float) -> None:
        self.old, self.new = dict.fromkeys(old), dict.fromkeys(new)
        """Those that are not matched yet, in order."""
        self.pairs: dict[Shape, Shape] = {}
        """The old shape of each new one."""
        self._moves, self._clock = moves, clock
        self._homes: dict[Place, Place] = {}
        self._members: dict[tuple[bool, Place], list[Shape]] = {}
        for is_new, shapes in enumerate((self.old, self.new)):
            for shape in shapes if self.old else ():
                self._members.setdefault((bool(is_new), shape.owner), []).append(shape)

    def pair(self, old: Shape, new: Shape) -> None:
        del self.old[old], self.new[new]
        self.pairs[new] = old
        self._homes[old.path, old.qualified] = new.path, new.qualified

    def _home(self, old: Shape) -> Place:
        """Where its owner is now."""
        path, owner = old.owner
        return (owner and self._homes.get(old.owner)) or (self._moves.get(path, path), owner)

    def match_in_place(self) -> None:
        """By name, under the same owner. Namesakes, such as overloads, are told apart by what they say."""
        details: list[Key] = [lambda s: (s.sort, s.hash), lambda s: (s.sort, s.signature)]
        for has_left in (False, True):
            for old, new in self._groups(
                lambda s: (self._home(s), s.name) if (s.left_at is not None) == has_left else None,  # noqa: B023
                lambda s: (s.owner, s.name),
            ):
                for detail in details if len(old) + len(new) > 2 else ():
                    for alike in _grouped(old, new, detail, detail):
                        for pair in zip(*alike, strict=False):
                            self.pair(*pair)
                    old, new = [s for s in old if s in self.old], [s for s in new if s in self.new]
                if len(old) == len(new):
                    for pair in zip(old, new, strict=True):
                        self.pair(*pair)
                else:
                    self._pair_the_likest(old, new, _MOVED_AND_EDITED)

    def match_moved(self) -> None:
        """What changed its name, its owner or its file. The surer signs come first."""
        for step in (self._same_code, self._classes_by_members, self._same_body, self._renamed, self._edited):
            matched = len(self.pairs)
            if self.old and self.new:
                step()
            while matched < (matched := len(self.pairs)):  # Members go with their class.
                self.match_in_place()

    def _same_code(self) -> None:
        self._pair_the_only(lambda s: (s.sort, s.qualified, s.hash) if _is_distinct(s) else None)
        self._pair_the_only(lambda s: (s.sort, s.name, s.hash) if _is_distinct(s) else None)
        self._pair_the_only(lambda s: (s.sort, s.hash) if s.body else None)

    def _same_body(self) -> None:
        self._pair_the_only(lambda s: (s.sort, s.name, s.body) if s.body else None)
        self._pair_the_only(lambda s: (s.sort, s.body) if s.body else None)

    def _classes_by_members(self) -> None:
        def clues(is_new: bool, shape: Shape) -> set[Hashable]:
            members = self._members.get((is_new, (shape.path, shape.qualified)), ())
            return {shape.name, *(each.name for each in members), *((each.name, each.hash) for each in members)}

        def key(shape: Shape) -> Hashable:
            return shape.type == CLASS or None

        for old, new in self._groups(key, key):
            known = {shape: clues(is_new, shape) for is_new, side in ((False, old), (True, new)) for shape in side}
            holders: dict[Hashable, list[Shape]] = {}
            for shape in new:
                for clue in known[shape]:
                    holders.setdefault(clue, []).append(shape)
            rare = {clue: shapes for clue, shapes in holders.items() if len(shapes) ** 2 <= _MOST_PAIRS}
            scores = {
                (was, now): alike + _MOVED_AND_EDITED * (was.name == now.name)
                for was in old
                for now in {other for clue in known[was] for other in rare.get(clue, ())}
                if len(known[was] & known[now]) > 2 and (alike := likeness(known[was], known[now])) > _MOVED_AND_EDITED
            }
            for pair in clear_winners(scores).items():
                self.pair(*pair)

    def _renamed(self) -> None:
        """Short code says too little by itself. It is known by taking the place of the one that left beside it."""
        for old, new in self._beside_each_other():
            for was, now in _grouped(old, new, lambda s: s.hash, lambda s: s.hash):
                if len(was) == len(now) == 1:
                    is_alike = SequenceMatcher(None, was[0].name, now[0].name).ratio() > _MOVED_AND_EDITED
                    if was[0].line == now[0].line or is_alike or was[0].size >= _LEAST_ALONE:
                        self.pair(was[0], now[0])

    def _edited(self) -> None:
        def name(shape: Shape) -> Hashable:
            return None if shape.type in (FILE, PIECE) else (shape.sort, shape.name)

        for old, new in self._groups(name, name):
            if len(old) == len(new) == 1 and self._is_cut_and_pasted(old[0], new[0]):
                self.pair(old[0], new[0])
            else:
                enough = 0 if is_telling(old[0].name) and old[0].name[:2] != "__" else _LEAST_COMPARED
                self._pair_the_likest([s for s in old if s.size >= enough], new, _MOVED_AND_EDITED)
        for old, new in self._beside_each_other():
            self._pair_the_likest([s for s in old if s.size >= _LEAST_COMPARED], new, _RENAMED_AND_EDITED)

    def _is_cut_and_pasted(self, old: Shape, new: Shape) -> bool:
        """Its text has gone with it, so only a name that two authors would not both choose can tell."""
        is_recent = old.left_at is not None and self._clock - old.left_at < RECENT_SECONDS
        return is_recent and old.qualified == new.qualified and is_telling(old.name)

    def _beside_each_other(self) -> list[tuple[list[Shape], list[Shape]]]:
        return self._groups(
            lambda s: (self._home(s), s.sort) if s.left_at is None and s.type != FILE else None,
            lambda s: (s.owner, s.sort),
        )

    def _pair_the_only(self, key: Key) -> None:
        for old, new in self._groups(key, key):
            old = [shape for shape in old if shape.left_at is None] or old
            if len(old) == len(new) == 1 and old[0].type != FILE:
                self.pair(old[0], new[0])

    def _pair_the_likest(self, old: list[Shape], new: list[Shape], least: float) -> None:
        if 0 < len(old) * len(new) <= _MOST_PAIRS:
            runs = {shape: _runs_of_tokens(shape.text) for shape in (*old, *new)}
            scores = {(was, now): likeness(runs[was], runs[now]) for was in old if runs[was] for now in new}
            for pair in clear_winners({pair: score for pair, score in scores.items() if score >= least}).items():
                self.pair(*pair)

    def _groups(self, old_key: Key, new_key: Key) -> list[tuple[list[Shape], list[Shape]]]:
        return list(_grouped(self.old, self.new, old_key, new_key))


def _is_distinct(shape: Shape) -> bool:
    """Many classes have a `close` that does nothing, but few have a `MAX_HOPS`."""
    return (
        bool(shape.body)
        or (is_telling(shape.name) and shape.name[:2] != "__")
        or (not shape.owner[1] and shape.size >= _LEAST_ALONE)
    )


def _grouped(
    old: Iterable[Shape], new: Iterable[Shape], old_key: Key, new_key: Key
) -> Iterator[tuple[list[Shape], list[Shape]]]:
    groups: dict[Hashable, tuple[list[Shape], list[Shape]]] = {}
    for shape in old:
        if (key := old_key(shape)) is not None:
            groups.setdefault(key, ([], []))[0].append(shape)
    for shape in new if groups else ():
        if group := groups.get(new_key(shape)):
            group[1].append(shape)
    return (group for group in groups.values() if group[1])


def _runs_of_tokens(text: str) -> set[tuple[str, ...]]:
    tokens = _TOKEN.findall(text)
    return set(zip(tokens, tokens[1:], tokens[2:], strict=False))
