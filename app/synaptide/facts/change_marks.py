"""Whether the code that a fact is about has changed since it was written or confirmed."""

from synaptide.code.live.evidence import evidence_for, holds
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide_schema.entries import ChangeMark, Evidence
from synaptide_schema.rows import Fact, Link

_EARLIER_KEPT = 4


def renew_evidence(draft: Draft, fact: Fact, held_before: bool = False) -> None:
    """From now on the fact is about the code as it is. What it knows of a symbol that is away stays."""
    ends = {link.end for link in draft.attached(fact.id, [Link]) if link.start == fact.id}
    for mark in draft.attached(fact.id, [ChangeMark]):
        draft.drop(mark)
    for known in draft.attached(fact.id, [Evidence]):
        if known.ends[1] not in ends:
            draft.drop(known)
    for node in filter(None, map(draft.view.record.nodes.get, ends)):
        if evidence := evidence_for(draft.view, fact, node):
            before = draft.get(Evidence, evidence.ends) if held_before else None
            earlier = dict.fromkeys((before.hash, *before.earlier) if before else ())
            draft.put(evidence._replace(earlier=tuple(earlier)[:_EARLIER_KEPT]))


def changed_subjects(view: View, id: str) -> set[str]:
    """A snapshot's sync leaves a mark. In a live source the evidence is compared when it is asked for."""
    marked = {mark.ends[1] for mark in view.at(ChangeMark, id) if mark.ends[0] == id}
    return marked | {each.ends[1] for each in view.at(Evidence, id) if each.ends[0] == id and not holds(view, each)}


def is_changed(view: View, id: str) -> bool:
    return bool(changed_subjects(view, id))
