"""Whether two facts say the same or may contradict each other, judged by their words, links and topics."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import permutations
from typing import Literal, NamedTuple

import numpy as np

from synaptide.core.view import View
from synaptide.facts.clauses import NEGATION, clause_of
from synaptide.facts.contradicting import contradict
from synaptide.facts.marks import marks_of
from synaptide.index.arrays import Mask
from synaptide.index.search_index import SearchIndex
from synaptide.index.terms import analyse, terms, words_in
from synaptide_schema.entries import Compatible
from synaptide_schema.ids import digest
from synaptide_schema.rows import CONCEPT, Fact, Link

_COMPARED_CHARS = 600
"""A longer text says too many things to be judged as one statement."""
_CANDIDATES = 20
_MOST_RIVALS = 3
_LEAST_OVERLAP = 0.3
"""Two statements with a smaller overlap in words are not worth parsing."""
_NO_STATEMENTS = ("session", "benchmark", CONCEPT)
_VALUE = re.compile(r"(?<![\w-])--?\w+|(?<![A-Za-z_])\d+(?:[.:]\d+)*|!?[^\w\s.,;:!?'’\"`()\[\]/-]+")
"""Flags, numbers, operators and signs, on any of which a statement may turn."""
_DIRECTIONS = frozenset(("from", "to", "than"))
_FILLERS = frozenset(terms("use now always must all every please currently move switch go still"))


class _Statement(NamedTuple):
    words: tuple[str, ...]
    values: tuple[str, ...]
    is_negated: bool
    order_tells: bool


@lru_cache(maxsize=8192)
def _statement(text: str) -> _Statement:
    written = words_in(NEGATION.sub(" ", _VALUE.sub(" ", text)))
    words = tuple(word.terms[-1] for word in map(analyse, written) if word.terms and word.terms[-1] not in _FILLERS)
    is_negated = bool(NEGATION.search(text))
    return _Statement(words, tuple(_VALUE.findall(text)), is_negated, is_negated or not _DIRECTIONS.isdisjoint(written))


def agreement(first: str, second: str) -> Literal["same", "conflict"] | None:
    if max(len(first), len(second)) > _COMPARED_CHARS:
        return "same" if first == second else None
    if _VALUE.findall(first) != _VALUE.findall(second):  # They are not the same, so their words need no comparing.
        return "conflict" if contradict(clause_of(first), clause_of(second)) else None
    one, other = _statement(first), _statement(second)
    ours, theirs = set(one.words), set(other.words)
    overlap = 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)
    if ours and ours == theirs and one[1:3] == other[1:3]:
        return "conflict" if _swaps_roles(one, other) else "same"
    if overlap >= _LEAST_OVERLAP and contradict(clause_of(first), clause_of(second)):
        return "conflict"
    return None


def _swaps_roles(one: _Statement, other: _Statement) -> bool:
    """As in "A calls B" and "B calls A", or "uv, not pip" and "pip, not uv"."""
    moved = [place for place, (a, b) in enumerate(zip(one.words, other.words, strict=False)) if a != b]
    is_swap = len(moved) == 2 and moved[1] - moved[0] > 1
    return is_swap or (bool(moved) and (one.order_tells or other.order_tells))


class Group(NamedTuple):
    """Facts that take one place in what an agent is told."""

    facts: list[Fact]
    """One, or several that may contradict each other, the newest first."""
    repeats: list[Fact]
    """Those that only say again what one of them says."""
    settled: frozenset[Compatible] = frozenset()
    """The pairs among them that somebody has said both hold."""

    unrelated: frozenset[tuple[str, str]] = frozenset()
    """The ids of the pairs among them that are linked to different code, in both orders."""

    def rivals_of(self, fact: Fact) -> list[str]:
        others = (other for other in self.facts if other != fact and compatible(fact, other) not in self.settled)
        return [other.id for other in others if (fact.id, other.id) not in self.unrelated and _conflict(fact, other)]


def _conflict(fact: Fact, other: Fact) -> bool:
    return agreement(fact.text, other.text) == "conflict" and not _differ_in_topic(fact, other)


def _differ_in_topic(fact: Fact, other: Fact) -> bool:
    """A topic that only adds words to another, as "job queue" does to "queue", may name the same thing."""
    ours, theirs = set(terms(fact.topic or "")), set(terms(other.topic or ""))
    return bool(ours - theirs and theirs - ours)


def compatible(fact: Fact, other: Fact) -> Compatible:
    first, second = sorted((fact, other), key=lambda each: each.id)
    return Compatible((first.id, second.id), digest(first.text, second.text))


def grouped(view: View, facts: Iterable[Fact], allowed: Mask) -> list[Group]:
    """Each fact with those among the `allowed` slots that repeat it or may contradict it. None is in two groups."""
    groups, placed = [], set[str]()
    for fact in facts:
        if fact.id in placed:
            continue
        group = Group([fact], [])
        for other in _alike(view, fact, allowed):
            verdict = None if other.id in placed else agreement(fact.text, other.text)
            if verdict and any(_repeats(view, other, each) for each in group.facts):
                group.repeats.append(other)
            elif verdict == "conflict" and len(group.facts) <= _MOST_RIVALS and not _differ_in_topic(fact, other):
                group.facts.extend([other] if compatible(fact, other) not in view.at(Compatible, fact.id) else ())
        group.facts.sort(key=lambda each: (each.at, each.sequence), reverse=True)
        placed.update(each.id for each in (*group.facts, *group.repeats))
        settled = frozenset(pair for each in group.facts for pair in view.at(Compatible, each.id))
        pairs = permutations(group.facts, 2)
        unrelated = frozenset((a.id, b.id) for a, b in pairs if _are_about_other_code(view, _subjects(view, a), b))
        groups.append(group._replace(settled=settled, unrelated=unrelated))
    return groups


def _repeats(view: View, fact: Fact, other: Fact) -> bool:
    return agreement(fact.text, other.text) == "same" and marks_of(view, fact) == marks_of(view, other)


def _alike(view: View, fact: Fact, allowed: Mask) -> list[Fact]:
    """The statements that share most words with this one, unless they are about other code."""
    if not _is_a_statement(fact):
        return []
    index, words = view.index(SearchIndex), set(terms(fact.text[:_COMPARED_CHARS]))
    if not words:
        return []
    held = np.concatenate([index.lexicon.postings.counts(term)[0] for term in words])
    slots, shared = np.unique(held[index.catalogue.is_fact[held] & allowed[held]], return_counts=True)
    nearest = slots[np.argsort(-shared, kind="stable")[:_CANDIDATES]]
    own, others = _subjects(view, fact), map(index.item, nearest.tolist())
    return [
        other
        for other in others
        if isinstance(other, Fact) and other != fact and _is_a_statement(other)
        if not (fact.project and other.project and fact.project != other.project)
        if not _are_about_other_code(view, own, other)
    ]


def _are_about_other_code(view: View, own: set[str], other: Fact) -> bool:
    """Tells whether a fact with the links `own` and another fact are both linked, and to different code."""
    theirs = _subjects(view, other) if own else set()
    return bool(theirs) and not _overlap(view, own, theirs)


def _is_a_statement(fact: Fact) -> bool:
    """A turn of a conversation is none."""
    return fact.kind not in _NO_STATEMENTS and not (fact.episode and fact.author)


def _subjects(view: View, fact: Fact) -> set[str]:
    return {link.end for link in view.at(Link, fact.id) if link.start == fact.id}


def _overlap(view: View, own: set[str], theirs: set[str]) -> bool:
    """A fact about a file may bear on one about a symbol in it."""
    nodes = [[node for id in ids if (node := view.record.nodes.get(id))] for ids in (own, theirs)]
    return bool(own & theirs) or any(a.file == b.file and (a.is_file or b.is_file) for a in nodes[0] for b in nodes[1])
