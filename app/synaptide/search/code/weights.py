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

    def weighed(self, weights: Weights, group: str = "") -> Floats:
        """Returns the weighted sum of all the signals, or of those of one group."""
        chosen = [weights.get(name, 0) if name.startswith(group) else 0 for name in self.names]
        total: Floats = np.einsum("i,ij->j", np.array(chosen, np.float32), self.values)
        return total
