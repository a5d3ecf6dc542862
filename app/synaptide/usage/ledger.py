"""The latest uses of one namespace, in order. Recent use, cues, replay and the reranker all read it."""

import base64
import math
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synaptide_schema.entries import Use

CUED_USES = 5_000
PLAIN_USES = 1_000
RECENT_USES = 300

_WARM_HALF_LIFE_USES = 50
_FRESH_HALF_LIFE_USES = 3
HOT_HALF_LIFE_SECONDS = 3600
_INT8 = 127

Vector = NDArray[np.float32]


class Recency(NamedTuple):
    """How much each item was used lately, on three scales."""

    warm: dict[str, float]
    """Over the last fifty uses or so."""
    fresh: dict[str, float]
    """Over the last few."""
    hot: dict[str, float]
    """In the hour or so before `at`."""
    at: float


class Ledger:
    """Never changed once made, so that what is derived from it can be kept."""

    def __init__(self, uses: list[Use]) -> None:
        self.uses = uses
        self._lacking: dict[str, list[Use]] = {}

    def before(self, use: Use) -> "Ledger":
        return Ledger([earlier for earlier in self.uses if earlier[:2] < use[:2]])

    def overflow(self) -> list[Use]:
        """The oldest uses, which no longer fit."""
        plain = [use for use in self.uses if not use.terms]
        return plain[:-PLAIN_USES] + self.cued[:-CUED_USES]

    @cached_property
    def recency(self) -> Recency:
        recency = Recency(defaultdict(float), defaultdict(float), defaultdict(float), self.uses[-1].at)
        for age, use in enumerate(reversed(self.uses[-RECENT_USES:])):
            if (share := use.share) <= 0:
                continue
            warm, fresh = share * 0.5 ** (age / _WARM_HALF_LIFE_USES), share * 0.5 ** (age / _FRESH_HALF_LIFE_USES)
            hot = share * 0.5 ** ((recency.at - use.at) / HOT_HALF_LIFE_SECONDS)
            for id in use.ends:
                recency.warm[id] += warm
                recency.fresh[id] += fresh
                recency.hot[id] += hot
        return recency

    @cached_property
    def cued(self) -> list[Use]:
        return [use for use in self.uses if use.terms]

    def lacking(self, model: str) -> list[Use]:
        """The cued uses that have no vector from this model."""
        if model not in self._lacking:
            self._lacking[model] = [use for use in self.cued if use.model != model]
        return self._lacking[model]

    def overlap(self, terms: set[str]) -> Vector:
        """For each cued use, the share of these terms that its cue had, the rarer ones counting for more."""
        overlap, total = np.zeros(len(self.cued)), 0.0
        for term in sorted(terms):
            places = self._holders.get(term, [])
            overlap[places] += (rarity := math.log(1 + (len(self.cued) + 1) / (len(places) + 0.5)))
            total += rarity
        return (overlap / (total or 1)).astype(np.float32)

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders = defaultdict(list)
        for place, use in enumerate(self.cued):
            for term in use.terms:
                holders[term].append(place)
        return holders

    def cosines(self, model: str, vector: Vector) -> tuple[NDArray[np.intp], Vector]:
        """The places of the cued uses that have a vector from this model, and its cosine with each."""
        if model not in self._vectors:
            return np.zeros(0, np.intp), np.zeros(0, np.float32)
        places, matrix = self._vectors[model]
        return places, np.einsum("ij,j->i", matrix, vector)  # `@` would wake threads, which costs more.

    @cached_property
    def _vectors(self) -> dict[str, tuple[NDArray[np.intp], Vector]]:
        places = defaultdict(list)
        for place, use in enumerate(self.cued):
            if use.vector:
                places[use.model].append(place)
        return {
            model: (np.array(found), unit_vectors([self.cued[place] for place in found]))
            for model, found in places.items()
        }


def with_vector(use: Use, model: str, vector: Vector) -> Use:
    scale = _INT8 / max(float(np.abs(vector).max()), 1e-9)
    packed = np.round(vector * scale).astype(np.int8).tobytes()
    return use._replace(model=model, vector=base64.b64encode(packed).decode())


def unit_vectors(uses: list[Use]) -> Vector:
    matrix = (
        np.frombuffer(b"".join(base64.b64decode(use.vector) for use in uses), np.int8)
        .reshape(len(uses), -1)
        .astype(np.float32)
    )
    matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1)
    return matrix
