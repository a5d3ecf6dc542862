"""Picks the statements that a fact speaks of, beneath its symbol or in its file.

Two linear models give each statement a chance: that an edit which makes the fact false is there, and that a harmless
edit is. A statement is watched if the first is high against the second. `benchmarks/claims.py` fits and measures them.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from synaptide.code.evidence import weights
from synaptide.code.evidence.passages import Passage, is_parsed, passage_of, passages_in
from synaptide.code.evidence.reach import IN_THE_FILE, NEARBY_STEPS, candidates_for
from synaptide.code.evidence.signals import COMMON_TERMS, Candidates, Signals
from synaptide.code.text import props_of
from synaptide.core.view import View
from synaptide.index.terms import terms
from synaptide_adapters.extractors.outline import CONSTANT
from synaptide_schema.rows import Node
from synaptide_schema.symbols import bare_name


class _Bars(NamedTuple):
    rating: float
    """A statement is watched from this rating on. With less, more false facts are `changed`, and more true ones."""
    block: int
    """It is watched with all that stands within it, if together they are up to so many statements."""


_IN_CODE = _Bars(0.2, 3)
_IN_OTHER_FILES = _Bars(0.12, 10)
"""In settings a key has the fact's word, and the values that decide the fact are beneath it."""
_NEARBY_FROM = 0.02
"""Code that is more than two calls away makes a fact `nearby` only if one of its statements rates so high."""
_SHORT_PASSAGE = 8
"""A symbol with up to so many statements is watched whole if the fact has its name."""
_LONGEST_PINNED_BLOCK = 60
_TERMS_OF_A_NEIGHBOUR = 2
_WORD = re.compile(r"\w+")


Places = dict[Node, set[int]]
"""The places of some statements in the passage of each symbol."""


class Choice(NamedTuple):
    watched: dict[Node, list[str]]
    """The marks of the statements that are watched in each symbol. With none, all of the symbol is."""
    cues: set[str]
    around: set[Node]
    """The other symbols that the fact may rest on."""


def choose_beneath(view: View, said: str, node: Node) -> Choice:
    ties = candidates_for(view, node)
    candidates = Candidates(view, said, node, ties)
    ratings = _ratings(candidates, needs_a_word=True)
    own_terms = passage_of(view, node).all_terms
    # A symbol that is only in the same file must have something of the fact that the linked one lacks.
    beside = (each for each in ratings if ties[each].steps == IN_THE_FILE)
    unrelated = {each for each in beside if len(candidates.shared_terms(each) - own_terms) < _TERMS_OF_A_NEIGHBOUR}
    places = _likely_places(view, said, {n: r for n, r in ratings.items() if n not in unrelated}, candidates, _IN_CODE)
    around = {each for each, tie in ties.items() if tie.steps <= NEARBY_STEPS}
    for each, rated in ratings.items():
        if max(rated) >= _NEARBY_FROM and (ties[each].steps != IN_THE_FILE or candidates.shared_terms(each)):
            around.add(each)
    read = [each for each, tie in ties.items() if tie.is_read]
    cues = _cues(view, candidates.terms, around | places.keys(), places) if places else set()
    watched = _marks(view, candidates.terms, places)
    watched.update((constant, []) for constant in read)
    return Choice(watched, cues, around - watched.keys())


def choose_in_file(view: View, said: str, file: Node, pinned: Collection[int]) -> Choice:
    """`pinned` has the places of the statements that the fact was linked to. If nothing is chosen, the file is."""
    passages = passages_in(view, file)
    if pinned:
        passage = passage_of(view, file)
        blocks = [_pinned_block(passage, place, is_code=is_parsed(view, file)) for place in pinned]
        places = {file: set[int]().union(*blocks)}
        return Choice(_marks(view, frozenset(terms(said)), places), set(), set())
    candidates = Candidates(view, said, file, dict.fromkeys(passages))
    bars = _IN_CODE if is_parsed(view, file) else _IN_OTHER_FILES
    places = _likely_places(view, said, _ratings(candidates, needs_a_word=False), candidates, bars)
    if not places and not is_parsed(view, file):
        places = _places_with_a_word(view, file, candidates.terms)
    cues = _cues(view, candidates.terms, passages, places) if places else set()
    return Choice(_marks(view, candidates.terms, places), cues, set())


