"""Corrupts copies of the outcomes and the region vectors, and measures how far the choices move."""

from collections.abc import Sequence

import numpy as np

from synaptide.preferences.chances import Beliefs, Moment, draw
from synaptide.preferences.regions import Vector, cosine_matrix, nearest
from synaptide.usage.beliefs.belief import Belief
from synaptide_schema.api.preferences import FaultReport

TRIALS = 200
REGION_TRIALS = 20
_DIGITS = 4


def inject_faults(
    beliefs: Beliefs, moment: Moment, vectors: Sequence[Vector], probability: float, seed: int
) -> FaultReport:
    random = np.random.default_rng(seed)
    sound = moment.chances(beliefs)
    changed, distance = 0, dict.fromkeys(sound, 0.0)
    for trial in range(TRIALS):
        faulty = moment.chances(
            {
                dimension: {option: _flipped(belief, probability, random) for option, belief in options.items()}
                for dimension, options in beliefs.items()
            }
        )
        changed += draw(faulty, seed + trial) != draw(sound, seed + trial)
        for dimension, options in sound.items():
            distance[dimension] += sum(abs(chance - faulty[dimension][name]) for name, chance in options.items()) / 2
    return FaultReport(
        probability=probability,
        trials=TRIALS,
        changed=changed / TRIALS,
        distance={dimension: round(total / TRIALS, _DIGITS) for dimension, total in distance.items()},
        nearest_changed=_nearest_changed(vectors, probability, random),
    )


def _flipped(belief: Belief, probability: float, random: np.random.Generator) -> Belief:
    """As if each whole outcome beyond the prior had been misheard with this probability."""
    lost, gained = (int(random.binomial(int(max(count - 1, 0)), probability)) for count in (belief.alpha, belief.beta))
    return Belief(belief.alpha - lost + gained, belief.beta + lost - gained)


def _nearest_changed(vectors: Sequence[Vector], probability: float, random: np.random.Generator) -> float | None:
    sound = nearest(cosine_matrix(vectors))
    if not (comparable := len(sound) - sound.count(None)):
        return None
    moved = 0
    for _ in range(REGION_TRIALS):
        faulty = nearest(cosine_matrix([_corrupted(vector, probability, random) for vector in vectors]))
        moved += sum(before != after for before, after in zip(sound, faulty, strict=True))
    return round(moved / (comparable * REGION_TRIALS), _DIGITS)


def _corrupted(vector: Vector, probability: float, random: np.random.Generator) -> Vector:
    """Each coordinate may be replaced by noise as large as the vector's own."""
    if not vector.size:
        return vector
    noise = random.normal(0, np.sqrt(np.mean(vector**2)), vector.size)
    return np.where(random.random(vector.size) < probability, noise, vector)
