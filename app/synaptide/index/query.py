"""A query, read once for all the stages."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from synaptide.index.arrays import Floats
from synaptide.index.postings import Postings
from synaptide.index.terms import WORD, analyse, plain_words
from synaptide_adapters.encoders.base import Reading, unit

MOST_WORDS = 400
MOST_TERMS = 48
"""Of a longer query, such as a pasted traceback, the rarest terms that anything holds are used."""
AUTHOR_TERM_WEIGHT = 0.2
"""People seldom say their own name, so a name that picks out an author counts for little as a word."""
FOCUS = 2.0
"""How much the vector of the query's rare words counts beside the model's own."""


class QueryWord(NamedTuple):
    plain: str
    terms: tuple[str, ...]
    is_compound: bool
    start: int
    end: int


@dataclass
class Query:
    text: str
    now: float
    words: list[QueryWord]
    weights: dict[str, float]
    """Each term's share of what the query asks for. They add up to 1."""
    authors: list[str]
    vector: Floats | None = None
    """As the model read it; None when there is no model, or the search is by keyword."""
    focused: Floats | None = None
    """Leaning toward its rare words."""

    def take(self, reading: Reading) -> None:
        self.vector, self.focused = reading.vector, _focused(reading, self.words, self.weights)


def read_query(text: str, now: float, postings: Postings, authors: Iterable[str]) -> Query:
    words = [QueryWord(*analyse(match.group()), *match.span()) for match in WORD.finditer(text)]
    named, name_words = _named_authors(text, words[:MOST_WORDS], authors)
    name_terms = {term for word in name_words for term in word.terms}
    weights = {
        term: postings.weight(term) * (AUTHOR_TERM_WEIGHT if term in name_terms else 1)
        for word in words
        for term in word.terms
    }
    if len(weights) > MOST_TERMS:
        best = sorted(weights, key=lambda term: (not postings.frequency(term), -weights[term]))[:MOST_TERMS]
        weights = {term: weights[term] for term in best}
    total = sum(weights.values())
    weights = {term: weight / total for term, weight in weights.items()}
    return Query(text, now, words[:MOST_WORDS], weights, named)


def _named_authors(text: str, words: list[QueryWord], authors: Iterable[str]) -> tuple[list[str], list[QueryWord]]:
    """The authors that the query names, by full or first name, and the words that do so.

    An author may be called `user` or `Will`, so a lower-case word is a name only where the words around it say so.
    """
    named, used = [], []
    for author in authors:
        name = plain_words(author.partition("@")[0] or author)
        for place, word in enumerate(words):
            if name and word.plain == name[0]:
                is_full = [other.plain for other in words[place : place + len(name)]] == name
                introduced = _INTRODUCES.search(text, max(0, word.start - len("according to ")), word.start)
                capitalised = text[word.start].isupper() and (word.terms or place)
                if introduced or capitalised or text.startswith(("'s", "’s"), word.end) or (is_full and name[1:]):
                    named.append(author)
                    used += words[place : place + (len(name) if is_full else 1)]
                    break
    return named, used


_INTRODUCES = re.compile(r"(?:@|\b(?:did|does|has|by|from|according to) )$", re.IGNORECASE)


def _focused(reading: Reading, words: list[QueryWord], weights: dict[str, float]) -> Floats:
    if reading.tokens is None:
        return reading.vector
    emphasis = np.zeros(max((end for _, end in reading.offsets), default=0) + 1, np.float32)
    for word in words:
        emphasis[word.start : word.end] = max((weights.get(term, 0) for term in word.terms), default=0)
    per_token = np.array([emphasis[end - 1] if end > start else 0 for start, end in reading.offsets], np.float32)
    return unit(reading.vector + np.float32(FOCUS) * unit(per_token @ reading.tokens))
