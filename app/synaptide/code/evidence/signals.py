"""Describes each statement that a fact may speak of by some numbers, from which `choosing` tells how likely that is."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from synaptide.code.evidence.passages import Passage, passage_of
from synaptide.code.evidence.reach import IN_THE_FILE, MOST_STEPS, Tie
from synaptide.code.text import props_of
from synaptide.core.view import View
from synaptide.index.terms import terms
from synaptide_adapters.extractors.outline import CALLABLE, CLASS, CONSTANT
from synaptide_schema.rows import Node
from synaptide_schema.symbols import bare_name

COMMON_TERMS = frozenset(
    terms(
        """after all also always before call default down each else error even every false first get here instead int
        just last make more most need never new nil none note null one only other otherwise out own rather return run
        same self set since so still string than true try type unless up use value way because without"""
    )
)
"""So many facts and so much code have these that they say little."""
_COMMON_WORTH = 0.3
_PREFIX_WORTH = 0.6
"""How much an abbreviation counts, such as `auth` for "authorization"."""
_SHORTEST_PREFIX = 3
_DOC_WORTH = 0.5
_MOST_SYMBOLS = 16
_LITERAL = re.compile(r"(?<!\w)(?:\d|[tT]rue\b|[fF]alse\b)")
_OPERATOR = re.compile(r"[<>!=] =| [<>] |& &|\| \||! |\b(?:not|and|or)\b")

Matches = Mapping[str, float]
"""For each of a fact's terms that a text has, how well it has it: 1 for the term itself."""


class Signals(NamedTuple):
    """A score is the sum of the worth of the fact's terms in a text. A share is that, over the best one's."""

    score: float
    share: float
    share_of_conditions: float
    """The best share of the two statements that it stands in."""
    share_of_neighbours: float
    score_of_comments: float
    has_a_stated_number: float
    has_a_literal: float
    has_an_operator: float
    log_tokens: float
    is_a_signature: float
    share_of_symbol: float
    part_of_name_said: float
    score_of_doc: float
    log_statements: float
    is_in_a_constant: float
    is_in_a_class: float
    is_read: float
    is_a_default: float
    is_in_the_same_file: float
    is_guessed: float
    is_far: float
    is_only_in_the_file: float
    """The linked symbol is not known to use it."""


class Candidate(NamedTuple):
    node: Node
    place: int
    signals: Signals


class _Symbol(NamedTuple):
    passage: Passage
    code: list[Matches]
    comments: list[Matches]
    name: Matches
    doc: Matches


