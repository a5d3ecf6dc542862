"""Counts the terms of many texts at once. Each distinct word is analysed once, and the rest is done on arrays."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from synaptide.index.terms import terms

POSTING = np.dtype([("slot", np.int32), ("count", np.float32)])
Field = tuple[str, float]
"""A part of a text, and what each of its words counts for. That is a multiple of a quarter, and below 4."""

_IN_A_WORD = bytes(byte if byte > 127 or chr(byte).isalnum() or chr(byte) in "_+#" else ord(" ") for byte in range(256))
"""This table blanks the bytes that no word can hold. `terms` splits further what is left between them."""
_WORDS_AT_ONCE = 200_000
_QUARTERS = 4
_SLOT_BITS, _WEIGHT_BITS = 31, 4


class Texts:
    """Holds the term counts of many texts."""

    def __init__(self) -> None:
        self.slots: list[int] = []
        self._term_numbers: dict[str, int] = defaultdict(count().__next__)
        self._word_numbers: dict[bytes, int] = defaultdict(count().__next__)
        self._terms_of_words, self._word_bounds = array("i"), array("q", [0])
        """The terms of the word `n` lie between the bounds `n` and `n + 1`."""
        self._words = array("i")
        self._fields: list[tuple[int, float, int]] = []
        """The slot, the weight and the number of words of each field that has not been counted yet."""
        self._numbers, self._postings = [np.zeros(0, np.int32)], [np.zeros(0, POSTING)]
        """The postings so far, in batches, each with the number of its term."""

    def add(self, slot: int, fields: Iterable[Field]) -> None:
        self.slots.append(slot)
        for text, weight in fields:
            if text:
                words = text.encode(errors="replace").translate(_IN_A_WORD).split()
                self._words.extend(map(self._word_numbers.__getitem__, words))
                self._fields.append((slot, weight, len(words)))
        if len(self._words) > _WORDS_AT_ONCE:
            self._count()

    def add_counted(
        self, slots: list[int], every_term: Sequence[str], places: NDArray[np.int32], postings: NDArray[np.void]
    ) -> None:
        """Adds texts that were counted earlier. `places` has the place in `every_term` of each posting's term."""
        self.slots += slots
        self._numbers.append(np.array(list(map(self._term_numbers.__getitem__, every_term)), np.int32)[places])
        self._postings.append(postings)

    def _count(self) -> None:
        """Turns the words that wait into postings."""
        if not self._words:
            return
        for word in islice(self._word_numbers, len(self._word_bounds) - 1, None):
            self._terms_of_words.extend(map(self._term_numbers.__getitem__, terms(word.decode())))
            self._word_bounds.append(len(self._terms_of_words))
        words, bounds = np.array(self._words), np.array(self._word_bounds)
        slots, weights, sizes = (np.array(column) for column in zip(*self._fields, strict=True))
        self._words, self._fields = array("i"), []

        # Each use of a term becomes one number, made of the term, the slot and the weight. Sorting groups them.
        term_counts = bounds[words + 1] - bounds[words]
        ends = np.cumsum(term_counts)
        places = np.arange(ends[-1]) + np.repeat(bounds[words + 1] - ends, term_counts)
        of_fields = slots.astype(np.int64) << _WEIGHT_BITS | (weights * _QUARTERS).astype(np.int64)
        uses = np.array(self._terms_of_words, np.int64)[places] << (_SLOT_BITS + _WEIGHT_BITS)
        uses |= np.repeat(np.repeat(of_fields, sizes), term_counts)
        uses.sort()

        pairs, quarters = np.divmod(uses, 1 << _WEIGHT_BITS)
        starts = np.flatnonzero(np.diff(pairs, prepend=-1))
        postings = np.empty(len(starts), POSTING)
        numbers, postings["slot"] = np.divmod(pairs[starts], 1 << _SLOT_BITS)
        postings["count"] = np.add.reduceat(quarters, starts) / _QUARTERS
        self._numbers.append(numbers.astype(np.int32))
        self._postings.append(postings)

    def terms(self) -> Iterable[str]:
        self._count()
        return self._term_numbers

    def lengths(self) -> NDArray[np.float64]:
        """Returns the sum of each text's counts, in the order of `slots`."""
        self._count()
        sums = np.zeros(max(self.slots, default=-1) + 1)
        for postings in self._postings:
            sums += np.bincount(postings["slot"], postings["count"], len(sums))
        return sums[self.slots]

    def by_term(self) -> Iterator[tuple[str, bytes]]:
        """Yields each term that a text holds, with the bytes of its postings."""
        self._count()
        numbers = np.concatenate(self._numbers)
        packed = np.concatenate(self._postings)[np.argsort(numbers, kind="stable")].tobytes()
        ends = np.cumsum(np.bincount(numbers, minlength=len(self._term_numbers))) * POSTING.itemsize
        spans = zip(self._term_numbers, pairwise([0, *ends.tolist()]), strict=True)
        return ((term, packed[start:end]) for term, (start, end) in spans if start < end)
