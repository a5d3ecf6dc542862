"""Fits the weights of a linear ranker, so that each query's answers get the most of a softmax over its rivals."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from synaptide.index.arrays import Floats, Mask

Doubles = NDArray[np.float64]

_STEPS = 15
_HALVINGS = 10
_SETTLED = 0.02
_NEGLIGIBLE = 1e-4


class Examples:
    """The rivals of many queries, as one table. A query none of whose rivals is an answer teaches nothing."""

    def __init__(self, tables: Sequence[Floats], answers: Sequence[Mask]) -> None:
        self._kept = [number for number, each in enumerate(answers) if each.any()]
        self._signals = np.concatenate([tables[number] for number in self._kept])
        self._wanted = np.concatenate([answers[number] / answers[number].sum() for number in self._kept])
        self._sizes = np.array([len(answers[number]) for number in self._kept])
        self._starts = np.cumsum(self._sizes) - self._sizes

    def fit(self, shares: Doubles, prior: Doubles, pull: float, start: Doubles | None = None) -> Doubles:
        """By Newton's method. `shares` says how much each query counts, and `pull` draws the weights to `prior`."""
        shares = np.repeat(shares[self._kept], self._sizes)

        def loss(at: Doubles) -> float:
            return float(-(shares * self._wanted) @ self._log_chances(at) + pull / 2 * ((at - prior) ** 2).sum())

        weights = prior if start is None else start
        least = loss(weights)
        for _ in range(_STEPS):
            chances = np.exp(self._log_chances(weights))
            slope = (shares * (chances - self._wanted)).astype(np.float32) @ self._signals + pull * (weights - prior)
            step = np.linalg.solve(self._curvature(chances, shares) + pull * np.eye(len(prior)), slope)
            tries = ((loss(tried := weights - step / 2**times), tried) for times in range(_HALVINGS))
            lower, weights = next((pair for pair in tries if pair[0] < least), (least, weights))
            if least - lower < _SETTLED:
                break
            least = lower
        return weights

    def _log_chances(self, weights: Doubles) -> Doubles:
        scores = (self._signals @ weights.astype(np.float32)).astype(np.float64)
        scores -= np.repeat(np.maximum.reduceat(scores, self._starts), self._sizes)
        return scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), self._starts)), self._sizes)

    def _curvature(self, chances: Doubles, shares: Doubles) -> Doubles:
        means = np.add.reduceat(self._signals * chances[:, None].astype(np.float32), self._starts)
        rows = np.flatnonzero(chances * shares > _NEGLIGIBLE)
        centred = self._signals[rows] - means[np.searchsorted(self._starts, rows, side="right") - 1]
        return (centred.T * (chances * shares)[rows].astype(np.float32)) @ centred


def fit_logistic(signals: Doubles, is_right: Mask, shares: Doubles, pull: float) -> Doubles:
    """Fits a logistic regression by Newton's method, with a pull toward zero."""
    weights = np.zeros(signals.shape[1])
    for _ in range(_STEPS):
        chances = 1 / (1 + np.exp(-signals @ weights))
        slope = signals.T @ (shares * (chances - is_right)) + pull * weights
        curvature = (signals.T * shares * chances * (1 - chances)) @ signals + pull * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, slope)
    return weights