class Candidates:
    """Compares a fact's text with the statements of some symbols. A file's own have no tie."""

    def __init__(self, view: View, said: str, linked: Node, ties: Mapping[Node, Tie | None]) -> None:
        self._view, self._linked, self._ties = view, linked, ties
        self.terms = frozenset(terms(said))
        self.passages = {node: passage_of(view, node) for node in ties}
        starts = {term[:_SHORTEST_PREFIX] for term in self.terms}
        written = frozenset[str]().union(*(passage.all_terms for passage in self.passages.values()))
        found = ((term, self._find_matches(term)) for term in written if term[:_SHORTEST_PREFIX] in starts)
        self._matches_of = {term: matches for term, matches in found if matches}
        self._symbols = {node: self._compare(node) for node in self._likeliest() if self.passages[node].statements}
        texts = [each for symbol in self._symbols.values() for each in (*symbol.code, symbol.name)]
        holders, most = Counter(term for each in texts for term in each), math.log(len(texts) + 2)
        self._worth = {term: math.log(1 + (len(texts) + 1) / (holders[term] + 1)) / most for term in self.terms}
        """A term is worth more the fewer statements have it."""
        for term in self.terms & COMMON_TERMS:
            self._worth[term] *= _COMMON_WORTH

    def shared_terms(self, node: Node) -> set[str]:
        """Returns the fact's terms that the symbol's name, code or comments have, apart from the common ones."""
        return self._matches(self.passages[node].all_terms).keys() - COMMON_TERMS

    def _likeliest(self) -> list[Node]:
        """Returns the symbols that share the rarest terms with the fact. Only their statements are looked at."""
        shared = {node: self._matches(passage.all_terms) for node, passage in self.passages.items()}
        holders = Counter(term for each in shared.values() for term in each)

        def likelihood(node: Node) -> float:
            tie = self._ties[node]
            rare = (term for term in shared[node] if term not in COMMON_TERMS)
            score = math.fsum(shared[node][term] * math.log(1 + len(shared) / holders[term]) for term in rare)
            return (score + 1) / (tie.steps + 1 + (not tie.is_sure) if tie else 1)

        return sorted(shared, key=lambda node: (-likelihood(node), node.id))[:_MOST_SYMBOLS]

    def _find_matches(self, written: str) -> tuple[tuple[str, float], ...]:
        if written in self.terms:
            return ((written, 1.0),)
        if len(written) < _SHORTEST_PREFIX or written in COMMON_TERMS or not written.isalpha():
            return ()
        longer = (term for term in self.terms if len(term) > _SHORTEST_PREFIX)
        return tuple((term, _PREFIX_WORTH) for term in longer if term.startswith(written) or written.startswith(term))

    def _matches(self, written: Iterable[str]) -> Matches:
        known = self._matches_of.keys() & written
        return dict(sorted(pair for term in known for pair in self._matches_of[term])) if known else {}

    def _compare(self, node: Node) -> _Symbol:
        passage = self.passages[node]
        code, comments = (list(map(self._matches, each)) for each in (passage.code_terms, passage.remark_terms))
        if node.is_file:
            return _Symbol(passage, code, comments, {}, {})
        return _Symbol(passage, code, comments, self._matches(terms(bare_name(node))), self._matches(terms(node.text)))

    def _score(self, *texts: Matches) -> float:
        """A term that several of the texts have counts once."""
        best = texts[0] if len(texts) == 1 else dict(sorted(pair for each in texts for pair in each.items()))
        return math.fsum(self._worth[term] * fit for term, fit in best.items()) if best else 0.0

    def all(self) -> list[Candidate]:
        symbols = self._symbols
        scores = {node: list(map(self._score, symbol.code)) for node, symbol in symbols.items()}
        docs = {node: self._score(symbol.doc, *symbol.comments) for node, symbol in symbols.items()}
        wholes = {node: self._score(each.name, *each.code) + _DOC_WORTH * docs[node] for node, each in symbols.items()}
        best = max(map(max, scores.values()), default=0) or 1
        best_whole = max(wholes.values(), default=0) or 1
        return [
            candidate
            for node in symbols
            for candidate in self._of_a_symbol(node, scores[node], best, wholes[node] / best_whole, docs[node])
        ]

    def _of_a_symbol(
        self, node: Node, scores: list[float], best: float, share: float, doc: float
    ) -> Iterator[Candidate]:
        symbol, tie, props = self._symbols[node], self._ties[node], props_of(self._view, node)
        assert props
        statements = symbol.passage.statements
        has_a_signature = props.type in CALLABLE or props.type == CLASS
        is_a_signature = [has_a_signature and each.parent < 0 for each in statements]
        name_terms = len(set(terms(bare_name(node)))) or 1
        for place, statement in enumerate(statements):
            conditions = [scores[outer] for outer in symbol.passage.around(place) if not is_a_signature[outer]]
            neighbours = scores[max(place - 2, 0) : place] + scores[place + 1 : place + 3]
            signals = Signals(
                score=scores[place],
                share=scores[place] / best,
                share_of_conditions=max(conditions[:2], default=0) / best,
                share_of_neighbours=max(neighbours, default=0) / best,
                score_of_comments=0 if is_a_signature[place] else min(self._score(symbol.comments[place]), 2),
                has_a_stated_number=any(term[0].isdigit() and len(term) > 1 for term in symbol.code[place]),
                has_a_literal=bool(_LITERAL.search(statement.without_messages)),
                has_an_operator=bool(_OPERATOR.search(statement.without_messages)),
                log_tokens=math.log(2 + statement.without_messages.count(" ")),
                is_a_signature=is_a_signature[place],
                share_of_symbol=share,
                part_of_name_said=min(len(symbol.name) / name_terms, 1),
                score_of_doc=min(doc, 3),
                log_statements=math.log(len(statements)),
                is_in_a_constant=props.type == CONSTANT,
                is_in_a_class=props.type == CLASS,
                is_read=bool(tie and tie.is_read),
                is_a_default=bool(tie and place in tie.defaults),
                is_in_the_same_file=bool(tie and node.file == self._linked.file),
                is_guessed=bool(tie and not tie.is_sure and tie.steps != IN_THE_FILE),
                is_far=bool(tie and tie.steps == MOST_STEPS),
                is_only_in_the_file=bool(tie and tie.steps == IN_THE_FILE),
            )
            yield Candidate(node, place, signals)
