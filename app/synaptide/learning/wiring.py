"""Plans changes to the synapses, or the transitions, of one namespace."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from synaptide.learning.mechanisms import Mechanism, Switches
from synaptide.learning.memory import Fan
from synaptide.learning.strength import Plasticity, Strength

MOST_PARTNERS = 256
MOST_PAIRS = 200_000
POOL = 10.0
RIVALRY = 0.1

_ROOM = 0.9
"""A limit that is passed is cut back to this share of it, so that the next event does not pass it again."""

Pair = tuple[str, str]


class Wiring:
    """A working copy, made item by item as they are touched. What it is made from stays as it is."""

    def __init__(self, fans: dict[str, Fan], rules: Plasticity, switches: Switches, *, directed: bool = False) -> None:
        self.rules = rules
        self.changed: dict[Pair, Strength | None] = {}
        self._before = fans
        self._fans: dict[str, Fan] = {}
        self._switches = switches
        self._directed = directed

    def fan(self, id: str) -> Fan:
        if id not in self._fans:
            self._fans[id] = dict(self._before.get(id, {}))
        return self._fans[id]

    def set(self, start: str, end: str, strength: Strength | None) -> None:
        for near, far in [(start, end)] if self._directed else [(start, end), (end, start)]:
            if strength:
                self.fan(near)[far] = strength
            else:
                self.fan(near).pop(far, None)
        self.changed[(start, end) if self._directed or start < end else (end, start)] = strength

    def reinforce(self, start: str, end: str, gain: float, at: float) -> None:
        self.set(start, end, self.rules.reinforced(self.fan(start).get(end), gain, at))

    def add(self, start: str, end: str, strength: Strength) -> None:
        known = self.fan(start).get(end)
        self.set(start, end, self.rules.summed(known, strength) if known else strength)
        self.settle((start, end), strength.at)

    def fire(self, ids: Sequence[str], strength: float, at: float) -> None:
        """Things used together wire together. Each has one step to share among the others, however many they are."""
        if len(ids) < 2:
            return
        if Mechanism.INDUCED_FORGETTING in self._switches:
            for id in ids:
                for rival in self.fan(id).keys() - ids:
                    self.set(id, rival, self.fan(id)[rival].scaled(1 - RIVALRY * strength / (len(ids) - 1)))
        for start, end in combinations(ids, 2):
            self.reinforce(start, end, strength / (len(ids) - 1), at)
        self.settle(ids, at)

    def rehearse(self, ids: Sequence[str], strength: float) -> None:
        """Strengthens what is there already, and makes nothing new."""
        for start, end in combinations(ids, 2):
            if before := self.fan(start).get(end):
                self.set(start, end, self.rules.rehearsed(before, strength / (len(ids) - 1)))

    def settle(self, ids: Iterable[str], now: float) -> None:
        """Keeps each item within its number of partners, and within its pool of weight."""
        for id in ids:
            fan = self.fan(id)
            if len(fan) > MOST_PARTNERS:
                self._keep_strongest([(id, other) for other in fan], MOST_PARTNERS, now)
            # Weights only fade, so the stored ones rule most items out cheaply.
            if Mechanism.RESOURCE_POOL in self._switches and sum(held.weight for held in fan.values()) > POOL:
                total = sum(self.rules.left(held, now)[0] for held in fan.values())
                if total > POOL:
                    for other, held in list(fan.items()):
                        self.set(id, other, held._replace(weight=held.weight * POOL * _ROOM / total))

    def prune(self, now: float) -> int:
        """Removes what has faded on every time scale, and gives how many that was."""
        faded = [pair for pair, held in self.pairs() if self.rules.has_faded(held, now)]
        for pair in faded:
            self.set(*pair, None)
        return len(faded)

    def bound(self, now: float) -> None:
        """Keeps the namespace within its number of pairs."""
        sizes = {id: len(fan) for id, fan in self._fans.items()}
        ends = sum(map(len, self._before.values())) + sum(sizes[id] - len(self._before.get(id, ())) for id in sizes)
        if ends > MOST_PAIRS * (1 if self._directed else 2):
            self._keep_strongest([pair for pair, _ in self.pairs()], MOST_PAIRS, now)

    def pairs(self) -> Iterator[tuple[Pair, Strength]]:
        for id, fan in (self._before | self._fans).items():
            yield from (((id, other), held) for other, held in fan.items() if self._directed or id <= other)

    def _keep_strongest(self, pairs: list[Pair], limit: int, now: float) -> None:
        def rank(pair: Pair) -> tuple[float, Pair]:
            return sum(self.rules.left(self.fan(pair[0])[pair[1]], now)), pair

        for pair in heapq.nsmallest(len(pairs) - int(limit * _ROOM), pairs, key=rank):
            self.set(*pair, None)
