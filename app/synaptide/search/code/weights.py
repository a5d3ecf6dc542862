"""The weight of each signal, for files and for symbols, and for short questions and long reports."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np
import orjson

from synaptide.index.arrays import Floats

Weights = Mapping[str, float]
FILE = "weights.json"


@cache
def usual_weights() -> dict[str, Weights]:
    """By the name that `model_name` gives. `benchmarks/fit.py` writes them."""
    weights: dict[str, Weights] = orjson.loads((files(__package__) / FILE).read_bytes())
    return weights


def model_name(is_long: bool, of_files: bool) -> str:
    return f"{'files' if of_files else 'symbols'} for a {'report' if is_long else 'question'}"


def weighed(signals: Mapping[str, Floats], weights: Weights) -> Floats:
    total = np.zeros_like(next(iter(signals.values())), np.float32)
    for name, weight in weights.items():
        if weight and name in signals:
            total += signals[name] * np.float32(weight)
    return total
