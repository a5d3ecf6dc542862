"""The second hop: from the best prose to whatever shares its rare names, or bears one as its title."""

import math
import re

import numpy as np

from synaptide.index.arrays import Floats, highest
from synaptide.index.catalogue import NONE
from synaptide.index.terms import WORD, analyse, terms
from synaptide.search.ranking import Ranking
from synaptide_schema.rows import Fact, Item
from synaptide_schema.symbols import CODE

SEEDS = 5
SEED_SPREAD = 2.0
"""A seed this many points behind the best lends 1/e as much."""
SHARED_NAME_POINTS = 4.0
TITLE_POINTS = 3.0
REMAINDER_POINTS = 5.0
"""For the query's words that the seed lacks: the other half of a question in two hops."""
SEED_POINTS = 3.0
CEILING = 0.98
"""What a mention finds stays behind the best hit."""
READ_CHARS = 3000
MOST_HOLDERS = 200
TITLES_READ = 100

_CAPITALISED = re.compile(r"(?<!\w)(?=[^\W\d_a-z])\w+(?:[ -](?:of |de )?(?=[^\W\d_a-z])\w+)*")


def mentions(ranking: Ranking) -> None:
    best = ranking.best(SEEDS).tolist()
    items = {slot: ranking.index.item(slot) for slot in best}
    # A question that finds code takes its second hop along calls, in `fitted`.
    finds_code = ranking.is_on["fitted"] and any(item.kind == CODE and item.file for item in items.values())
    seeds = [slot for slot, item in items.items() if item.text and not (finds_code and item.file)]
    if not seeds:
        return
    points, bonus, lenders = ranking.zeros(), ranking.zeros(), np.full(ranking.size, NONE)
    for seed in seeds:
        trust = np.exp((ranking.scores[seed] - ranking.scores[best[0]]) / np.float32(SEED_SPREAD))
        ties = _ties(ranking, ranking.index.item(seed))
        ties[seed] = 0
        gains = (ties + (ties > 0) * _remainder(ranking, seed)) * trust
        lenders[gains > points] = seed
        np.maximum(points, gains, out=points)
        bonus[seed] = trust * SEED_POINTS
    if points.any():
        first = best[0]
        ceiling = (ranking.scores[first] + bonus[first]) * np.float32(CEILING)
        points = np.clip(ceiling - ranking.scores, 0, points + bonus)
        points[first], lenders[first] = bonus[first], NONE
        ranking.award("mentions", points, finds=True, lenders=lenders)


def _ties(ranking: Ranking, seed: Item) -> Floats:
    """Points for sharing a name with the seed. Names that the query has have been counted already."""
    postings, asked = ranking.index.lexicon.postings, ranking.query.weights.keys()
    shared = ranking.zeros()
    mentioned: set[str] = set()
    for name in _names(seed):
        parts = set(terms(name))
        if parts <= asked:
            continue
        if min(map(postings.frequency, parts)) > MOST_HOLDERS:
            continue
        mentioned |= parts - asked
        holders = postings.holders(parts)
        if len(holders) > 1:
            rarity = 1 - math.log(len(holders) - 1) / math.log(postings.texts)
            shared[holders] = np.maximum(shared[holders], rarity)
    points = shared * np.float32(SHARED_NAME_POINTS)
    for slot in highest(shared, TITLES_READ):
        if shared[slot] and (title := set(terms(_title(ranking.index.item(slot))))) & mentioned:
            share = sum(map(postings.weight, title & mentioned)) / sum(map(postings.weight, title))
            points[slot] += TITLE_POINTS * share * postings.rarity(title)
    return points


def _title(item: Item) -> str:
    return (item.title if isinstance(item, Fact) else item.label) or ""


def _names(item: Item) -> set[str]:
    """Identifiers, and runs of capitalised words. In an episode those are mostly greetings, and are left out."""
    text = f"{_title(item)}\n{item.text[:READ_CHARS]}"
    identifiers = {word for word in WORD.findall(text) if word[0].isalpha() and analyse(word).is_compound}
    if isinstance(item, Fact) and item.episode:
        return identifiers
    return identifiers | {name for name in _CAPITALISED.findall(text) if name[0].isupper()}


def _remainder(ranking: Ranking, seed: int) -> Floats:
    points = ranking.zeros()
    for term, (slots, strengths) in ranking.matches.items():
        lacking = 1 - float(strengths[slots == seed].sum())
        if lacking > 0:
            points[slots] += strengths * np.float32(ranking.query.weights[term] * lacking * REMAINDER_POINTS)
    return points
