"""Whether the code that a fact is about has changed since it was written or confirmed."""

from synaptide.code.live.evidence import evidence_for, holds
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.refs import resolve
from synaptide.core.view import View
from synaptide_schema.api.finding import Confirm, Confirmed
from synaptide_schema.entries import ChangeMark, Evidence
from synaptide_schema.errors import Invalid
from synaptide_schema.rows import Fact, Link


def renew_evidence(draft: Draft, fact: Fact) -> None:
    """From now on the fact is about the code as it is. What it knows of a symbol that is away stays."""
    ends = {link.end for link in draft.attached(fact.id, [Link]) if link.start == fact.id}
    for mark in draft.attached(fact.id, [ChangeMark]):
        draft.drop(mark)
    for known in draft.attached(fact.id, [Evidence]):
        if known.ends[1] not in ends:
            draft.drop(known)
    for node in filter(None, map(draft.view.record.nodes.get, ends)):
        if evidence := evidence_for(draft.view, fact, node):
            draft.put(evidence)


def confirm(brain: Brain, request: Confirm) -> Confirmed:
    """Says that a fact still holds for its symbols as they are now."""

    def plan(draft: Draft) -> Confirmed:
        fact = resolve(draft.view, request.ref, request.source)
        if not isinstance(fact, Fact):
            raise Invalid(f"{fact.id} is a node of a source. Only a fact can be confirmed.")
        if was_changed := is_changed(draft.view, fact.id):
            renew_evidence(draft, fact)
        return Confirmed(id=fact.id, was_changed=was_changed)

    return brain.write("confirm", plan)


def changed_subjects(view: View, id: str) -> set[str]:
    """A snapshot's sync leaves a mark. In a live source the evidence is compared when it is asked for."""
    marked = {mark.ends[1] for mark in view.at(ChangeMark, id) if mark.ends[0] == id}
    return marked | {each.ends[1] for each in view.at(Evidence, id) if each.ends[0] == id and not holds(view, each)}


def is_changed(view: View, id: str) -> bool:
    return bool(changed_subjects(view, id))
