"""The stage that puts code in order. The best score among the code stays where it was beside facts and documents."""

from typing import NamedTuple

import numpy as np

from synaptide.index.arrays import Floats, Mask, Slots
from synaptide.search.code import order, signals
from synaptide.search.code.evidence import Evidence
from synaptide.search.code.past import Past, past_of
from synaptide.search.code.weights import Table, Weights, model_name, shipped_weights
from synaptide.search.ranking import Ranking
from synaptide.search.stages.matching import WHOLE_QUERY_NAME_POINTS

GROUPS = ("file_words", "file_size", "report", "calls", "history", "roles")
"""Each group of signals has a switch, and points of its own in a hit's `why`."""
VARIETY = "variety"
"""The switch for setting a file's lesser symbols back."""
_FINDING = ("report.frame", "report.quotation", "history.alike")
"""These signals make a symbol a hit, though it has none of the query's words."""


class Gathered(NamedTuple):
    evidence: Evidence
    past: Past
    of_files: signals.Signals


class Weighed(NamedTuple):
    has_vectors: bool
    files: Table
    file_weights: Weights
    file_scores: Floats
    guess: Floats
    """A rough score for every slot."""
    chosen: Slots
    """The likeliest symbols, which `symbols` describes."""
    symbols: Table
    symbol_weights: Weights


def gather(ranking: Ranking) -> None:
    """The part of `fitted` that needs only the words."""
    if ranking.index.catalogue.files.values and len((evidence := Evidence(ranking)).slots):
        past = past_of(evidence)
        ranking.gathered = Gathered(evidence, past, signals.signals_from_words(evidence, past))


def weigh(gathered: Gathered) -> Weighed:
    """First the files are scored, and then the likeliest symbols, with their file's score as one signal."""
    evidence, past, of_files = gathered
    fit, kind = signals.Fit(evidence), evidence.report.kind
    file_weights, symbol_weights = (
        _switched(evidence.ranking, model_name(kind, fit.has_vectors, of_files)) for of_files in (True, False)
    )
    of_files = of_files | signals.signals_from_symbols(evidence, fit) | signals.signals_from_use(evidence, past)
    files = Table(of_files | signals.signals_without_text(evidence, fit, of_files))
    file_scores = files.weighed(file_weights)
    guess = signals.first_guess(evidence, fit, past, file_scores)
    chosen = signals.candidates(evidence, guess)
    symbols = Table({"file": file_scores[evidence.files[chosen]]} | signals.symbol_signals(evidence, fit, past, chosen))
    return Weighed(fit.has_vectors, files, file_weights, file_scores, guess, chosen, symbols, symbol_weights)


def _switched(ranking: Ranking, model: str) -> Weights:
    weights = shipped_weights()[model]
    return {name: weight for name, weight in weights.items() if ranking.is_on.get(name.partition(".")[0], True)}


def fitted(ranking: Ranking) -> None:
    if not isinstance(gathered := ranking.gathered, Gathered):
        return
    evidence, ranking.gathered = gathered.evidence, None
    if not (found := ranking.found & evidence.is_ranked).any():
        return
    level, weighed = ranking.scores[found].max(), weigh(gathered)
    finding = {name: weighed.symbol_weights.get(name, 0) for name in _FINDING}
    found[weighed.chosen] |= weighed.symbols.weighed(finding) > 0
    scores, repeats = _scores(evidence, weighed, found)
    is_asked_for = found & (ranking.parts.get("names", 0) >= WHOLE_QUERY_NAME_POINTS)
    if is_asked_for.any():
        scores[is_asked_for] += scores[found].max() - scores[is_asked_for].min() + 1
    scores += level - scores[found].max()
    ranking.found |= found
    ranking.is_fitted = evidence.is_ranked
    ranking.file_scores = np.where(evidence.has_file, weighed.file_scores, np.float32(-np.inf))
    ranking.is_about_the_code = ranking.report.is_long and evidence.points_to_code()
    _explain(evidence, weighed, repeats)
    ranking.award("fitted", (scores - ranking.scores) * evidence.is_ranked)


def _scores(evidence: Evidence, weighed: Weighed, found: Mask) -> tuple[Floats, Floats]:
    """Returns a score for every slot, and what each of the chosen has lost for repeating a file."""
    ranking, chosen, kind = evidence.ranking, weighed.chosen, evidence.report.kind
    own, files = weighed.symbols.weighed(weighed.symbol_weights), evidence.files[chosen]
    own += sum(points[chosen] for points in ranking.learned_of_symbols.values())
    own = order.with_their_files(own, weighed.file_scores, files, kind)
    repeats = order.cost_of_repeating(own, files, kind) * np.float32(ranking.is_on[VARIETY] and not ranking.by_file)
    own -= repeats
    scores = weighed.guess + (own.min() - weighed.guess[chosen].min())
    scores[chosen] = own
    if ranking.by_file:  # A file's best symbol gets the file's score.
        lifted, slots = scores - scores.min() + 1, np.flatnonzero(found)
        best = evidence.best_in_files(lifted[slots], slots)
        scores = lifted * found + np.append(weighed.file_scores - best, np.float32(0))[evidence.files]
    return scores, repeats


def _explain(evidence: Evidence, weighed: Weighed, repeats: Floats) -> None:
    """Gives each group its points. Those of learning take the place of what its own stages gave the code."""
    ranking = evidence.ranking
    share = np.float32(1 if ranking.by_file else weighed.symbol_weights["file"])
    of_files, of_symbols = (
        weighed.files.by_group(weighed.file_weights),
        weighed.symbols.by_group(weighed.symbol_weights),
    )
    for group in (group for group in (*GROUPS, *signals.LEARNED) if ranking.is_on[group]):
        by_file = of_files[group] * share
        points = np.append(by_file, np.float32(0))[evidence.files] if by_file.any() else ranking.zeros()
        if group in of_symbols and not ranking.by_file:
            points[weighed.chosen] += of_symbols[group]
        if group in ranking.learned_of_files:
            points += ranking.learned_of_symbols[group] - ranking.parts[group]
        if points.any():
            ranking.award(group, points * evidence.is_ranked)
    if repeats.any():
        points = ranking.zeros()
        points[weighed.chosen] = -repeats
        ranking.award(VARIETY, points)
