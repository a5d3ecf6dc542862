"""Lets activation flow out from seeds, weakening as it goes."""

import heapq
import math
from collections.abc import Callable, Collection, Iterable

from synaptide.core.view import Commit, View
from synaptide_schema import limits
from synaptide_schema.record import Changeset
from synaptide_schema.rows import Edge, Link

HOP = 0.6
HUB_DEGREE = 50
_KEPT_ITEMS = 50_000

Outlets = Callable[[str], Iterable[tuple[str, float]]]
"""For an item, its neighbours, each with the share of activation that passes to it."""
Path = tuple[str, ...]


def spread(seeds: Collection[str], outlets: Outlets, depth: int, beam: int) -> tuple[dict[str, float], dict[str, Path]]:
    """What reaches each item by all ways, and the way that brought the most. Each hop goes on from the best `beam`."""
    reached: dict[str, float] = {}
    strongest: dict[str, float] = {}
    ways: dict[str, Path] = {}
    frontier = [(1.0, seed, (seed,)) for seed in seeds]
    done = set(seeds)
    for hops_left in reversed(range(depth)):
        for activation, id, path in frontier:
            for other, share in outlets(id):
                if other not in seeds and (flow := activation * share) > 0:
                    reached[other] = reached.get(other, 0.0) + flow
                    if flow > strongest.get(other, 0.0):
                        strongest[other], ways[other] = flow, path
        if hops_left:
            best = heapq.nsmallest(beam, ((-reached[id], id) for id in reached if id not in done))
            frontier = [(min(-negated, 1.0) * HOP, id, (*ways[id], id)) for negated, id in best]  # type: ignore[misc]
            done.update(id for _, id in best)
    return reached, ways


def hub_damping(degree: int) -> float:
    return math.sqrt(HUB_DEGREE / degree) if degree > HUB_DEGREE else 1.0


class Neighbours:
    """Each item's neighbours by edges and links, strongest first. Worked out when first asked for, and kept."""

    def __init__(self, below: "Neighbours | None" = None) -> None:
        self._known: dict[str, list[tuple[str, float]]] = {}
        self._below = below
        self._differing: set[str] = set()
        """In a layer, the items whose neighbours are not those that they have below it."""

    def layered(self, changes: Changeset) -> "Neighbours":
        return Neighbours(self) if changes.has(Edge, Link) else self

    def prepare(self, view: View, changes: Changeset) -> Commit:
        records = changes.old, changes.new
        touched = {id for record in records for row in (*record.edges, *record.links) for id in (row[0], row[-1])}

        def commit() -> None:
            if self._below:
                self._differing = touched
            for id in touched & self._known.keys():
                del self._known[id]

        return commit

    def of(self, view: View, id: str) -> list[tuple[str, float]]:
        if self._below and id not in self._differing:
            return self._below.of(view, id)
        known = self._known.get(id)
        if known is None:
            if len(self._known) >= _KEPT_ITEMS:
                self._known.clear()
            known = self._known[id] = _strongest_first(view, id)
        return known


def _strongest_first(view: View, id: str) -> list[tuple[str, float]]:
    strengths: dict[str, float] = {}
    for start, _, end, _, weight, trust, _ in view.at(Edge, id):
        other = end if start == id else start
        if weight * trust > strengths.get(other, 0.0):
            strengths[other] = weight * trust
    strengths.pop(id, None)
    # Some graphs weigh edges by counts. Then it is how they compare that matters.
    heaviest = max(1.0, max(strengths.values(), default=0.0))
    if heaviest > 1:
        strengths = {other: strength / heaviest for other, strength in strengths.items()}
    strengths.update((end if start == id else start, 1.0) for start, end in view.at(Link, id))
    return sorted(sorted(strengths.items()), key=_strength, reverse=True)[: limits.HITS]


def _strength(neighbour: tuple[str, float]) -> float:
    return neighbour[1]
