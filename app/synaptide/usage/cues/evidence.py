"""What earlier uses say about a query: which items followed words like these, and which were used lately."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from synaptide.index.arrays import highest
from synaptide.usage.ledger import Ledger, Vector

NEAREST = 30
_UNRELATED = 0.15
_AGE_SCALE_USES = 5
_OLDEST_COUNTS = 0.2
_CUE_DOUBT = 0.4
_RECENCY_DOUBT = 0.5
_FADED = 0.001
_AGAINST_COUNTS = 0.5
"""A hit that one rating drove out of every brief could never be rated again."""

Ledgers = Iterable[tuple[Ledger, float]]


class Cue(NamedTuple):
    terms: set[str]
    model: str = ""
    vector: Vector | None = None
    baseline: float = 0.0
    """The cosine that this model gives to unrelated texts."""


def cue_evidence(ledgers: Ledgers, cue: Cue) -> dict[str, float]:
    """From -1 to 1 for each item: how much of the use that followed like words went to it, or against it."""
    votes: dict[str, float] = defaultdict(float)
    for ledger, weight in ledgers:
        if not ledger.cued:
            continue
        likeness = ledger.overlap(cue.terms)
        if cue.vector is not None:
            places, cosines = ledger.cosines(cue.model, cue.vector)
            unrelated = cue.baseline + _UNRELATED * (1 - cue.baseline)
            closeness = np.clip((cosines - unrelated) / (1 - unrelated), 0, 1)
            likeness[places] = (likeness[places] + closeness) / 2
        ages = np.arange(len(likeness), 0, -1)
        pulls = likeness**2 * np.maximum((1 + ages / _AGE_SCALE_USES) ** -0.5, _OLDEST_COUNTS)
        for place in highest(pulls.astype(np.float32), NEAREST)[: int(np.count_nonzero(pulls))]:
            use = ledger.cued[place]
            for id in use.ends:
                votes[id] += weight * float(pulls[place]) * use.share
    shares = _root_shares(votes, _CUE_DOUBT)
    return {id: share if share > 0 else share * _AGAINST_COUNTS for id, share in shares.items()}


def recent_evidence(ledgers: Ledgers) -> dict[str, float]:
    """From 0 to 1 for each item: how much of the last few uses went to it."""
    votes: dict[str, float] = defaultdict(float)
    for ledger, weight in ledgers:
        for id, fresh in ledger.recency.fresh.items() if ledger.uses else ():
            if fresh > _FADED:
                votes[id] += weight * fresh
    return _root_shares(votes, _RECENCY_DOUBT)


def _root_shares(votes: dict[str, float], doubt: float) -> dict[str, float]:
    total = sum(map(abs, votes.values())) + doubt
    return {id: math.copysign(math.sqrt(abs(vote) / total), vote) for id, vote in votes.items()}
