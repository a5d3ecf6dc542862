"""Finds the facts that a change bears on from beneath, although they are linked to other code."""

import math
from collections.abc import Collection, Iterator

from synaptide.code.evidence.judging import Edited, judge
from synaptide.code.evidence.passages import passage_of
from synaptide.code.evidence.places import PLACE_CHARS, in_file, place_of
from synaptide.code.evidence.signals import COMMON_TERMS
from synaptide.code.text import props_of
from synaptide.core.view import View
from synaptide.facts.marks import marks_of
from synaptide.index.terms import terms
from synaptide.questions.edits import edited_nodes
from synaptide_adapters.git.diffs import FileChange
from synaptide_schema.entries import Evidence
from synaptide_schema.ids import source_of
from synaptide_schema.rows import CONCEPT, Fact, Node
from synaptide_schema.times import now

MOST_NEARBY = 3
_FEWEST_SHARED_TERMS = 2
_SHORT_PASSAGE = 12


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


def likeliest_nearby(
    view: View, source: str, changes: Collection[FileChange], but: Collection[str] = ()
) -> dict[Fact, Node]:
    """Returns the few `nearby` facts that share most words with an edit beneath them, each with the edited symbol.

    `but` has the ids of facts to leave out.
    """
    edits = {node: change for change in changes for node in edited_nodes(view, source, change)}
    scored = []
    for fact, evidence in _evidence_in(view, source) if edits else ():
        near = {each.node for each in judge(view, evidence).nearby if each.node}
        if not near or fact.id in but or not marks_of(view, fact)["nearby"]:
            continue
        linked = view.record.nodes[evidence.ends[1]]
        causes = [node for node in edits if node.file == linked.file] if linked.is_file else near & edits.keys()
        scored += [(_likelihood(fact, _terms_of_the_edit(view, node, edits[node])), fact, node) for node in causes]
    likeliest: dict[Fact, Node] = {}
    for likelihood, fact, node in sorted(scored, key=lambda each: (-each[0], each[1].id, each[2].id)):
        if likelihood and len(likeliest) < MOST_NEARBY:
            likeliest.setdefault(fact, node)
    return likeliest


def _terms_of_the_edit(view: View, node: Node, change: FileChange) -> set[str]:
    """A short symbol counts whole. A long one shares words with any fact, so only its edited statements count."""
    passage, props = passage_of(view, node), props_of(view, node)
    if not props or len(passage.statements) <= _SHORT_PASSAGE:
        return set(passage.all_terms)
    lines = [line - props.start for line in change.added | change.cuts]
    written: set[str] = set()
    for place, statement in enumerate(passage.statements):
        if any(statement.first <= line <= statement.last for line in lines):
            written.update(*(passage.code_terms[each] for each in (place, *passage.around(place))))
    return written.union(terms(" ".join(change.removed))) if change.cuts else written


def _likelihood(fact: Fact, written: set[str]) -> float:
    said = set(terms(fact.text)) - COMMON_TERMS
    shared = len(said & written)
    return shared / math.sqrt(len(said) * len(written)) if shared >= min(_FEWEST_SHARED_TERMS, len(said) or 1) else 0
