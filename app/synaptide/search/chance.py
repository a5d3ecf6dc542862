"""Estimates the chance that a file is one that a query is about, with a small logistic model."""

import math
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import orjson

from synaptide.index.arrays import Floats
from synaptide.index.reports import KINDS, REPORT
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
DOUBT_OF_A_DOCUMENT = 1.4
"""In log-odds. A document that comes first for a short query is less often the file to change than code is."""


class FileChance(NamedTuple):
    slot: int
    """The slot of the file's best symbol."""
    chance: float


@cache
def shipped_weights() -> dict[str, float]:
    """Returns the weight of each signal. `benchmarks/fit.py` writes them."""
    weights: dict[str, float] = orjson.loads((files(__package__) / FILE).read_bytes())
    return weights


def chance_of_first_file(ranking: Ranking, hits: Iterable[Hit]) -> float:
    """Returns 0 if no hit has a file."""
    slots = (ranking.view.slots[hit["id"]] for hit in hits if hit["file"] and hit["id"] in ranking.view.slots)
    first = next(slots, None)
    if first is None:
        return 0.0
    return round(_chances_of(ranking, [first])[0], 2)


def likeliest_files(ranking: Ranking) -> list[FileChance]:
    """Returns the first few files with their chances, the likeliest first."""
    slots = ranking.best_of_each_file(CANDIDATES).tolist()
    chances = _chances_of(ranking, slots)
    return sorted(map(FileChance, slots, chances), key=lambda each: -each.chance)


def _chances_of(ranking: Ranking, slots: Iterable[int]) -> list[float]:
    """Returns the chance of each slot's file."""
    codes, leaders, confident = (
        ranking.index.catalogue.files.codes,
        ranking.best_of_each_file(RIVALS),
        is_confident(ranking),
    )
    chances = []
    for slot in slots:
        file = int(codes[slot])
        lead = lead_over(ranking.scores[slot], ranking.scores[leaders[codes[leaders] != file]])
        is_fitted = bool(ranking.is_fitted[slot]) and math.isfinite(ranking.file_scores[file])
        of_the_file = file_lead(ranking.file_scores, file) if is_fitted else lead
        signals = signals_of_a_file(lead, of_the_file, float(ranking.coverage[slot]), ranking.report.kind, confident)
        log_odds = sum(weight * signals[name] for name, weight in shipped_weights().items())
        if not is_fitted and role_of(ranking.index.item(slot).file) in (DOCUMENT, CHANGELOG, DATA):
            log_odds -= DOUBT_OF_A_DOCUMENT
        chances.append(1 / (1 + math.exp(-log_odds)))
    return chances


def signals_of_a_file(lead: float, of_the_file: float, coverage: float, kind: str, confident: bool) -> dict[str, float]:
    """The names, paths and frames in a query count through the scores. As signals of their own they add nothing."""
    return {
        **{each: float(kind == each) for each in KINDS},
        "not_confident": float(not confident),
        "lead": lead,
        "file_lead": of_the_file,
        "coverage": 0.0 if kind == REPORT else coverage,
    }


def file_lead(scores: Floats, file: int) -> float:
    others = np.sort(np.delete(scores, file))
    return lead_over(scores[file], others[-RIVALS:])


def lead_over(score: float, rivals: Floats) -> float:
    """Returns the log-odds of a score against all of its rivals together."""
    together = np.logaddexp.reduce(rivals, initial=-np.inf)
    return float(np.clip(score - together, LEAST_LEAD, MOST_LEAD))
