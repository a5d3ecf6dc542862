"""The part of `fit.py` that fits a search's `chance`, and measures the code that a prompt's brief would name."""

import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ranking_cases import USUAL, Case
from softmax_fit import Doubles, fit_logistic
from synaptide.briefs import pointers
from synaptide.index.arrays import Floats, Mask, highest
from synaptide.search import chance

PULL = 2.0
SHARES = {"reports": 3, "languages": 3, "unrelated": 3}
"""These are few beside the commits."""
BANDS = (0, 0.2, 0.4, 0.6, 0.8, 1.01)


class Candidates(NamedTuple):
    """The first few files of one search."""

    case: Case
    names: list[str]
    signals: Doubles
    is_right: Mask


def candidates_of(case: Case, file_scores: Floats, scores: Floats) -> Candidates:
    in_order = highest(scores, len(scores))
    leaders = in_order[np.sort(np.unique(case.files_of_symbols[in_order], return_index=True)[1])][: chance.RIVALS]
    rows = [
        chance.signals_of_a_file(
            chance.lead_over(scores[symbol], scores[leaders[leaders != symbol]]),
            chance.file_lead(file_scores, int(case.files_of_symbols[symbol])),
            float(case.coverage[symbol]),
            case.kind,
            case.is_confident,
        )
        for symbol in leaders[: chance.CANDIDATES]
    ]
    is_right = [case.paths[place] in case.answers for place in case.files_of_symbols[leaders[: chance.CANDIDATES]]]
    return Candidates(case, list(rows[0]), np.array([list(row.values()) for row in rows]), np.array(is_right))


def fitted(every: Sequence[Candidates]) -> Doubles:
    shares = np.concatenate([[SHARES.get(each.case.set, 1)] * len(each.is_right) for each in every])
    signals, is_right = (np.concatenate(part) for part in zip(*(each[2:] for each in every), strict=True))
    return fit_logistic(signals, is_right, shares, PULL)


def pointed(candidates: Candidates, chances: Doubles) -> list[bool]:
    """Returns for each file that the brief would name whether it is a right one."""
    case = candidates.case
    likeliest = sorted(map(chance.FileChance, range(len(chances)), chances), key=lambda each: -each.chance)
    sure = pointers.sure_files(likeliest) if case.is_confident else []
    named = [case.paths[place] in case.answers for place in case.files_of_symbols[case.is_spelled_out]]
    return [*named, *(candidates.is_right[each.slot] for each in sure)][: pointers.MOST_POINTERS]


def fit_and_print(scored: Sequence[tuple[Case, Floats, Floats]], write: bool) -> None:
    every = [candidates_of(*each) for each in scored]
    rows: dict[str, list[tuple[float, bool, list[bool]]]] = defaultdict(list)
    for name in {each.case.repository for each in every}:
        weights = fitted([each for each in every if each.case.repository != name])
        for each in (each for each in every if each.case.repository == name and each.case.way == USUAL):
            chances = 1 / (1 + np.exp(-each.signals @ weights))
            row = each.case.set + ", by words" * (each.case.mode == "keyword")
            rows[row].append((chances[0], each.is_right[0], pointed(each, chances)))
    print("\n| | Prompts | Mean chance | First file right | Names code | Then has a right file |\n|" + " --- |" * 6)
    for row, found in sorted(rows.items()):
        chances, is_right, named = zip(*found, strict=True)
        shares = np.mean(chances), np.mean(is_right), np.mean(list(map(bool, named)))
        precision = sum(map(any, named)) / max(sum(map(bool, named)), 1)
        print(f"| {row} | {len(found)} | " + " | ".join(f"{share:.2f}" for share in (*shares, precision)) + " |")
    print_bands(np.array([each[:2] for found in rows.values() for each in found]))
    if write:
        weights = dict(zip(every[0].names, fitted(every).round(2).tolist(), strict=True))
        Path(chance.__file__).with_name(chance.FILE).write_text(json.dumps(weights, indent=2) + "\n")


def print_bands(firsts: Doubles) -> None:
    chances, is_right = firsts.T
    print("\n| Chance from | Searches | Mean chance | First file right |\n|" + " --- |" * 4)
    for low, high in pairwise(BANDS):
        within = (chances >= low) & (chances < high)
        if within.any():
            print(f"| {low} | {within.sum()} | {chances[within].mean():.2f} | {is_right[within].mean():.2f} |")
