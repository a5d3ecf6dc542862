"""Whether anything stored is likely to answer."""

import math

from synaptide.index.arrays import Floats
from synaptide.search.ranking import Ranking

LIKELY = 0.3
"""The relevance from which a text may answer."""
SMALL_BRAIN = 2000
CHANCE_A_TENFOLD = 0.03
"""Among ten times as many texts, the best that fits by chance fits this much better."""
COVERAGE_WORTH = 0.3
LIKELY_BY_WORDS = 0.2
"""The share of the query's terms that a text without a vector must hold."""


def relevance(ranking: Ranking) -> Floats:
    """How well each text fits the query on its own, on a scale that does not depend on the other texts."""
    by_words = ranking.coverage * (LIKELY / LIKELY_BY_WORDS) * ~ranking.has_vector
    fit: Floats = (ranking.similarity + COVERAGE_WORTH * ranking.coverage) * ranking.has_vector + by_words
    return fit


def is_confident(ranking: Ranking) -> bool:
    if not ranking.found.any():
        return False
    chance = CHANCE_A_TENFOLD * math.log10(max(int(ranking.allowed.sum()) / SMALL_BRAIN, 1))
    is_answered = bool(ranking.named) or ranking.answered_by_hint or ranking.is_about_the_code
    return is_answered or float(relevance(ranking).max()) >= LIKELY + chance
