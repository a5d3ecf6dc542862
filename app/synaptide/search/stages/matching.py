"""The stages that compare the query with each text on its own."""

import re
from functools import lru_cache

import numpy as np

from synaptide.index.arrays import Floats, highest
from synaptide.index.roles import module_of
from synaptide.index.terms import plain_words
from synaptide.index.vectors import UNKNOWN
from synaptide.search.ranking import Ranking
from synaptide_adapters.encoders.base import Encoder
from synaptide_schema.rows import Fact, Node
from synaptide_schema.symbols import CODE, symbol_props

WORD_POINTS = 5.0
VECTOR_POINTS = 6.0
NAME_POINTS = 2.0
WHOLE_QUERY_NAME_POINTS = 4.0
SIMILARITY_OF_ALL_WORDS = 0.6
"""An item that never gets a vector is taken to be this similar, if it holds all of the query's words."""

SYNONYMS_A_TERM = 12
LEAST_SYNONYM = 0.4
"""The similarity above which one word stands in for another, the more so the higher it is."""
NEW_WORDS_A_QUERY = 8

_QUALIFIED_NAME = re.compile(r"(\w+(?:(?:\.|::|#)\w+)+)[?!]?(?:\(\)|/\d+)?")

RANK_DAMPING = 60
RANKS_FUSED = 1000


def words(ranking: Ranking) -> None:
    """BM25 over stemmed words and the parts of identifiers, as a share of what the query asks for."""
    points = ranking.zeros()
    for term, weight in ranking.query.weights.items():
        slots, strengths = ranking.index.lexicon.postings.matches(term)
        kept = ranking.allowed[slots]
        slots, strengths = ranking.matches[term] = slots[kept], strengths[kept]
        points[slots] += strengths * np.float32(weight * WORD_POINTS)
        ranking.coverage[slots] += np.minimum(strengths, 1) * np.float32(weight)
    ranking.award("words", points, finds=True)


def synonyms(ranking: Ranking) -> None:
    """A fact that lacks one of the query's words gets part of its points for a word of like meaning."""
    embeddings, postings = ranking.index.embeddings, ranking.index.lexicon.postings
    if ranking.query.vector is None or not ranking.matches or not len(embeddings.words):
        return
    facts = ranking.allowed & ranking.index.catalogue.is_fact[: ranking.size]
    every_word = np.ones(len(embeddings.terms), np.bool_)
    points = ranking.zeros()
    for term, vector in _word_vectors(ranking).items():
        likeness = embeddings.similarity(embeddings.words.cosines(vector, every_word))
        own = ranking.zeros()
        own[ranking.matches[term][0]] = ranking.matches[term][1]
        best = own.copy()
        for number in highest(likeness, SYNONYMS_A_TERM):
            if likeness[number] > LEAST_SYNONYM:
                slots, strengths = postings.matches(embeddings.terms[number])
                strengths *= facts[slots] * (likeness[number] - LEAST_SYNONYM) / (1 - LEAST_SYNONYM)
                best[slots] = np.maximum(best[slots], strengths)
        points += (best - own) * np.float32(ranking.query.weights[term] * WORD_POINTS)
        slots = np.flatnonzero(best)
        ranking.matches[term] = slots, best[slots]
    ranking.award("synonyms", points, finds=True)


def _word_vectors(ranking: Ranking) -> dict[str, Floats]:
    embeddings = ranking.index.embeddings
    vectors: dict[str, Floats] = {}
    new: dict[str, str] = {}
    for word in ranking.query.words:
        # To the model one name is much like another, but Kenya does not stand in for Uganda.
        is_name = word.start > 0 and ranking.query.text[word.start].isupper()
        if len(word.terms) == 1 and word.plain.isalpha() and not is_name and (term := word.terms[0]) in ranking.matches:
            vector = embeddings.words.get(embeddings.word_numbers.get(term, -1))
            if vector is not None:
                vectors[term] = vector
            elif len(new) < NEW_WORDS_A_QUERY and not len(ranking.matches[term][0]):
                new[term] = word.plain
    if new and (encoder := embeddings.encoder):
        vectors.update(zip(new, _encode_words(encoder, tuple(new.values())), strict=True))
    return vectors


