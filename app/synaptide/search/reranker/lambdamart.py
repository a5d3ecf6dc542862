"""Trains a LambdaMART ranker, and judges it on later events than it has seen. Needs the `reranker` extra."""

from collections.abc import Sequence
from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from lightgbm import Booster

LEAST_EXAMPLES = 60
HELD_OUT = 0.3
_LEAST_STANDARD_ERRORS = 2.0
"""Training is repeated for as long as a brain lives, so a lead that chance could give must not be enough."""
_TREES = 60
_PARAMETERS = {
    "objective": "lambdarank",
    "learning_rate": 0.05,
    "num_leaves": 7,
    "min_data_in_leaf": 20,
    "num_threads": 1,
    "deterministic": True,
    "verbose": -1,
}

Floats = NDArray[np.float32]


class Example(NamedTuple):
    """One past query's candidates: the points that each stage gave each, and which of them were then used."""

    points: dict[str, Floats]
    used: NDArray[np.bool_]

    @property
    def fixed(self) -> Floats:
        return _total(self.points)


class Trial(NamedTuple):
    fixed: float
    """Mean reciprocal rank on the held-out events."""
    learned: float
    stages: list[str]
    model: str | None
    """None unless it won."""


def is_installed() -> bool:
    return find_spec("lightgbm") is not None


def train(examples: Sequence[Example]) -> Trial:
    """`examples` are in order of time. The trees learn a correction to the fixed score."""
    import lightgbm

    cut = round(len(examples) * (1 - HELD_OUT))
    earlier, later = examples[:cut], examples[cut:]
    stages = sorted({stage for example in earlier for stage in example.points})
    data = lightgbm.Dataset(
        np.concatenate([_features(example.points, stages) for example in earlier]),
        np.concatenate([example.used for example in earlier]).astype(np.int32),
        group=[len(example.used) for example in earlier],
        init_score=np.concatenate([example.fixed for example in earlier]),
    )
    model = lightgbm.train(_PARAMETERS, data, _TREES).model_to_string()
    fixed = np.array([_reciprocal_rank(example.fixed, example) for example in later])
    learned = np.array(
        [_reciprocal_rank(example.fixed + correction(model, stages, example.points), example) for example in later]
    )
    lead = learned - fixed
    wins = lead.mean() > _LEAST_STANDARD_ERRORS * lead.std() / np.sqrt(len(lead))
    return Trial(float(fixed.mean()), float(learned.mean()), stages, model if wins else None)


def correction(model: str, stages: list[str], points: dict[str, Floats]) -> Floats:
    """The points to add to each candidate's fixed score."""
    return np.asarray(_booster(model).predict(_features(points, stages), num_threads=1), np.float32)


@lru_cache(maxsize=16)
def _booster(model: str) -> "Booster":
    import lightgbm

    return lightgbm.Booster(model_str=model)


def _features(points: dict[str, Floats], stages: list[str]) -> Floats:
    """Each stage's points, how far they are behind the best candidate's, and how far the whole score is."""
    total = _total(points)
    table = np.stack([points.get(stage, np.zeros_like(total)) for stage in stages], axis=1)
    return np.column_stack([table, table - table.max(axis=0), total - total.max()])


def _reciprocal_rank(scores: Floats, example: Example) -> float:
    return 1 / (1 + int(example.used[np.argsort(-scores, kind="stable")].argmax()))


def _total(points: dict[str, Floats]) -> Floats:
    return np.asarray(np.sum(list(points.values()), axis=0), np.float32)
