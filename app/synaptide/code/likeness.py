"""Measures how alike two things are, and picks the pairs that are alike beyond doubt."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from typing import TypeVar

T = TypeVar("T", bound=Hashable)

HALF_ALIKE = 0.5
CLEAR_LEAD = 0.15
_TOO_COMMON = 50
_COMPOUND = re.compile(r"[^\W_][_ ][^\W_]|[a-z][A-Z]")


def is_distinctive(name: str) -> bool:
    """Tells whether a name has several words. Two authors both write `run`, but seldom both `charge_card`."""
    return _COMPOUND.search(name) is not None


def likeness(one: Collection[T], other: Collection[T]) -> float:
    """Returns the share of their members that two sets have in common, from 0 to 1. Two empty sets give 1."""
    if not one and not other:
        return 1.0
    return 2 * sum(member in other for member in one) / (len(one) + len(other))


def pairs_with_a_common_clue(
    old: Mapping[T, Iterable[Hashable]], new: Mapping[T, Iterable[Hashable]]
) -> set[tuple[T, T]]:
    """Returns the pairs that are worth comparing. A clue that very many of the new things have does not count."""
    holders: dict[Hashable, list[T]] = {}
    for thing, clues in new.items():
        for clue in clues:
            holders.setdefault(clue, []).append(thing)
    rare = {clue: things for clue, things in holders.items() if len(things) <= _TOO_COMMON}
    return {(thing, other) for thing, clues in old.items() for clue in clues for other in rare.get(clue, ())}


def clear_winners(scores: Mapping[tuple[T, T], float]) -> dict[T, T]:
    """Returns the (old, new) pairs in which each has a clearly higher score with the other than with anything else."""
    by_old: dict[T, list[float]] = {}
    by_new: dict[T, list[float]] = {}
    for (old, new), score in sorted(scores.items(), key=lambda pair: -pair[1]):
        by_old.setdefault(old, []).append(score)
        by_new.setdefault(new, []).append(score)

    def leads(score: float, ranked: list[float]) -> bool:
        return score == ranked[0] and (len(ranked) == 1 or score - ranked[1] >= CLEAR_LEAD)

    return {old: new for (old, new), score in scores.items() if leads(score, by_old[old]) and leads(score, by_new[new])}


def grouped(
    old: Iterable[T], new: Iterable[T], old_key: Callable[[T], Hashable], new_key: Callable[[T], Hashable]
) -> list[tuple[list[T], list[T]]]:
    """Returns the old and the new things of each key that both sides have. The key None matches nothing."""
    groups: dict[Hashable, tuple[list[T], list[T]]] = {}
    for thing in old:
        key = old_key(thing)
        if key is not None:
            groups.setdefault(key, ([], []))[0].append(thing)
    if not groups:
        return []
    for thing in new:
        group = groups.get(new_key(thing))
        if group:
            group[1].append(thing)
    return [group for group in groups.values() if group[1]]