@lru_cache(maxsize=1024)
def _encode_words(encoder: Encoder, words: tuple[str, ...]) -> Floats:
    return encoder.encode(words)


def vectors(ranking: Ranking) -> None:
    """The similarity in meaning of the query and a text's best piece."""
    if ranking.query.focused is None:
        return
    embeddings = ranking.index.embeddings
    cosines = ranking.index.vectors.cosines(
        ranking.query.focused, ranking.allowed, ranking.scores / np.float32(VECTOR_POINTS)
    )
    measured, by_words = cosines > UNKNOWN, ranking.index.catalogue.by_words[: ranking.size]
    known = ranking.has_vector = measured | by_words
    ranking.similarity = embeddings.similarity(cosines) * measured
    ranking.similarity += ranking.coverage * by_words * np.float32(SIMILARITY_OF_ALL_WORDS)
    ranking.found |= measured
    # A text that still waits for its vector is taken to be as like the query as its words suggest.
    likeness = np.where(known, np.maximum(ranking.similarity, 0), np.sqrt(ranking.coverage) * np.float32(0.7))
    ranking.award("vectors", likeness * np.float32(VECTOR_POINTS))


def rank_fusion(ranking: Ranking) -> None:
    """Replaces the sum of the scores so far with reciprocal rank fusion, on the same scale."""
    fused = ranking.zeros()
    for stage, most in (("words", WORD_POINTS), ("vectors", VECTOR_POINTS)):
        if stage in ranking.parts:
            order = highest(ranking.parts[stage], RANKS_FUSED)
            order = order[ranking.parts[stage][order] > 0]
            fused[order] += most * RANK_DAMPING / (RANK_DAMPING + np.arange(len(order)))
    ranking.award("rank_fusion", fused - ranking.scores)


def names(ranking: Ranking) -> None:
    """The query holds a fact's title or a symbol's name. A common word is a symbol's name only as the whole query."""
    query, lexicon = ranking.query, ranking.index.lexicon
    points: dict[int, float] = {}
    for start, end, bearers in lexicon.mentions([word.plain for word in query.words]):
        run = query.words[start:end]
        is_whole = len(run) == len(query.words)
        is_identifier = any(word.is_compound for word in run)
        rarity = lexicon.postings.rarity([term for word in run for term in word.terms])
        for slot in bearers:
            if not ranking.allowed[slot]:
                continue
            if is_whole or is_identifier or len(run) > 1 or isinstance(ranking.index.item(slot), Fact):
                points[slot] = max(points.get(slot, 0), WHOLE_QUERY_NAME_POINTS if is_whole else NAME_POINTS * rarity)
            if is_whole or (is_identifier and len(run) == 1):
                ranking.named.add(slot)
    for slot in _named_with_their_owners(ranking):
        points[slot] = 2 * WHOLE_QUERY_NAME_POINTS  # A heading in the documents may have the very same words.
        ranking.named.add(slot)
    ranking.award_some("names", points, finds=True)


def _named_with_their_owners(ranking: Ranking) -> list[int]:
    """Returns the symbols that the whole query names by a path, as `Cart.total`, `shop::total` or `Cart.total/2` do."""
    found = _QUALIFIED_NAME.fullmatch(ranking.query.text.strip())
    if not found:
        return []
    *owners, name = plain_words(found[1])
    slots = []
    for slot in ranking.index.lexicon.bearers(name):
        item = ranking.index.item(slot)
        props = symbol_props(item) if ranking.allowed[slot] and item.kind == CODE and isinstance(item, Node) else None
        if props:
            own_owners = plain_words(props.qualified)[:-1]
            in_its_module = [*plain_words(" ".join(module_of(item.file))), *own_owners]
            slots += [slot] if owners in (own_owners[-len(owners) :], in_its_module[-len(owners) :]) else []
    return slots
