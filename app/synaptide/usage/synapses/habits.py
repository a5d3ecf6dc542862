"""Reads several namespaces as one, at one moment."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

from synaptide.usage.index import Learned, Partners, UsageIndex
from synaptide.usage.ledger import HOT_HALF_LIFE_SECONDS, Recency
from synaptide.usage.namespaces import Weights
from synaptide.usage.synapses.strength import Plasticity
from synaptide_schema.mechanisms import Mechanism, Switches

# What each time scale counts for, in the order of a Strength: weight, tag, trace.
_WEIGHT_COUNTS, _TAG_COUNTS, _TRACE_COUNTS = 0.25, 0.5, 1.0
_ALL_COUNT = _WEIGHT_COUNTS + _TAG_COUNTS + _TRACE_COUNTS
_DOUBT = 0.1
"""Added to each total, so that the last faint remains of a habit do not count as all of it."""

_WARM_BOOST, _FRESH_BOOST, _HOT_BOOST = 20, 3, 10
_LOYALTY_BOOST = 10
_LOYALTY_DOUBT = 0.3


class Habits:
    def __init__(self, usage: UsageIndex, weights: Weights, switches: Switches, now: float) -> None:
        self.now = now
        self.switches = switches
        self.namespaces: list[tuple[Learned, float, Plasticity]] = [
            (usage[name], weight, Plasticity(name, usage.progress.clock, switches))
            for name, weight in weights.items()
            if name in usage.namespaces
        ]

    def partners(self, id: str) -> dict[str, float]:
        """For each item used with this one, its share of that use. The shares add up to less than 1."""
        return self._shares((learned.synapses.get(id), weight, rules) for learned, weight, rules in self.namespaces)

    def successors(self, id: str) -> dict[str, float]:
        return self._shares((learned.transitions.get(id), weight, rules) for learned, weight, rules in self.namespaces)

    def _shares(self, by_namespace: Iterable[tuple[Partners | None, float, Plasticity]]) -> dict[str, float]:
        """Shares are taken on each time scale and then mixed, so that today's work is not lost beside years of use."""
        rows = []
        weights = tags = traces = _DOUBT
        for partners, scale, rules in by_namespace:
            for other, held in partners.items() if partners else ():
                weight, tag, trace = rules.left(held, self.now)
                weight, tag, trace = weight * scale, tag * scale, trace * scale
                rows.append((other, weight, tag, trace))
                weights, tags, traces = weights + weight, tags + tag, traces + trace
        if Mechanism.TRACES in self.switches:
            for_weight, for_trace = _WEIGHT_COUNTS / _ALL_COUNT / weights, _TRACE_COUNTS / _ALL_COUNT / traces
            for_tag = _TAG_COUNTS / _ALL_COUNT / tags
        else:
            for_weight, for_tag, for_trace = 1 / weights, 0.0, 0.0
        shares: dict[str, float] = defaultdict(float)
        for other, weight, tag, trace in rows:
            shares[other] += weight * for_weight + tag * for_tag + trace * for_trace
        return shares

    def loyalty(self, id: str, seeds: Collection[str]) -> float:
        """A factor from 1 up for an item that is used with these seeds and with little else, unlike a hub."""
        together = everything = 0.0
        for learned, weight, _ in self.namespaces:
            if partners := learned.synapses.get(id):
                together += weight * sum(partners[seed].trace for seed in seeds if seed in partners)
                everything += weight * learned.mass[id]
        return float((1 + _LOYALTY_BOOST * together / (everything + _LOYALTY_DOUBT)) ** 0.5)

    def priming(self, id: str) -> float:
        """A factor from 1 up for an item that was used lately."""
        warm = fresh = hot = 0.0
        for recency, weight, cooling in self._recencies:
            if id in recency.warm:
                warm += weight * recency.warm[id]
                fresh += weight * recency.fresh[id]
                hot += weight * recency.hot[id] * cooling
        if not warm:
            return 1.0
        return float((1 + _WARM_BOOST * warm) ** 0.25 * ((1 + _FRESH_BOOST * fresh) * (1 + _HOT_BOOST * hot)) ** 0.5)

    @cached_property
    def _recencies(self) -> list[tuple[Recency, float, float]]:
        recencies = [(learned.ledger.recency, weight) for learned, weight, _ in self.namespaces if learned.ledger.uses]
        return [
            (recency, weight, 0.5 ** (max(self.now - recency.at, 0) / HOT_HALF_LIFE_SECONDS))
            for recency, weight in recencies
        ]
