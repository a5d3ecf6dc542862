"""The stages that judge a symbol by its file. They reorder code, and leave the best symbol's score where it was."""

import math

import numpy as np

from synaptide.index.arrays import Floats, Slots, highest
from synaptide.index.catalogue import NONE
from synaptide.index.postings import inverse_frequency, saturated
from synaptide.search.ranking import Ranking

FILE_WORD_POINTS = 1.5
FILE_LENGTH_PENALTY = 0.75
FILE_NAME_POINTS = 1.5
REACH_POINTS = 0.8
DEPTH_POINTS = 1.0
SYMBOL_SHARE = 0.5
"""When the hits are symbols, their files count this much of what they do when the hits are files."""
FILES_JUDGED = 40
CONTENDERS = 600


def file_words(ranking: Ranking) -> None:
    """BM25 of the file as one text, since a task's words are spread over its symbols; more if the query names it."""
    column = ranking.index.catalogue.files
    if not column.values or not ranking.matches:
        return
    sizes = ranking.index.files.sizes()
    files = int(np.count_nonzero(sizes))
    relative_sizes = sizes * np.float32(files / max(float(sizes.sum()), 1))
    points = np.zeros(len(sizes), np.float32)
    for slots, _ in ranking.matches.values():
        codes = column.codes[slots]
        counts = np.bincount(codes[codes != NONE], minlength=len(sizes)).astype(np.float32)
        weight = inverse_frequency(int(np.count_nonzero(counts)), files)
        points += saturated(counts, relative_sizes, FILE_LENGTH_PENALTY) * np.float32(weight)
    if points.any():
        points *= np.float32(FILE_WORD_POINTS) / points.max()
        for code in highest(points, FILES_JUDGED):
            name = ranking.index.files.profile(ranking.view, code).name
            if name and name <= ranking.query.weights.keys():
                points[code] += FILE_NAME_POINTS
        _award(ranking, "file_words", points)


def file_size(ranking: Ranking) -> None:
    """Work falls on files that use many others, and on those whose long functions hold more than their names say."""
    column = ranking.index.catalogue.files
    if not column.values:
        return
    codes = column.codes[ranking.best(CONTENDERS)]
    judged = list(dict.fromkeys(codes[codes != NONE].tolist()))[:FILES_JUDGED]
    if not judged:
        return
    profiles = (ranking.index.files.profile(ranking.view, code) for code in judged)
    priors = [REACH_POINTS * math.log1p(file.reach) + DEPTH_POINTS * math.log1p(file.depth) for file in profiles]
    points = np.zeros(len(column.values), np.float32)
    points[judged] = np.array(priors) - min(priors)
    _award(ranking, "file_size", points)


def _award(ranking: Ranking, stage: str, by_file: Floats) -> None:
    catalogue = ranking.index.catalogue
    nodes = ranking.found & ~catalogue.is_fact[: ranking.size]
    if not nodes.any():
        return
    share = 1 if ranking.by_file else SYMBOL_SHARE
    codes: Slots = catalogue.files.codes[: ranking.size]
    points = np.append(by_file * np.float32(share), np.float32(0))[codes]  # NONE reads the last place.
    if ranking.named and not ranking.by_file:
        points[list(ranking.named)] = points.max()
    scores = ranking.scores[nodes]
    rise = (scores + points[nodes]).max() - scores.max()
    ranking.award(stage, (points - rise) * ~catalogue.is_fact[: ranking.size])
