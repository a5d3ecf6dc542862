"""Finds which of the files that left a source are the ones that arrived. As git does, it goes by their content."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from synaptide.code.likeness import CLEAR_LEAD, HALF_ALIKE, clear_winners, grouped, pairs_with_a_common_clue
from synaptide.code.summaries import SymbolSummary

ENOUGH_HINTS = 2.0


class FileSummary(NamedTuple):
    name: str
    content: dict[Hashable, int]
    """Its lines with their lengths or, where only a snapshot is known, its symbols with 1."""
    hints: dict[Hashable, float]
    """Symbols say less than lines do, so a snapshot's files must also share hints of a total weight `ENOUGH_HINTS`.

    A file whose lines are known has none.
    """
    hash: str = ""
    has_own_name: bool = False
    """No other file of its snapshot has this name."""

    @classmethod
    def of_lines(cls, symbols: Sequence[SymbolSummary]) -> "FileSummary":
        """Summarises a file from its symbols, of which the first is the file itself."""
        lines = {line.strip() for symbol in symbols for line in symbol.text.split("\n")}
        file = symbols[0]
        name = file.path.rpartition("/")[2]
        # Empty files are all alike, so their names are part of their hashes.
        hash = file.hash if file.size or not file.hash else f"{file.hash} {name}"
        return cls(name, {line: len(line) for line in lines if line}, hints={}, hash=hash)


def find_moves(left: Mapping[str, FileSummary], arrived: Mapping[str, FileSummary]) -> dict[str, str]:
    """Returns the new path of each file that has moved. The surest signs are tried first."""
    moves: dict[str, str] = {}
    old, new = dict(left), dict(arrived)

    def take(found: Mapping[str, str]) -> None:
        for before, after in found.items():
            if before in old and after in new:
                moves[before] = after
                del old[before], new[after]

    def take_the_only_ones(key: Callable[[FileSummary], Hashable]) -> None:
        groups = grouped(old, new, lambda path: key(old[path]), lambda path: key(new[path]))
        take({before[0]: after[0] for before, after in groups if len(before) == len(after) == 1})

    take_the_only_ones(lambda file: (file.hash, file.name) if file.hash else None)
    take_the_only_ones(lambda file: file.hash or None)
    take(clear_winners(_scores(old, new)))
    # A file that is too plain or too changed to be known by itself goes where the rest of its folder went.
    for start, destination in sorted({_folder_move(before, after) for before, after in moves.items()}):
        followers = {path: destination + path.removeprefix(start) for path in old if path.startswith(start)}
        take({path: to for path, to in followers.items() if to in new and _may_follow(old[path], new[to])})
    take_the_only_ones(lambda file: file.name if file.has_own_name and not file.content else None)
    return moves


def _may_follow(before: FileSummary, after: FileSummary) -> bool:
    return not before.hints or _likeness(before, after) > HALF_ALIKE


def _likeness(one: FileSummary, other: FileSummary) -> float:
    """Returns the share of their content that two files have in common, from 0 to 1."""
    total = sum(one.content.values()) + sum(other.content.values())
    shared = sum(size for part, size in one.content.items() if part in other.content)
    return 2 * shared / total if total else 1.0


def _scores(old: Mapping[str, FileSummary], new: Mapping[str, FileSummary]) -> dict[tuple[str, str], float]:
    clues = [{path: file.hints or file.content for path, file in side.items()} for side in (old, new)]
    scores = {}
    for before, after in pairs_with_a_common_clue(*clues):
        alike, hints = _likeness(old[before], new[after]), old[before].hints
        if not hints:
            is_enough = alike >= HALF_ALIKE
        else:
            shared_hints = sum(weight for hint, weight in hints.items() if hint in new[after].hints)
            is_enough = alike > HALF_ALIKE and shared_hints >= ENOUGH_HINTS
        if is_enough:
            scores[before, after] = alike + 2 * CLEAR_LEAD * _shared_ending(before, after)
    return scores


def _shared_ending(one: str, other: str) -> int:
    """Returns how many parts at the ends of two paths are the same."""
    pairs = list(zip(reversed(one.split("/")), reversed(other.split("/")), strict=False))
    return next((place for place, (left, right) in enumerate(pairs) if left != right), len(pairs))


def _folder_move(old: str, new: str) -> tuple[str, str]:
    """Returns the beginnings in which two paths differ: `lib/` and `src/` for `lib/a/b.py` and `src/a/b.py`."""
    kept = max(_shared_ending(old, new), 1)
    start, destination = ("".join(f"{part}/" for part in path.split("/")[:-kept]) for path in (old, new))
    return start, destination
