"""Groups findings that say much the same, without a language model."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from synaptide.index.arrays import Floats
from synaptide.index.lexicon import spellings
from synaptide.index.terms import terms
from synaptide_adapters.encoders.base import unit
from synaptide_schema.rows import Fact

RECURRING = 3
"""How many findings make a concept."""
ALIKE_IN_MEANING, ALIKE_IN_WORDS = 0.55, 0.4
RELATED = 0.6
"""The share of that likeness from which two concepts are related."""
_MOST_RELATED = 3
_TITLE_WORDS = 4
_VOCABULARY = 2048


class Cluster(NamedTuple):
    members: list[Fact]
    """The most typical first."""
    related: list[int]

    @property
    def title(self) -> str:
        spelled = [spellings(member) for member in self.members]
        shared = Counter(term for words in spelled for term in words)
        names = {term: word for words in reversed(spelled) for term, word in words.items()}
        return ", ".join(names[term] for term, count in shared.most_common(_TITLE_WORDS) if count > 1)


def word_vectors(facts: Sequence[Fact]) -> Floats:
    """For when there is no model. A word that only one finding has makes it less like the others, and no more."""
    wordings = [set(terms(fact.text)) for fact in facts]
    shared = Counter(term for wording in wordings for term in sorted(wording)).most_common(_VOCABULARY)
    columns = {term: column for column, (term, _) in enumerate(shared)}
    vectors = np.zeros((len(facts), len(columns)), np.float32)
    for row, wording in enumerate(wordings):
        vectors[row, [columns[term] for term in wording if term in columns]] = max(len(wording), 1) ** -0.5
    return vectors


def cluster(facts: Sequence[Fact], vectors: Floats, alike: float) -> list[Cluster]:
    """Each group forms round the finding with most like it, so that no chain of near misses joins two subjects."""
    likeness = vectors @ vectors.T
    near, free = likeness >= alike, np.ones(len(facts), np.bool_)
    counts, groups = near.sum(axis=1), []
    while len(facts) and counts[centre := int((counts * free).argmax())] * free[centre] >= RECURRING:
        members = np.flatnonzero(near[centre] & free)
        groups.append(members[np.argsort(-likeness[np.ix_(members, members)].sum(axis=1), kind="stable")])
        free[[centre, *members]] = False
        counts -= near[:, members].sum(axis=1)
    if not groups:
        return []
    centres = unit(np.stack([vectors[members].mean(axis=0) for members in groups]))
    kinship = centres @ centres.T
    np.fill_diagonal(kinship, -1)
    return [
        Cluster(
            [facts[member] for member in members],
            [int(other) for other in np.argsort(-row)[:_MOST_RELATED] if row[other] >= RELATED * alike],
        )
        for members, row in zip(groups, kinship, strict=True)
    ]
