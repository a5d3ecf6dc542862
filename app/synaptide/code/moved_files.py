"""Tells which of the files that left a source are those that arrived, from what is in them."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from synaptide.code.outline import Outline
from synaptide.core.refs import path_mark
from synaptide_schema.rows import Erasure

Key = TypeVar("Key", bound=Hashable)

LEAST_LIKENESS = 0.5
_LEAST_EVIDENCE = 2.0
_CLEAR_LEAD = 0.15
_TOO_COMMON = 50
_COMPOUND = re.compile(r"[^\W_][_ ][^\W_]|[a-z][A-Z]")


class _File(NamedTuple):
    symbols: set[str]
    clues: dict[Hashable, float]
    """Its symbols, its name and its users, each with how much a match on it says."""


def is_telling(label: str) -> bool:
    """Two authors both write `run`; they seldom both write `charge_card`."""
    return _COMPOUND.search(label) is not None


def likeness(a: Collection[Key], b: Collection[Key]) -> float:
    return 2 * sum(member in b for member in a) / (len(a) + len(b)) if a or b else 1.0


def clear_winners(scores: Mapping[tuple[Key, Key], float]) -> dict[Key, Key]:
    """The (old, new) pairs in which each is the other's best by a clear lead."""
    by_old: dict[Key, list[float]] = {}
    by_new: dict[Key, list[float]] = {}
    for (old, new), score in sorted(scores.items(), key=lambda pair: -pair[1]):
        by_old.setdefault(old, []).append(score)
        by_new.setdefault(new, []).append(score)

    def leads(score: float, ranked: list[float]) -> bool:
        return score == ranked[0] and (len(ranked) == 1 or score - ranked[1] >= _CLEAR_LEAD)

    return {old: new for (old, new), score in scores.items() if leads(score, by_old[old]) and leads(score, by_new[new])}


def match_files(before: Outline, after: Outline, erasures: Collection[Erasure]) -> dict[str, str]:
    """New paths by old. A file of which everything is erased is known only by its path's hash."""
    arrived = after.files.keys() - before.files.keys()
    left = before.files.keys() - after.files.keys()
    if not arrived or not (left or erasures):
        return {}
    stayed = before.files.keys() & after.files.keys()
    common = Counter(node.label for path in stayed for node in before.files[path])
    common.update(_name(path) for path in stayed)
    old = {path: _describe(before, path, after, common) for path in left}
    new = {path: _describe(after, path, before, common) for path in arrived}
    _add_erased(old, erasures, {path_mark(path) for path in after.files})

    moves = clear_winners(_scores(old, new))
    folders = {folder_move(old_path, new_path) for old_path, new_path in moves.items()}
    unmatched = new.keys() - moves.values()
    for path in sorted(old.keys() - moves.keys()):  # What is too plain to match alone goes with its folder.
        places = {to + path.removeprefix(start) for start, to in folders if path.startswith(start)} & unmatched
        if len(places) == 1 and likeness(old[path].symbols, new[place := places.pop()].symbols) > LEAST_LIKENESS:
            moves[path] = place
            unmatched.remove(place)
    return moves | _only_of_their_names(before, after, old.keys() - moves.keys(), unmatched)


def _only_of_their_names(before: Outline, after: Outline, left: set[str], arrived: set[str]) -> dict[str, str]:
    """A file with no symbols, such as `conf.py`, is known by a name that no other file has."""

    def lone(outline: Outline, paths: set[str]) -> dict[str, str]:
        bearers = Counter(map(_name, outline.files))
        plain = (path for path in paths & outline.files.keys() if all(node.is_file for node in outline.files[path]))
        return {_name(path): path for path in plain if bearers[_name(path)] == 1}

    places = lone(after, arrived)
    return {path: places[name] for name, path in lone(before, left).items() if name in places}


def _describe(outline: Outline, path: str, other: Outline, common: Counter[str]) -> _File:
    file = _File(set(), {("name", _name(path)): 1 / (1 + common[_name(path)])})
    for node in outline.files[path]:
        if not node.is_file:
            file.symbols.add(signature := outline.signature(node))
            file.clues[signature] = (2 if is_telling(node.label) else 1) / (1 + common[node.label])
        for relation, comes_in, user in outline.neighbours.get(node.id, ()):
            if comes_in and user in other.nodes:
                file.clues[relation, user] = 1
    return file


def _add_erased(old: dict[str, _File], erasures: Iterable[Erasure], still_there: set[str]) -> None:
    paths = {path_mark(path): path for path in old}
    for erasure in erasures:
        if erasure.file and erasure.file not in still_there and erasure.file not in erasure.aliases:
            file = old.setdefault(paths.get(erasure.file, erasure.file), _File(set(), {}))
            file.symbols.add(erasure.signature)
            file.clues[erasure.signature] = _LEAST_EVIDENCE  # In doubt, what was erased stays out.


def _scores(old: dict[str, _File], new: dict[str, _File]) -> dict[tuple[str, str], float]:
    having: dict[Hashable, list[str]] = {}
    for path, file in new.items():
        for clue in file.clues:
            having.setdefault(clue, []).append(path)
    scores = {}
    for path, file in old.items():
        holders = (paths for clue in file.clues if len(paths := having.get(clue, ())) <= _TOO_COMMON)
        for candidate in {candidate for paths in holders for candidate in paths}:
            other = new[candidate]
            alike = likeness(file.symbols, other.symbols)
            evidence = sum(weight for clue, weight in file.clues.items() if clue in other.clues)
            if alike > LEAST_LIKENESS and evidence >= _LEAST_EVIDENCE:
                scores[path, candidate] = alike + 2 * _CLEAR_LEAD * shared_ending(path, candidate)
    return scores


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def shared_ending(a: str, b: str) -> int:
    """How many parts at the ends of two paths are the same."""
    pairs = list(zip(reversed(a.split("/")), reversed(b.split("/")), strict=False))
    return next((place for place, (x, y) in enumerate(pairs) if x != y), len(pairs))


def folder_move(old: str, new: str) -> tuple[str, str]:
    """The beginnings that differ: ("lib/", "src/") for lib/a/b.py and src/a/b.py."""
    kept = max(shared_ending(old, new), 1)
    start, to = ("".join(f"{part}/" for part in path.split("/")[:-kept]) for path in (old, new))
    return start, to
