"""Plans changes to the synapses, or the transitions, of one namespace."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from synaptide.usage.index import Partners
from synaptide.usage.synapses.strength import Plasticity, Strength
from synaptide_schema.mechanisms import Mechanism, Switches

MOST_PARTNERS = 256
MOST_PAIRS = 200_000
POOL = 10.0
RIVALRY = 0.1

_ROOM = 0.9
"""A limit that is passed is cut back to this share of it, so that the next event does not pass it again."""

Pair = tuple[str, str]


class PairDraft:
    """A working copy, made item by item as they are touched. What it is made from stays as it is."""

    def __init__(
        self, before: dict[str, Partners], rules: Plasticity, switches: Switches, *, directed: bool = False
    ) -> None:
        self.rules = rules
        self.changed: dict[Pair, Strength | None] = {}
        self._before = before
        self._partners: dict[str, Partners] = {}
        self._switches = switches
        self._directed = directed

    def partners(self, id: str) -> Partners:
        if id not in self._partners:
            self._partners[id] = dict(self._before.get(id, {}))
        return self._partners[id]

    def set(self, start: str, end: str, strength: Strength | None) -> None:
        for near, far in [(start, end)] if self._directed else [(start, end), (end, start)]:
            if strength:
                self.partners(near)[far] = strength
            else:
                self.partners(near).pop(far, None)
        self.changed[(start, end) if self._directed or start < end else (end, start)] = strength

    def reinforce(self, start: str, end: str, gain: float, at: float) -> None:
        self.set(start, end, self.rules.reinforced(self.partners(start).get(end), gain, at))

    def add(self, start: str, end: str, strength: Strength) -> None:
        known = self.partners(start).get(end)
        self.set(start, end, self.rules.summed(known, strength) if known else strength)
        self.settle((start, end), strength.at)

    def fire(self, ids: Sequence[str], strength: float, at: float) -> None:
        """Things used together wire together. Each has one step to share among the others, however many they are."""
        if len(ids) < 2:
            return
        if Mechanism.INDUCED_FORGETTING in self._switches:
            for id in ids:
                for rival in self.partners(id).keys() - ids:
                    self.set(id, rival, self.partners(id)[rival].scaled(1 - RIVALRY * strength / (len(ids) - 1)))
        for start, end in combinations(ids, 2):
            self.reinforce(start, end, strength / (len(ids) - 1), at)
        self.settle(ids, at)

    def rehearse(self, ids: Sequence[str], strength: float) -> None:
        """Strengthens what is there already, and makes nothing new."""
        for start, end in combinations(ids, 2):
            if before := self.partners(start).get(end):
                self.set(start, end, self.rules.rehearsed(before, strength / (len(ids) - 1)))

    def settle(self, ids: Iterable[str], now: float) -> None:
        """Keeps each item within its number of partners, and within its pool of weight."""
        for id in ids:
            partners = self.partners(id)
            if len(partners) > MOST_PARTNERS:
                self._keep_strongest([(id, other) for other in partners], MOST_PARTNERS, now)
            # Weights only fade, so the stored ones rule most items out cheaply.
            if Mechanism.RESOURCE_POOL in self._switches and sum(held.weight for held in partners.values()) > POOL:
                total = sum(self.rules.left(held, now)[0] for held in partners.values())
                if total > POOL:
                    for other, held in list(partners.items()):
                        self.set(id, other, held._replace(weight=held.weight * POOL * _ROOM / total))

    def prune(self, now: float) -> int:
        """Removes what has faded on every time scale, and gives how many that was."""
        faded = [pair for pair, held in self.pairs() if self.rules.has_faded(held, now)]
        for pair in faded:
            self.set(*pair, None)
        return len(faded)

    def bound(self, now: float) -> None:
        """Keeps the namespace within its number of pairs."""
        sizes = {id: len(partners) for id, partners in self._partners.items()}
        ends = sum(map(len, self._before.values())) + sum(sizes[id] - len(self._before.get(id, ())) for id in sizes)
        if ends > MOST_PAIRS * (1 if self._directed else 2):
            self._keep_strongest([pair for pair, _ in self.pairs()], MOST_PAIRS, now)

    def pairs(self) -> Iterator[tuple[Pair, Strength]]:
        for id, partners in (self._before | self._partners).items():
            yield from (((id, other), held) for other, held in partners.items() if self._directed or id <= other)

    def _keep_strongest(self, pairs: list[Pair], limit: int, now: float) -> None:
        def rank(pair: Pair) -> tuple[float, Pair]:
            return sum(self.rules.left(self.partners(pair[0])[pair[1]], now)), pair

        for pair in heapq.nsmallest(len(pairs) - int(limit * _ROOM), pairs, key=rank):
            self.set(*pair, None)
