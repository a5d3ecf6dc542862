"""Searching, and the two lookups that remembering needs."""

import numpy as np

from synaptide.brain import Brain
from synaptide.core.view import View, scope_of
from synaptide.learning.query_log import log_query
from synaptide.retrieval.arrays import highest
from synaptide.retrieval.confidence import is_confident
from synaptide.retrieval.hits import add_snippets, take_hits
from synaptide.retrieval.index import SearchIndex
from synaptide.retrieval.meanings import text_to_embed
from synaptide.retrieval.notices import notice
from synaptide.retrieval.pipeline import ENCODED_CHARS, allowed, rank
from synaptide.retrieval.query import read_query
from synaptide.retrieval.terms import terms
from synaptide_schema.api.facts import Similar
from synaptide_schema.api.finding import Finding, Found, Search
from synaptide_schema.ids import FACTS
from synaptide_schema.rows import Item
from synaptide_schema.times import now

MOST_SIMILAR = 5
SIMILAR_CANDIDATES = 30
ALIKE = 0.55
"""The mean of two facts' similarity in meaning and their overlap in words, from which one may contradict the other."""
ALIKE_IN_MEANING = 0.7
EVERYTHING = Finding.model_construct(query="")


def search(brain: Brain, request: Search) -> Found:
    with brain.reading() as view:
        ranking = rank(view, brain.settings, request, by_file=request.group_by == "file")
        found = Found(hits=take_hits(ranking, request.limit), confident=is_confident(ranking), notice=notice(ranking))
        if request.snippets:
            add_snippets(ranking, found["hits"])
    log_query(brain, request.user, request.query, [hit["id"] for hit in found["hits"]])
    return found


def pending_embeddings(view: View) -> int:
    return view.index(SearchIndex).meanings.pending


def best_match(view: View, words: str, source: str | None = None, other_than: str | None = None) -> Item | None:
    """The best match by words alone, in `source` if anything there matches."""
    index = view.index(SearchIndex)
    query = read_query(words, now(), index.lexicon.postings, (), None)
    scores = np.zeros(index.catalogue.size, np.float32)
    for term, weight in query.weights.items():
        slots, strengths = index.lexicon.postings.matches(term)
        scores[slots] += strengths * np.float32(weight)
    scores[list(index.lexicon.bearers("".join(word.plain for word in query.words)))] += 1
    scores *= allowed(view, EVERYTHING, query.now)
    if other_than in view.slots:
        scores[view.slots[other_than]] = 0
    if source and (preferred := scores * index.catalogue.scopes.among([source], len(scores))).any():
        scores = preferred
    return index.item(int(scores.argmax())) if scores.any() else None


def similar_facts(brain: Brain, id: str) -> list[Similar]:
    """The live facts that say nearly the same as this one, and so may contradict it."""
    with brain.reading() as view:
        if not (fact := view.record.facts.get(id)):
            return []
        index = view.index(SearchIndex)
        catalogue, meanings, postings = index.catalogue, index.meanings, index.lexicon.postings
        rivals = allowed(view, EVERYTHING, now()) & catalogue.is_fact[: catalogue.size]
        if fact.project:
            rivals &= catalogue.scopes.among([scope_of(fact), FACTS], catalogue.size)
        rivals[view.slots[id]] = False
        if not rivals.any():
            return []
        own = _wording(fact)
        shared = np.zeros(catalogue.size, np.float32)
        for term in own:
            shared[postings.matches(term)[0]] += 1 / len(own)
        meaning = np.full(catalogue.size, -1, np.float32)
        if encoder := meanings.encoder:
            [vector] = encoder.encode([text_to_embed(fact)[:ENCODED_CHARS]])
            meaning = meanings.similarity(meanings.items.cosines(vector, rivals, shared))
        likeness = {}
        for slot in highest((shared + np.maximum(meaning, 0)) * rivals, SIMILAR_CANDIDATES).tolist():
            if rivals[slot]:
                other = _wording(index.item(slot))
                overlap = 2 * len(own & other) / max(len(own) + len(other), 1)
                has_vector = meaning[slot] > -1
                alike = (overlap + float(meaning[slot])) / 2 if has_vector else overlap
                if alike >= ALIKE or meaning[slot] >= ALIKE_IN_MEANING:
                    likeness[slot] = alike
        best = sorted(likeness, key=lambda slot: -likeness[slot])[:MOST_SIMILAR]
        return [Similar(id=item.id, text=item.text) for item in map(index.item, best)]


def _wording(item: Item) -> set[str]:
    return set(terms(text_to_embed(item)[:ENCODED_CHARS]))
