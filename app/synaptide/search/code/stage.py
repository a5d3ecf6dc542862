"""The stage that puts code in order. The best score among the code stays where it was beside facts and documents."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from synaptide.index.arrays import Floats, Slots
from synaptide.search.code import signals
from synaptide.search.code.evidence import Evidence
from synaptide.search.code.past import Past, past_of, sources_in
from synaptide.search.code.weights import Weights, model_name, usual_weights, weighed
from synaptide.search.ranking import Ranking
from synaptide.search.stages.matching import WHOLE_QUERY_NAME_POINTS
from synaptide_schema.entries import TunedWeights

GROUPS = ("file_words", "file_size", "report", "calls", "history", "roles")
"""Each group of signals has a switch, and points of its own in a hit's `why`."""


class _Gathered(NamedTuple):
    evidence: Evidence
    past: Past
    of_files: signals.Signals


def gather(ranking: Ranking) -> None:
    """The part of `fitted` that needs only the words."""
    if ranking.index.catalogue.files.values and len((evidence := Evidence(ranking, ranking.report)).slots):
        past = past_of(evidence, math.inf)
        ranking.gathered = _Gathered(evidence, past, signals.file_signals(evidence, past))


def fitted(ranking: Ranking) -> None:
    """First the files are scored, and then the likeliest symbols, with their file's score as one signal."""
    if not isinstance(ranking.gathered, _Gathered):
        return
    (evidence, past, of_files), ranking.gathered = ranking.gathered, None
    if not (found := ranking.found & evidence.is_ranked).any():
        return
    level = ranking.scores[found].max()
    file_weights, symbol_weights = (_switched(ranking, _weights(evidence, of_files)) for of_files in (True, False))
    of_files |= signals.file_meaning(evidence)
    file_scores = weighed(of_files, file_weights)
    guess = signals.first_guess(evidence, file_scores)
    chosen = signals.candidates(evidence, guess)
    of_symbols = signals.symbol_signals(evidence, past, chosen, file_scores)
    own = weighed(of_symbols, symbol_weights)
    scores = guess + (own.min() - guess[chosen].min())
    scores[chosen] = own
    for name in ("report.frame", "report.quotation", "history.alike"):
        found[chosen] |= of_symbols[name] * symbol_weights.get(name, 0) > 0

    if ranking.by_file:  # A file's best symbol gets the file's score.
        lifted = (scores - scores.min() + 1) * found
        scores = lifted + np.append(file_scores - evidence.best_in_files(lifted), np.float32(0))[evidence.files]
    if "names" in ranking.parts and (is_asked_for := found & (ranking.parts["names"] >= WHOLE_QUERY_NAME_POINTS)).any():
        scores[is_asked_for] += scores[found].max() - scores[is_asked_for].min() + 1
    scores += level - scores[found].max()
    ranking.found |= found
    ranking.is_fitted = evidence.is_ranked
    ranking.file_scores = np.where(evidence.has_file, file_scores, np.float32(-np.inf))
    ranking.knows_history = ranking.is_on["history"] and bool(past.changes.any())
    ranking.is_about_the_code = ranking.report.is_long and evidence.points_to_code()
    for group in GROUPS:
        if ranking.is_on[group]:
            by_file = _part(of_files, file_weights, group) * (1 if ranking.by_file else symbol_weights["file"])
            _award(evidence, group, by_file, chosen, _part(of_symbols, symbol_weights, group) * (not ranking.by_file))
    ranking.award("fitted", (scores - ranking.scores) * evidence.is_ranked)


def _weights(evidence: Evidence, of_files: bool) -> Weights:
    usual = usual_weights()[model_name(evidence.report.is_long, of_files)]
    sources = sources_in(evidence) if of_files and not evidence.report.is_long else ()
    tuned = [each for source in sources if (each := evidence.ranking.view.get(TunedWeights, source))]
    return {**usual, **dict(tuned[0].weights)} if len(tuned) == len(sources) == 1 else usual


def _switched(ranking: Ranking, weights: Weights) -> Weights:
    return {name: weight for name, weight in weights.items() if ranking.is_on.get(name.partition(".")[0], True)}


def _part(every: Mapping[str, Floats], weights: Weights, group: str) -> Floats:
    return weighed(every, {name: weight for name, weight in weights.items() if name.startswith(f"{group}.")})


def _award(evidence: Evidence, group: str, by_file: Floats, chosen: Slots, own: Floats) -> None:
    if not (by_file.any() or own.any()):
        return
    points = evidence.ranking.zeros()
    points[evidence.slots] = by_file[evidence.files[evidence.slots]]
    points[chosen] += own
    evidence.ranking.award(group, points)
