"""Unit vectors in memory, any number to an owner, and their cosines with a query."""

import threading

import numpy as np
from numpy.typing import NDArray

from synaptide.index.arrays import Floats, Mask, highest, with_room

EXACT_ROWS = 4096
"""Up to here every cosine is exact. Beyond, all are estimated from signs, and the most promising made exact."""
SHORTLIST = 768
BITS = 64
NO_OWNER = -1
UNKNOWN = np.float32(-2)
"""In place of a cosine, for an owner without vectors."""


class VectorTable:
    """Safe to use from several threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._rows: dict[int, list[int]] = {}
        self._free: list[int] = []
        self._used = 0
        self._owners = np.zeros(0, np.intp)
        self._vectors: Floats = np.zeros((0, 0), np.float32)
        self._signs: list[NDArray[np.uint64]] = []

    def __len__(self) -> int:
        return len(self._rows)

    def put(self, owner: int, vectors: Floats) -> None:
        with self._lock:
            self._release(owner)
            if not self._used:
                self._vectors = np.zeros((0, vectors.shape[1]), np.float32)
            rows = self._rows[owner] = [self._take_row() for _ in vectors]
            self._owners = with_room(self._owners, self._used)
            self._vectors = with_room(self._vectors, self._used)
            for row, vector in zip(rows, vectors, strict=True):
                self._owners[row], self._vectors[row] = owner, vector
            self._record_signs(rows)

    def drop(self, owner: int) -> None:
        with self._lock:
            self._release(owner)

    def get(self, owner: int) -> Floats | None:
        """The owner's first vector."""
        with self._lock:
            return self._vectors[self._rows[owner][0]].copy() if owner in self._rows else None

    def cosines(self, query: Floats, wanted: Mask, promise: Floats | None = None) -> Floats:
        """Each wanted owner's best cosine. `promise` is what else speaks for an owner, on the scale of a cosine."""
        best = np.full(len(wanted), UNKNOWN)
        with self._lock:
            owners = self._owners[: self._used]
            rows = np.flatnonzero((owners != NO_OWNER) & (owners < len(wanted)))
            rows = rows[wanted[owners[rows]]]
            if not len(rows):
                return best
            owners = owners[rows]
            if self._used <= EXACT_ROWS:
                cosines = np.einsum("ij,j->i", self._vectors[: self._used], query)[rows]
            else:
                cosines = self._estimates(query)[rows]
                short = highest(cosines if promise is None else cosines + promise[owners], SHORTLIST)
                exact = np.einsum("ij,j->i", self._vectors[rows[short]], query)
                # An estimate may be lucky, and must not outrank what was measured.
                np.minimum(cosines, np.median(exact), out=cosines)
                cosines[short] = exact
        np.maximum.at(best, owners, cosines)
        return best

    def _estimates(self, query: Floats) -> Floats:
        """The share of coordinates whose signs differ is close to the angle, as a share of a half turn."""
        differing = np.zeros(self._used, np.uint16)
        for column, word in zip(self._signs, _packed_signs(query[None])[0], strict=True):
            differing += np.bitwise_count(column[: self._used] ^ word)
        estimates: Floats = np.cos(differing.astype(np.float32) * np.float32(np.pi / len(query)))
        return estimates

    def _record_signs(self, rows: list[int]) -> None:
        words = _packed_signs(self._vectors[rows]).T
        self._signs = [with_room(column, self._used) for column in self._signs or [word[:0] for word in words]]
        for column, word in zip(self._signs, words, strict=True):
            column[rows] = word

    def _take_row(self) -> int:
        if self._free:
            return self._free.pop()
        self._used += 1
        return self._used - 1

    def _release(self, owner: int) -> None:
        for row in self._rows.pop(owner, ()):
            self._owners[row] = NO_OWNER
            self._free.append(row)


class LayeredVectors:
    """Shows an overlay's own vectors in place of the shared ones."""

    def __init__(self, shared: VectorTable, own: VectorTable) -> None:
        self._shared, self._own = shared, own

    def get(self, owner: int) -> Floats | None:
        own = self._own.get(owner)
        return self._shared.get(owner) if own is None else own

    def cosines(self, query: Floats, wanted: Mask, promise: Floats | None = None) -> Floats:
        shared, own = self._shared.cosines(query, wanted, promise), self._own.cosines(query, wanted, promise)
        return np.where(own == UNKNOWN, shared, own)


def _packed_signs(vectors: Floats) -> NDArray[np.uint64]:
    signs = np.zeros((len(vectors), -(-vectors.shape[1] // BITS) * BITS), np.bool_)
    signs[:, : vectors.shape[1]] = vectors > 0
    return np.packbits(signs, axis=1).view(np.uint64)
