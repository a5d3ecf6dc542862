"""Estimates the chance that a file is one that a query is about, with a small logistic model."""

import math
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import orjson

from synaptide.index.arrays import Floats
from synaptide.index.roles import CHANGELOG, DATA, DOCUMENT, role_of
from synaptide.search.confidence import is_confident
from synaptide.search.ranking import Ranking
from synaptide_schema.api.finding import Hit

FILE = "chance.json"
CANDIDATES = 5
RIVALS = 30
"""A file's lead is measured against this many files, so that a repository's size counts for little."""
LEAST_LEAD, MOST_LEAD = -6.0, 4.0
"""A file with no rival has the largest lead, which alone does not make it sure."""


class FileChance(NamedTuple):
    slot: int
    """The slot of the file's best symbol."""
    chance: float


@cache
def shipped_weights() -> dict[str, float]:
    """Returns the weight of each signal. `benchmarks/prompts.py` writes them."""
    weights: dict[str, float] = orjson.loads((files(__package__) / FILE).read_bytes())
    return weights


def chance_of_first_file(ranking: Ranking, hits: Iterable[Hit]) -> float:
    """Returns 0 if no hit has a file."""
    slots = (ranking.view.slots[hit["id"]] for hit in hits if hit["file"] and hit["id"] in ranking.view.slots)
    first = next(slots, None)
    if first is None:
        return 0.0
    [signals] = signals_of(ranking, [first])
    return round(chance_from(signals, shipped_weights()), 2)


def likeliest_files(ranking: Ranking) -> list[FileChance]:
    """Returns the first few files with their chances, the likeliest first."""
    slots = ranking.best_of_each_file(CANDIDATES).tolist()
    chances = [chance_from(signals, shipped_weights()) for signals in signals_of(ranking, slots)]
    return sorted(map(FileChance, slots, chances), key=lambda each: -each.chance)


def chance_from(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    log_odds = sum(weight * signals[name] for name, weight in weights.items())
    return 1 / (1 + math.exp(-log_odds))


def signals_of(ranking: Ranking, slots: Iterable[int]) -> list[dict[str, float]]:
    """Returns what speaks for and against the file of each slot.

    The names, paths and frames in a query count through the files' scores. As signals of their own they added nothing.
    """
    codes = ranking.index.catalogue.files.codes
    leaders = ranking.best_of_each_file(RIVALS)
    is_report = ranking.report.is_long
    of_the_query = {"base": 1.0, "report": float(is_report), "not_confident": float(not is_confident(ranking))}
    every = []
    for slot in slots:
        file = int(codes[slot])
        rivals = leaders[codes[leaders] != file]
        lead = _lead(ranking.scores[slot], ranking.scores[rivals])
        is_fitted = bool(ranking.is_fitted[slot]) and math.isfinite(ranking.file_scores[file])
        is_prose = role_of(ranking.index.item(slot).file) in (DOCUMENT, CHANGELOG, DATA)
        own = {
            "lead": lead,
            "file_lead": _file_lead(ranking.file_scores, file) if is_fitted else lead,
            "document": float(is_prose and not is_fitted),
            "coverage": 0.0 if is_report else float(ranking.coverage[slot]),
        }
        every.append(of_the_query | own)
    return every


def _file_lead(scores: Floats, file: int) -> float:
    others = np.sort(np.delete(scores, file))
    return _lead(scores[file], others[-RIVALS:])


def _lead(score: float, rivals: Floats) -> float:
    """Returns the log-odds of a score against all of its rivals together."""
    together = np.logaddexp.reduce(rivals, initial=-np.inf)
    return float(np.clip(score - together, LEAST_LEAD, MOST_LEAD))
