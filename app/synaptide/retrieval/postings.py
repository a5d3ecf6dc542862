"""The inverted index. Stages need each term's matches apart, which a search library would hand over only summed."""

import math
from collections.abc import Collection, Mapping

import numpy as np

from synaptide.retrieval.arrays import Floats, Slots, with_room

SATURATION = 1.2
"""BM25's k1."""
LENGTH_PENALTY = 0.3
"""BM25's b. It is low because a longer memory mostly says more, not the same thing in more words."""


def saturated(counts: Floats, relative_lengths: Floats, penalty: float = LENGTH_PENALTY) -> Floats:
    """BM25's weight of a term in a text: 1 for one occurrence in a text of average length."""
    return counts * (SATURATION + 1) / (counts + SATURATION * (1 - penalty + penalty * relative_lengths))


def inverse_frequency(holders: int, total: int) -> float:
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))


class Postings:
    def __init__(self) -> None:
        self._counts: dict[str, dict[int, float]] = {}
        self._arrays: dict[str, tuple[Slots, Floats]] = {}
        self._total_length = 0.0
        self.lengths: Floats = np.zeros(0, np.float32)
        self.texts = 0

    def add(self, slot: int, counts: Mapping[str, float]) -> None:
        for term, count in counts.items():
            holders = self._counts.get(term)
            if holders is None:
                self._counts[term] = {slot: count}
            else:
                holders[slot] = count
        self._drop_arrays(counts)
        self.lengths = with_room(self.lengths, slot + 1)
        self.lengths[slot] = length = sum(counts.values())
        self._total_length += length
        self.texts += 1

    def remove(self, slot: int, counts: Mapping[str, float]) -> None:
        for term in counts:
            holders = self._counts[term]
            del holders[slot]
            if not holders:
                del self._counts[term]
        self._drop_arrays(counts)
        self._total_length -= sum(counts.values())
        self.texts -= 1

    def _drop_arrays(self, terms: Collection[str]) -> None:
        if self._arrays:
            for term in terms:
                self._arrays.pop(term, None)

    def holders(self, term: str) -> Collection[int]:
        return self._counts.get(term, ())

    def weight(self, term: str) -> float:
        return inverse_frequency(len(self.holders(term)), self.texts)

    def rarity(self, terms: Collection[str]) -> float:
        """How far these terms together go toward singling out one text, from 0 to 1."""
        return min(1.0, sum(map(self.weight, terms)) / inverse_frequency(1, max(self.texts, 1)))

    def matches(self, term: str) -> tuple[Slots, Floats]:
        """The slots that hold the term, and how strongly each does."""
        holders = self._counts.get(term)
        if not holders:
            return np.zeros(0, np.intp), np.zeros(0, np.float32)
        if term not in self._arrays:
            self._arrays[term] = np.fromiter(holders, np.intp), np.fromiter(holders.values(), np.float32)
        slots, counts = self._arrays[term]
        return slots, saturated(counts, self.lengths[slots] * np.float32(self.texts / self._total_length))
