"""The stages that read a fact together with the others of its episode."""

import numpy as np

from synaptide.index.arrays import Slots
from synaptide.index.catalogue import NONE
from synaptide.search.ranking import Ranking
from synaptide.search.stages.matching import WORD_POINTS

CARRIED_FORWARD = (0.8, 0.6)
"""How much of a word's match holds one and two turns later."""
CARRIED_BACK = (0.6, 0.4)
ANSWER_SHARE = 0.2
EPISODE_PULL = 0.35
SUBSTANCE_POINTS = 0.6
MOST_SUBSTANCE = 1.0


def _turns(ranking: Ranking) -> Slots:
    catalogue = ranking.index.catalogue
    if not catalogue.episodes.values:
        return np.zeros(0, np.intp)
    return np.flatnonzero(ranking.allowed & (catalogue.episodes.codes[: ranking.size] != NONE))


def turns(ranking: Ranking) -> None:
    """A turn gets the words that it lacks from the turns around it, and an answer gets some of its question's score."""
    catalogue = ranking.index.catalogue
    if not len(members := _turns(ranking)):
        return
    points = ranking.zeros()
    for term, (slots, strengths) in ranking.matches.items():
        own = ranking.zeros()
        own[slots] = strengths
        best = own.copy()
        for step, shares in ((catalogue.after, CARRIED_FORWARD), (catalogue.before, CARRIED_BACK)):
            reached, carried = slots, strengths
            for share in shares:
                exists = step[reached] != NONE
                reached, carried = step[reached][exists], carried[exists]
                best[reached] = np.maximum(best[reached], carried * share)
        points += (best - own) * np.float32(ranking.query.weights[term] * WORD_POINTS)
    questions = members[catalogue.asks[members] & (catalogue.after[members] != NONE)]
    points[catalogue.after[questions]] += np.float32(ANSWER_SHARE) * ranking.scores[questions]

    padded = np.append(ranking.scores, np.float32(0))  # So that NONE reads as no score.
    before, after = catalogue.before[: ranking.size], catalogue.after[: ranking.size]
    ranking.award("turns", points, finds=True, lenders=np.where(padded[before] >= padded[after], before, after))


def episodes(ranking: Ranking) -> None:
    """Every fact is drawn part of the way up to the best of its episode."""
    if not len(members := _turns(ranking)):
        return
    column = ranking.index.catalogue.episodes
    codes, scores = column.codes[members], ranking.scores[members]
    peaks = np.zeros(len(column.values), np.float32)
    np.maximum.at(peaks, codes, scores)
    leaders = np.full(len(column.values), NONE)
    leaders[codes[scores == peaks[codes]]] = members[scores == peaks[codes]]
    points, lenders = ranking.zeros(), np.full(ranking.size, NONE)
    points[members], lenders[members] = (peaks[codes] - scores) * np.float32(EPISODE_PULL), leaders[codes]
    ranking.award("episodes", points, finds=True, lenders=lenders)


def substance(ranking: Ranking) -> None:
    """Among the turns of episodes, a long one is likelier to say something than "Thanks!" is."""
    if not len(members := _turns(ranking)):
        return
    lengths = np.log1p(ranking.index.lexicon.postings.lengths[members])
    points = ranking.zeros()
    points[members] = np.minimum(lengths - lengths.mean(), MOST_SUBSTANCE) * np.float32(SUBSTANCE_POINTS)
    ranking.award("substance", points)
