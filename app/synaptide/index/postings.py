"""The inverted index. Stages need each term's matches apart, which a search library would hand over only summed."""

import copy
import math
from collections.abc import Collection, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from synaptide.core.view import Commit
from synaptide.index.arrays import Floats, Slots, with_room
from synaptide.index.counting import POSTING, Texts
from synaptide_schema.layered_dict import layer_over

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
        self._packed: dict[str, bytes] = {}
        """Most terms have one or two holders, and an array's header alone is larger than those."""
        self._total_length = 0.0
        self.lengths: Floats = np.zeros(0, np.float32)
        self.texts = 0

    def layered(self) -> "Postings":
        postings = copy.copy(self)
        postings._packed, postings.lengths = layer_over(self._packed), self.lengths.copy()
        return postings

    def prepare(self, leaving: Texts, arriving: Texts) -> Commit:
        stays = np.ones(len(self.lengths), np.bool_)
        stays[leaving.slots] = False
        changed = {term: (held := self._postings(term))[stays[held["slot"]]].tobytes() for term in leaving.terms()}
        for term, added in arriving.by_term():
            changed[term] = (changed if term in changed else self._packed).get(term, b"") + added
        lengths, lost_length = arriving.lengths(), float(leaving.lengths().sum())

        def commit() -> None:
            self._packed.update(changed)
            for term in leaving.terms():
                if not changed[term]:
                    del self._packed[term]
            self.lengths = with_room(self.lengths, max(arriving.slots, default=-1) + 1)
            self.lengths[arriving.slots] = lengths
            self._total_length += float(lengths.sum()) - lost_length
            self.texts += len(arriving.slots) - len(leaving.slots)

        return commit

    def _postings(self, term: str) -> NDArray[np.void]:
        return np.frombuffer(self._packed.get(term, b""), POSTING)

    def of_slots(self, slots: list[int]) -> tuple[list[str], NDArray[np.int32], NDArray[np.void]]:
        """Returns the terms that these slots hold, the place among them of each posting's term, and the postings.

        In place of its slot, each posting has that slot's place in `slots`.
        """
        numbers = np.full(len(self.lengths), -1, np.int32)
        numbers[slots] = np.arange(len(slots))
        postings = np.frombuffer(bytearray().join(self._packed.values()), POSTING)
        postings["slot"] = numbers[postings["slot"]]
        sizes = [len(packed) // POSTING.itemsize for packed in self._packed.values()]
        is_kept = postings["slot"] >= 0
        places = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[is_kept]
        is_held = np.bincount(places, minlength=len(sizes)) > 0
        terms = list(compress(self._packed, is_held.tolist()))
        return terms, (np.cumsum(is_held, dtype=np.int32) - 1)[places], postings[is_kept]

    def frequency(self, term: str) -> int:
        """How many texts hold the term."""
        return len(self._packed.get(term, b"")) // POSTING.itemsize

    def holders(self, terms: Collection[str]) -> Slots:
        """The slots that hold all of these terms."""
        rarest, *others = (self._postings(term)["slot"] for term in sorted(terms, key=self.frequency))
        for other in others:
            marked = np.zeros(len(self.lengths), np.bool_)
            marked[other] = True
            rarest = rarest[marked[rarest]]
        return rarest.astype(np.intp)

    def weight(self, term: str) -> float:
        return inverse_frequency(self.frequency(term), self.texts)

    def rarity(self, terms: Collection[str]) -> float:
        """How far these terms together go toward singling out one text, from 0 to 1."""
        return min(1.0, sum(map(self.weight, terms)) / inverse_frequency(1, max(self.texts, 1)))

    def counts(self, term: str) -> tuple[Slots, Floats]:
        """The slots that hold the term, and how often each does."""
        held = self._postings(term)
        return held["slot"].astype(np.intp), held["count"]

    def counts_of(self, terms: Sequence[str]) -> tuple[Slots, Slots, Floats]:
        """Returns every posting of these terms: its term's place among them, its slot and its count."""
        packed = [self._packed.get(term, b"") for term in terms]
        held = np.frombuffer(b"".join(packed), POSTING)
        places = np.repeat(np.arange(len(terms)), [len(each) // POSTING.itemsize for each in packed])
        return places, held["slot"].astype(np.intp), held["count"]

    @property
    def mean_length(self) -> float:
        return self._total_length / max(self.texts, 1) or 1

    def matches(self, term: str) -> tuple[Slots, Floats]:
        """The slots that hold the term, and how strongly each does."""
        if term not in self._packed:
            return np.zeros(0, np.intp), np.zeros(0, np.float32)
        held = self._postings(term)
        slots = held["slot"].astype(np.intp)
        return slots, saturated(held["count"], self.lengths[slots] * np.float32(self.texts / self._total_length))
