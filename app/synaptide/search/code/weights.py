"""The weight of each signal. Files and symbols have their own for each kind of query, with vectors and without."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np
import orjson

from synaptide.index.arrays import Floats

Weights = Mapping[str, float]
FILE = "weights.json"


@cache
def shipped_weights() -> dict[str, Weights]:
    """By the name that `model_name` gives. `benchmarks/fit.py` writes them."""
    weights: dict[str, Weights] = orjson.loads((files(__package__) / FILE).read_bytes())
    return weights


def model_name(kind: str, has_vectors: bool, of_files: bool) -> str:
    return f"{'files' if of_files else 'symbols'} for a {kind}{'' if has_vectors else ', by words'}"


class Table:
    """The signals of some files or symbols, side by side."""

    def __init__(self, signals: Mapping[str, Floats]) -> None:
        self.names, self.values = list(signals), np.stack(list(signals.values()))

    def weighed(self, weights: Weights) -> Floats:
        total: Floats = np.einsum("i,ij->j", self._in_order(weights), self.values)
        return total

    def by_group(self, weights: Weights) -> dict[str, Floats]:
        """Returns each group's part of the weighted sum."""
        groups, members = _groups_of(tuple(self.names))
        return dict(zip(groups, np.einsum("gi,ij->gj", members * self._in_order(weights), self.values), strict=True))

    def _in_order(self, weights: Weights) -> Floats:
        return np.array([weights.get(name, 0) for name in self.names], np.float32)


@cache
def _groups_of(names: tuple[str, ...]) -> tuple[list[str], Floats]:
    """Returns the groups of these signals, and for each a row that has 1 for its members."""
    own = [name.partition(".")[0] for name in names]
    groups = list(dict.fromkeys(own))
    return groups, np.array([[each == group for each in own] for group in groups], np.float32)
