"""The one item that some words name best, for linking a fact to it."""

import numpy as np

from synaptide.core.view import View
from synaptide.index.filters import EVERYTHING, allowed
from synaptide.index.query import read_query
from synaptide.index.search_index import SearchIndex
from synaptide_schema.ids import FACTS
from synaptide_schema.rows import Item
from synaptide_schema.times import now


def best_match(view: View, words: str, source: str | None = None, other_than: str | None = None) -> Item | None:
    """The best match by words alone, within `source` and the facts of no project if a source is given."""
    index = view.index(SearchIndex)
    query = read_query(words, now(), index.lexicon.postings, ())
    scores = np.zeros(index.catalogue.size, np.float32)
    for term, weight in query.weights.items():
        slots, strengths = index.lexicon.postings.matches(term)
        scores[slots] += strengths * np.float32(weight)
    scores[list(index.lexicon.bearers("".join(word.plain for word in query.words)))] += 1
    scores *= allowed(view, EVERYTHING, query.now)
    if other_than in view.slots:
        scores[view.slots[other_than]] = 0
    if source:
        own = scores * index.catalogue.scopes.among([source], len(scores))
        scores = own if own.any() else scores * index.catalogue.scopes.among([FACTS], len(scores))
    return index.item(int(scores.argmax())) if scores.any() else None
