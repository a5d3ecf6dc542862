"""Fits the weights of a linear ranker, so that each question's answers get the most of a softmax over its rivals."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synaptide.index.arrays import Floats, Mask, highest
from synaptide.search.code.evidence import Evidence
from synaptide.search.code.weights import Weights, weighed

Doubles = NDArray[np.float64]

_RIVALS = 200
_STEPS = 12
_HALVINGS = 10


class Example(NamedTuple):
    signals: Floats
    """A row for each rival, and a column for each signal."""
    is_answer: Mask
    weight: float = 1


def example(signals: Mapping[str, Floats], is_answer: Mask) -> Example:
    return Example(np.stack(list(signals.values()), axis=1), is_answer)


def fit(examples: Sequence[Example], start: Floats, pull: float) -> Floats:
    """By Newton's method. `pull` draws the weights back toward `start`."""
    usable = [each for each in examples if each.is_answer.any()]
    weights = start.astype(np.float64)

    def loss(at: Doubles) -> float:
        misses = (-each.weight * _log_chances(each, at)[each.is_answer].mean() for each in usable)
        return float(sum(misses) + pull / 2 * ((at - start) ** 2).sum())

    least = loss(weights)
    for _ in range(_STEPS):
        slope, curve = pull * (weights - start), pull * np.eye(len(start))
        for each in usable:
            chances = np.exp(_log_chances(each, weights))
            mean = chances @ each.signals
            slope += each.weight * (mean - each.signals[each.is_answer].mean(axis=0))
            curve += each.weight * ((each.signals.T * chances) @ each.signals - np.outer(mean, mean))
        step = np.linalg.solve(curve, slope)
        tries = ((loss(tried := weights - step / 2**times), tried) for times in range(_HALVINGS))
        if not (better := next((pair for pair in tries if pair[0] < least - 1e-3), None)):
            break
        least, weights = better
    return weights.astype(np.float32)


def _log_chances(each: Example, weights: Doubles) -> Doubles:
    scores = each.signals @ weights
    scores -= scores.max()
    logs: Doubles = scores - np.log(np.exp(scores).sum())
    return logs


def places(each: Example, weights: Floats) -> list[int]:
    """Where its answers come, from 1."""
    order = np.argsort(-(each.signals @ weights), kind="stable")
    return list(map(int, np.flatnonzero(each.is_answer[order]) + 1))


def file_example(
    evidence: Evidence, signals: Mapping[str, Floats], weights: Weights, paths: Collection[str]
) -> Example:
    """The rivals are the files that these weights put first."""
    codes = np.flatnonzero(evidence.has_file)
    values = evidence.index.catalogue.files.values
    is_answer = np.array([values[code][1] in paths for code in codes.tolist()], np.bool_)
    kept = highest(weighed(signals, weights)[codes] + is_answer.astype(np.float32) * np.float32(1e3), _RIVALS)[::-1]
    return example({name: each[codes[kept]] for name, each in signals.items()}, is_answer[kept])
