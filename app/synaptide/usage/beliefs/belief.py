"""How useful an item is believed to be, and how fast that belief fades."""

import math
from typing import NamedTuple

from synaptide_schema.entries import StoredBelief

MOST_EVIDENCE = 100.0
DECAY_A_DAY = math.log(2) / 90
SURPRISE = 1.2
DRIFT_LIMIT = 0.82
ROT = 2.5
LIGHTHOUSE_FLOOR = 0.4

_UTILITY_STEP = 0.3
_UTILITY = {True: 1.5, False: 0.5}
_HALF_CONNECTED_DEGREE = 20
_PRIOR_MEAN = 0.5


class Belief(NamedTuple):
    """A Beta distribution over the chance that the item is useful when it is shown."""

    alpha: float = 1.0
    beta: float = 1.0
    error: float = 0.0
    """How far the last outcome was from what was believed before it."""
    utility: float = 1.0
    """Recent usefulness, from .5 to 1.5."""
    at: float = 0.0

    @classmethod
    def of(cls, entry: StoredBelief) -> "Belief":
        return cls(entry.alpha, entry.beta, entry.error, entry.utility, entry.at)

    def entry(self, namespace: str, id: str) -> StoredBelief:
        return StoredBelief((id,), namespace, *self)

    @property
    def mean(self) -> float:
        return self.alpha / (self.alpha + self.beta)

    def after(self, useful: bool, at: float) -> "Belief":
        alpha, beta = self.alpha + useful, self.beta + (not useful)
        # Capped evidence keeps the mean, and leaves room for a change of mind.
        scale = min(1.0, MOST_EVIDENCE / (alpha + beta))
        alpha = max(1.0, alpha * scale)
        beta = min(beta * scale, MOST_EVIDENCE - alpha)
        utility = self.utility + _UTILITY_STEP * (_UTILITY[useful] - self.utility)
        return Belief(alpha, beta, abs(useful - self.mean), utility, at)

    def retention(self, days: float, *, degree: int = 0, drift: float = 0.0, surprise: bool = True) -> float:
        """The share that is left after `days`. Surprise and drift speed the fading, and connections slow it."""
        rate = DECAY_A_DAY * (ROT if drift > DRIFT_LIMIT else 1.0)
        if surprise:
            connectivity = degree / (degree + _HALF_CONNECTED_DEGREE)
            rate *= (1 - connectivity) * (1 + SURPRISE * self.error)
        return math.exp(-rate * max(days, 0.0))

    def weight(self, retention: float, *, is_lighthouse: bool = False) -> float:
        weight = self.mean * retention * self.utility
        return max(weight, LIGHTHOUSE_FLOOR * self.mean) if is_lighthouse else weight

    def lean(self, retention: float, *, is_lighthouse: bool = False) -> float:
        """Its weight less that of an unrated item of the same age: from -.5 to 1, and 0 once it has faded.

        The lighthouse is never held back, and keeps at least its floor.
        """
        lean = self.weight(retention) - _PRIOR_MEAN * retention
        return max(lean, LIGHTHOUSE_FLOOR * self.mean) if is_lighthouse else lean
