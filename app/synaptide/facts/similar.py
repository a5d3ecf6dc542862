"""Finds the facts that a new one may contradict."""

import numpy as np

from synaptide.core.brain import Brain
from synaptide.core.view import scope_of
from synaptide.index.arrays import highest
from synaptide.index.embedded_text import text_to_embed
from synaptide.index.embeddings import ENCODED_CHARS
from synaptide.index.filters import EVERYTHING, allowed
from synaptide.index.search_index import SearchIndex
from synaptide.index.terms import terms
from synaptide_schema.api.facts import Similar
from synaptide_schema.ids import FACTS
from synaptide_schema.rows import Item
from synaptide_schema.times import now

MOST_SIMILAR = 5
SIMILAR_CANDIDATES = 30
ALIKE = 0.55
"""The mean of two facts' similarity in meaning and their overlap in words, from which one may contradict the other."""
ALIKE_IN_MEANING = 0.7


def similar_facts(brain: Brain, id: str) -> list[Similar]:
    """The live facts that say nearly the same as this one, and so may contradict it."""
    with brain.reading() as view:
        if not (fact := view.record.facts.get(id)):
            return []
        index = view.index(SearchIndex)
        catalogue, embeddings, postings = index.catalogue, index.embeddings, index.lexicon.postings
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
        if encoder := embeddings.encoder:
            [vector] = encoder.encode([text_to_embed(fact)[:ENCODED_CHARS]])
            meaning = embeddings.similarity(embeddings.items.cosines(vector, rivals, shared))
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
        return [Similar(id=item.id, text=item.text[:ENCODED_CHARS]) for item in map(index.item, best)]


def _wording(item: Item) -> set[str]:
    return set(terms(text_to_embed(item)[:ENCODED_CHARS]))
