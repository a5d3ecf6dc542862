"""Turns the scores of symbols and of their files into the order of the hits."""

import numpy as np

from synaptide.index.arrays import Floats, Slots
from synaptide.index.reports import QUESTION, REPORT, TASK

_PULL_OF_THE_FILE = {QUESTION: 0.5, TASK: 0.25, REPORT: 0.0}
_COST_OF_A_REPEAT = {QUESTION: 3.5, TASK: 1.0, REPORT: 0.2}
"""Whoever asks a question will read the file anyway. A fix often has several functions of one file."""


def with_their_files(scores: Floats, file_scores: Floats, files: Slots, kind: str) -> Floats:
    """Moves each file's symbols together, so that its best one comes nearer to the score of the file."""
    best = np.full(len(file_scores), scores.min())
    np.maximum.at(best, files, scores)
    moved: Floats = scores + np.float32(_PULL_OF_THE_FILE[kind]) * (file_scores - best)[files]
    return moved


def cost_of_repeating(scores: Floats, files: Slots, kind: str) -> Floats:
    """Returns what each symbol loses for the better ones of its file, so that ten hits are not all in one place."""
    order = np.lexsort((-scores, files))
    better = np.empty(len(scores), np.float32)
    better[order] = np.arange(len(order)) - np.searchsorted(files[order], files[order])
    return np.float32(_COST_OF_A_REPEAT[kind]) * np.log1p(better)
