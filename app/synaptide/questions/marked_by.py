"""Finds the facts that a change bears on from beneath, although they are linked to other code."""

import math
from collections.abc import Collection, Iterator

from synaptide.code.evidence.judging import Edited, judge
from synaptide.code.evidence.passages import passage_of
from synaptide.code.evidence.places import PLACE_CHARS, in_file, place_of
from synaptide.core.view import View
from synaptide.facts.marks import marks_of
from synaptide.index.terms import terms
from synaptide_schema.entries import Evidence
from synaptide_schema.ids import source_of
from synaptide_schema.rows import CONCEPT, Fact, Node
from synaptide_schema.times import now

MOST_NEARBY = 3
_FEWEST_SHARED_TERMS = 2


def _evidence_in(view: View, source: str) -> Iterator[tuple[Fact, Evidence]]:
    clock = now()
    for evidence in view.all(Evidence):
        fact = view.record.facts[evidence.ends[0]]
        is_of_the_source = source_of(evidence.ends[1]) == source and fact.kind != CONCEPT
        if is_of_the_source and view.is_current(fact, clock) and view.allows(fact):
            yield fact, evidence


def _lies_in(edited: Edited, paths: Collection[str]) -> bool:
    if edited.node:
        return edited.node.file in paths
    place = edited.state[:PLACE_CHARS]
    return any(in_file(place, path) == place for path in paths)


def changed_in(view: View, source: str, paths: Collection[str]) -> set[Fact]:
    """Returns the facts whose evidence in these files has changed or gone."""
    pairs = _evidence_in(view, source)
    return {fact for fact, each in pairs if any(_lies_in(edited, paths) for edited in judge(view, each).changed)}


def watching(view: View, source: str, nodes: Collection[Node]) -> set[Fact]:
    """Returns the facts whose evidence is in these symbols, whether it has changed yet or not."""
    places = {place_of(view, node) for node in nodes}
    pairs = _evidence_in(view, source) if places else ()
    return {fact for fact, each in pairs if any(watch[:PLACE_CHARS] in places for watch in each.watched)}


def likeliest_nearby(view: View, source: str, edited: Collection[Node], but: Collection[str] = ()) -> dict[Fact, Node]:
    """Returns the few `nearby` facts that share most words with an edited symbol beneath them, each with that symbol.

    `but` has the ids of facts to leave out.
    """
    edited, scored = set(edited), []
    for fact, evidence in _evidence_in(view, source) if edited else ():
        near = {each.node for each in judge(view, evidence).nearby if each.node}
        if not near or fact.id in but or not marks_of(view, fact)["nearby"]:
            continue
        linked = view.record.nodes[evidence.ends[1]]
        causes = [node for node in edited if node.file == linked.file] if linked.is_file else near & edited
        scored += [(_likelihood(view, fact, node), fact, node) for node in causes]
    likeliest: dict[Fact, Node] = {}
    for likelihood, fact, node in sorted(scored, key=lambda each: (-each[0], each[1].id, each[2].id)):
        if likelihood and len(likeliest) < MOST_NEARBY:
            likeliest.setdefault(fact, node)
    return likeliest


def _likelihood(view: View, fact: Fact, node: Node) -> float:
    said, passage = set(terms(fact.text)), passage_of(view, node)
    written = {term for each in (*passage.code_terms, *passage.remark_terms) for term in each}
    shared = len(said & written)
    return shared / math.sqrt(len(said) * len(written)) if shared >= min(_FEWEST_SHARED_TERMS, len(said) or 1) else 0
