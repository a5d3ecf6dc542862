"""How well the words of a query match each symbol and each file. All of its terms are looked up in one go."""

from collections.abc import Mapping

import numpy as np

from synaptide.index.arrays import Floats, Mask, Slots
from synaptide.index.lexicon import SOURCE_TEXT_WEIGHT
from synaptide.index.postings import Postings, inverse_frequency, saturated

LENGTH_PENALTY = 0.75
_RARITY = 0.75


def _rarities(holders: Slots, total: int) -> Floats:
    return np.array([inverse_frequency(count, total) for count in holders.tolist()], np.float32)


class Words:
    def __init__(
        self, postings: Postings, terms: list[str], is_ranked: Mask, files: Slots, file_lengths: Floats
    ) -> None:
        """`files` has each slot's file, and `file_lengths` the number of terms in each file."""
        self._terms, self._size = terms, len(is_ranked)
        places, slots, counts = postings.counts_of(terms)
        kept = np.flatnonzero(is_ranked[slots])
        self._places, self._slots = places, slots = places[kept], slots[kept]
        counts = counts[kept] / np.float32(SOURCE_TEXT_WEIGHT)
        self._rarities = _rarities(np.bincount(places, minlength=len(terms)), int(is_ranked.sum()))
        lengths = postings.lengths[slots] / np.float32(postings.mean_length)
        self._strengths = saturated(counts, lengths, LENGTH_PENALTY)

        shape, file_count = (len(terms), len(file_lengths)), np.count_nonzero(file_lengths)
        in_files = np.bincount(places * shape[1] + files[slots], counts, shape[0] * shape[1])
        self._in_files = in_files.astype(np.float32).reshape(shape)
        self._file_rarities = _rarities(np.count_nonzero(self._in_files, axis=1), int(file_count))
        relative = file_lengths * np.float32(file_count / max(float(file_lengths.sum()), 1))
        self._file_strengths = saturated(self._in_files, relative, LENGTH_PENALTY)

    def _weights(self, said: Mapping[str, float]) -> Floats:
        return np.array([said.get(term, 0) for term in self._terms], np.float32)

    def _summed(self, values: Floats) -> Floats:
        return np.bincount(self._slots, values, self._size).astype(np.float32)

    def bm25_of_symbols(self, said: Mapping[str, float]) -> Floats:
        return self._summed(self._strengths * (self._weights(said) * self._rarities)[self._places])

    def bm25_of_files(self, said: Mapping[str, float]) -> Floats:
        scores: Floats = np.einsum("i,ij->j", self._weights(said) * self._file_rarities, self._file_strengths)
        return scores

    def coverage(self, said: Mapping[str, float]) -> Floats:
        """Returns the share of these terms that each symbol holds. A rare term counts for more."""
        weights = self._weights(said) * self._rarities
        return self._summed(weights[self._places]) / max(weights.sum(), np.float32(1e-6))

    def rare_use(self, said: Mapping[str, float], is_product: Mask) -> Floats:
        """Returns for each file how much it uses those of these terms that few other files of the product use."""
        rows = np.flatnonzero(weights := self._weights(said))
        counts = self._in_files[rows]
        users = np.count_nonzero(counts[:, is_product], axis=1)
        shares = weights[rows] * (users > 0) / np.maximum(users, 1) ** _RARITY
        use: Floats = np.log1p(np.einsum("i,ij->j", shares, counts / (counts + 1))).astype(np.float32)
        return use
