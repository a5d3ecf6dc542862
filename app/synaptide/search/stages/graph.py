"""The best hits lend to their neighbours in the graph."""

import math
from collections.abc import Callable, Iterator

from synaptide.search.ranking import Ranking
from synaptide_schema.rows import DOCUMENTS, Edge, Link
from synaptide_schema.symbols import is_extracted

SEEDS = 10
EDGE_SPREAD = 4.0
"""A seed this many points behind the best lends 1/e as much along its edges."""

# The share of the way up to the seed's score that a neighbour is drawn.
FACT_PULL = 0.95
"""A fact about the seed: it is what someone wanted known on meeting the seed, whatever its words."""
SUBJECT_PULL = 0.6
FILE_FACT_PULL = 0.7
OWNER_PULL = 0.9
EDGE_PULL = 0.25

UNDAMPED_LINKS = 3
UNDAMPED_EDGES = 10
HUB = 200
"""A node with more edges than this says nothing about any one neighbour."""


Neighbours = Callable[[Ranking, int], Iterator[tuple[str, float]]]
"""A seed's neighbours, each with its pull."""


def links(ranking: Ranking) -> None:
    """From a hit to the facts about it or about its file, and from a fact to its subjects."""
    if ranking.view.record.links:
        _spread(ranking, "links", _linked, math.inf)


def edges(ranking: Ranking) -> None:
    """From a docstring to its owner, and a little along every other edge, by its weight and trust."""
    if ranking.view.record.edges:
        _spread(ranking, "edges", _adjacent, EDGE_SPREAD)


def _spread(ranking: Ranking, stage: str, neighbours: Neighbours, spread: float) -> None:
    seeds = ranking.best(SEEDS).tolist()
    points: dict[int, float] = {}
    lenders: dict[int, int] = {}
    for seed in seeds:
        score = float(ranking.scores[seed])
        trust = math.exp((score - float(ranking.scores[seeds[0]])) / spread)
        for id, pull in neighbours(ranking, seed):
            slot = ranking.view.slots[id]
            gain = trust * pull * (score - float(ranking.scores[slot]))
            if gain > points.get(slot, 0):
                points[slot], lenders[slot] = gain, seed
    ranking.award_some(stage, points, finds=True, lenders=lenders)


def _linked(ranking: Ranking, seed: int) -> Iterator[tuple[str, float]]:
    view, item = ranking.view, ranking.index.item(seed)
    around = view.at(Link, item.id)
    facts = [link.start for link in around if link.end == item.id]
    subjects = [link.end for link in around if link.start == item.id]
    about_file = [
        link.start for own in ranking.index.files.own_nodes(view, seed) for link in view.at(Link, own) if own != item.id
    ]
    for ids, pull in ((facts, FACT_PULL), (subjects, SUBJECT_PULL), (about_file, FILE_FACT_PULL)):
        # Of many, those that fit the query best are drawn in full, and among equals the newest.
        slots = [slot for id in ids if ranking.allowed[slot := view.slots[id]]]
        slots.sort(key=lambda slot: (-ranking.scores[slot], -ranking.index.catalogue.at[slot], slot))
        for place, slot in enumerate(slots[:HUB], 1):
            yield ranking.index.item(slot).id, pull * _damping(place, UNDAMPED_LINKS)


def _adjacent(ranking: Ranking, seed: int) -> Iterator[tuple[str, float]]:
    id = ranking.index.item(seed).id
    around = ranking.view.at(Edge, id)
    if len(around) > HUB:
        return
    damping = _damping(len(around), UNDAMPED_EDGES)
    for edge in around:
        if edge.relation == DOCUMENTS and edge.start == id:
            yield edge.end, OWNER_PULL
        elif not (ranking.is_fitted[seed] and is_extracted(edge)):  # There the calls have been weighed already.
            yield edge.end if edge.start == id else edge.start, EDGE_PULL * damping * min(edge.weight, 1) * edge.trust


def _damping(count: int, undamped: int) -> float:
    return math.sqrt(undamped / max(count, undamped))