def chances(signals: NDArray[np.float64], model: Signals) -> NDArray[np.float64]:
    """Returns each statement's share of the edits. `signals` has a row for each statement."""
    scores = signals @ np.array(model)
    odds: NDArray[np.float64] = np.exp(scores - scores.max())
    return odds / float(odds.sum())


def _ratings(candidates: Candidates, needs_a_word: bool) -> dict[Node, list[float]]:
    """Rates each statement of each symbol. Nothing is rated if they have none of the fact's terms.

    With `needs_a_word`, numbers alone are not enough. In much code, any small number can be found somewhere.
    """
    shared = {term for node in candidates.passages for term in candidates.shared_terms(node)}
    is_spoken_of = any(not (needs_a_word and term.isdigit()) for term in shared)
    statements = candidates.all() if is_spoken_of else []
    ratings: dict[Node, list[float]] = {}
    if statements:
        signals = np.array([each.signals for each in statements], float)
        rated = chances(signals, weights.OF_BREAKING_EDITS) / np.sqrt(chances(signals, weights.OF_HARMLESS_EDITS))
        for statement, rating in zip(statements, rated.tolist(), strict=True):
            ratings.setdefault(statement.node, []).append(rating)
    return ratings


def _likely_places(
    view: View, said: str, ratings: Mapping[Node, list[float]], candidates: Candidates, bars: _Bars
) -> Places:
    """Returns the statements that rate high, in the symbols that share a word with the fact, and their constants."""
    written, places = set(_WORD.findall(said)), Places()
    for node in filter(candidates.shared_terms, ratings):
        name, passage, rated = bare_name(node), passage_of(view, node), ratings[node]
        is_named = name in written and (len(terms(name)) > 1 or f"{name}(" in said or f"`{name}`" in said)
        if is_named and len(rated) <= _SHORT_PASSAGE:
            likely = set(range(len(rated)))
        else:
            likely = {place for place, rating in enumerate(rated) if rating >= bars.rating}
        short_blocks = [block for block in map(passage.block, likely) if len(block) <= bars.block]
        if likely:
            places[node] = likely.union(*short_blocks)
    watched_code = (passage_of(view, node).statements[place].code for node in places for place in places[node])
    mentioned = set(" ".join(watched_code).split())
    for node, passage in candidates.passages.items():
        props = props_of(view, node) if bare_name(node) in mentioned else None
        if props and props.type == CONSTANT and 0 < len(passage.statements) <= _SHORT_PASSAGE:
            places[node] = set(range(len(passage.statements)))
    return places


def _places_with_a_word(view: View, file: Node, said: frozenset[str]) -> Places:
    """Returns each statement that has a word of the fact, with its block. Settings change too often to watch whole."""
    passage, words = passage_of(view, file), said - COMMON_TERMS
    blocks = [passage.block(place) for place, each in enumerate(passage.code_terms) if each & words]
    return {file: set[int]().union(*blocks)} if blocks else {}


def _cues(view: View, said: frozenset[str], nodes: Collection[Node], places: Places) -> set[str]:
    """Returns the fact's terms that no statement of these symbols has, apart from those that are watched."""
    cues = {term for term in said - COMMON_TERMS if len(term) > 1}
    for node in nodes:
        passage = passage_of(view, node)
        if node in places:
            cues.difference_update(*(each for place, each in enumerate(passage.cue_terms) if place not in places[node]))
        else:
            cues -= passage.all_terms
    return cues


def _pinned_block(passage: Passage, place: int, is_code: bool) -> range:
    """In code, a line within a callback stands for all of that callback. In settings it stands for its own block."""
    outer = [block for block in map(passage.block, passage.around(place)) if len(block) <= _LONGEST_PINNED_BLOCK]
    return outer[-1] if outer and is_code else passage.block(place)


def _marks(view: View, said: frozenset[str], places: Places) -> dict[Node, list[str]]:
    return {node: list(_marks_in(passage_of(view, node), said, places[node])) for node in sorted(places)}


def _marks_in(passage: Passage, said: frozenset[str], places: set[int]) -> Iterator[str]:
    """A block that is watched throughout takes one mark. The wording of a message counts if the fact has its words."""
    block_end = 0
    for place in sorted(places):
        marks, block = passage.marks[place], passage.block(place)
        if place >= block_end and len(block) > 1 and places.issuperset(block):
            yield marks.with_its_block
            block_end = block.stop
        if (passage.code_terms[place] - passage.cue_terms[place]) & (said - COMMON_TERMS):
            yield marks.exact
        elif place >= block_end:
            yield marks.without_messages
