"""Takes a fact's evidence from the code as it is, and keeps its lines for showing later what has changed."""

import re
from collections.abc import Collection, Iterator

from synaptide.code.evidence.choosing import Choice, choose_beneath, choose_in_file
from synaptide.code.evidence.judging import holds, judge, located
from synaptide.code.evidence.passages import mark_of, passage_of, passage_text, split_marks
from synaptide.code.evidence.places import PLACE_CHARS, state_of
from synaptide.code.evidence.watches import Watch, name_mark
from synaptide.code.storing import stored_node
from synaptide.code.text import props_of, text_of
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide_adapters.extractors.outline import FILE
from synaptide_schema.entries import Evidence, Excerpt
from synaptide_schema.ids import source_of
from synaptide_schema.rows import Fact, Link, Node, Tombstone
from synaptide_schema.symbols import CODE, bare_name

KEPT_CHARS = 50_000
"""Of longer code only the hashes are kept, so its difference cannot be shown."""
_SHORT_CODE = 250
"""The name of code with fewer characters than this is much of what it says, so the name is evidence too."""
_FACT_CHARS = 4000
_WORD = re.compile(r"\w+")


def evidence_for(view: View, fact: Fact, node: Node, pinned: str = "") -> Evidence | None:
    """Returns the evidence of a fact that is about this node as it is now, or None if the node's code is unknown.

    `pinned` has the marks of the statements of a file that the fact was linked to by their lines.
    """
    props = props_of(view, node)
    if not props:
        return None
    said = f"{fact.title or ''} {fact.text}"[:_FACT_CHARS]
    evidence = Evidence((fact.id, node.id), props.hash, around="")
    if props.type == FILE:
        passage = passage_of(view, node)
        places = (
            [place for place, marks in enumerate(passage.marks) if marks.exact in split_marks(pinned)] if pinned else []
        )
        evidence = evidence._replace(pinned="".join(passage.marks[place].exact for place in places))
        return _with_choice(view, evidence, choose_in_file(view, said, node, places))
    if props.size < _SHORT_CODE or bare_name(node) in _WORD.findall(said):
        evidence = evidence._replace(name=name_mark(node))
    if node.kind != CODE:
        return evidence
    return _with_choice(view, evidence, choose_beneath(view, said, node))


def _with_choice(view: View, evidence: Evidence, choice: Choice) -> Evidence:
    return evidence._replace(
        watched=tuple(Watch(state_of(view, node), marks).written() for node, marks in choice.watched.items()),
        around="".join(sorted({state_of(view, node) for node in choice.around})),
        cues="".join(sorted(map(mark_of, choice.cues))),
    )


def marks_at_lines(view: View, file: Node, lines: Collection[int]) -> str:
    """Returns what `evidence_for` takes as `pinned`. An empty line or a comment stands for the statement below it."""
    props = props_of(view, file)
    if not (props and lines):
        return ""
    passage = passage_of(view, file)
    marks = ""
    for line in sorted(lines):
        later = (place for place, each in enumerate(passage.statements) if each.last >= line - props.start)
        place = next(later, None)
        marks += "" if place is None else passage.marks[place].exact
    return marks


def put_evidence(draft: Draft, evidence: Evidence) -> None:
    """Puts the evidence, with the lines of those of its parts that the code here has as they were recorded."""
    draft.put(evidence)
    node = stored_node(draft, evidence.ends[1])
    for excerpt in _excerpts(draft.view, evidence, node) if node else ():
        known = draft.get(Excerpt, excerpt.ends)
        if not (known and known.is_whole and not excerpt.is_whole):
            draft.put(excerpt)


def _excerpts(view: View, evidence: Evidence, node: Node) -> Iterator[Excerpt]:
    def can_be_kept(each: Node, text: str) -> bool:
        is_shared = (each.source, each.file) not in view.overlaid
        return is_shared and 0 < len(text.strip()) <= KEPT_CHARS

    fact, props = evidence.ends[0], props_of(view, node)
    if props and props.hash == evidence.hash and not (node.is_file and evidence.watched):
        text = text_of(view, node)
        if can_be_kept(node, text):
            yield Excerpt(evidence.ends, text, is_whole=True)
    for watch in map(Watch.read, evidence.watched):
        for each, content in located(view, node, watch.state).nodes.items():
            text = passage_text(view, each)
            is_partly_hidden = each.is_file and bool(view.forgotten_in_file(each.file))
            if content == watch.state[PLACE_CHARS:] and can_be_kept(each, text) and not is_partly_hidden:
                yield Excerpt((fact, each.id), text, state=watch.state)


def complete_evidence(draft: Draft, source: str) -> None:
    """Records the evidence that the facts about a source lack. Call it before any of the source's code changes.

    A link without evidence is about the code as it has been so far. One from an earlier format gains the code beneath.
    """
    for link in draft.view.record.with_parked(Link):
        known = draft.get(Evidence, link.ends)
        if (known and known.around is not None) or source_of(link.end) != source:
            continue
        tombstone = draft.get(Tombstone, link.start)
        fact, node = tombstone.item if tombstone else draft.get(Fact, link.start), stored_node(draft, link.end)
        found = completed(draft.view, fact, node, known) if isinstance(fact, Fact) and node else None
        if found:
            put_evidence(draft, found)


def completed(view: View, fact: Fact, node: Node, known: Evidence | None) -> Evidence | None:
    """Returns a link's evidence with what it lacks taken from the code as it is. A mark that it has stays."""
    if known and known.around is not None:
        return known
    found = evidence_for(view, fact, node)
    if not (found and known):
        return found or known
    if node.is_file and found.hash not in (known.hash, *known.earlier):
        return known._replace(around="")
    return found._replace(hash=known.hash, name=known.name, earlier=known.earlier)


def keep_lines(draft: Draft, node: Node) -> None:
    """Keeps the lines of a node that is about to change, for the facts that were written before they were shared."""
    for evidence in draft.attached(node.id, [Evidence]):
        if not draft.get(Excerpt, evidence.ends):
            put_evidence(draft, evidence)


def restart_evidence(draft: Draft, node: Node) -> None:
    """Drops the evidence that holds for a node whose code is about to be hashed in another way, though it is the same.

    The facts are then about the node as it will be. Those that are marked stay marked.
    """
    for evidence in draft.attached(node.id, [Evidence]):
        if holds(draft.view, evidence):
            draft.drop(evidence)


def earlier_states(view: View, before: Evidence, now: Evidence) -> tuple[str, ...]:
    """Returns the states of the code for which a fact held before it was confirmed, the latest first."""
    verdict = judge(view, before)
    states = [edited.state for edited in (*verdict.changed, *verdict.nearby) if edited.state]
    return tuple(dict.fromkeys([*[before.hash] * (before.hash != now.hash), *states, *before.earlier]))


def still_has_its_lines(symbol_text: str, file_text: str) -> bool:
    """Tells whether every line of a symbol is still in its file. The last line may have been cut short."""
    *whole_lines, last = map(str.strip, symbol_text.split("\n"))
    return last in file_text and {"", *map(str.strip, file_text.split("\n"))}.issuperset(whole_lines)
