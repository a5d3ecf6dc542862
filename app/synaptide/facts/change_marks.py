"""Tells whether the code that a fact is about has changed since the fact was written or confirmed."""

from synaptide.code.evidence import evidence_for, holds
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide_schema.entries import Evidence
from synaptide_schema.rows import Fact, Link

_EARLIER_KEPT = 4


def renew_evidence(draft: Draft, fact: Fact, held_before: bool = False) -> None:
    """Makes the fact be about its code as that is now. The evidence for a symbol that is absent stays as it is.

    With `held_before`, the fact goes on holding for the earlier code too, which another branch may still have.
    """
    ends = {link.end for link in draft.attached(fact.id, [Link]) if link.start == fact.id}
    for known in draft.attached(fact.id, [Evidence]):
        if known.ends[1] not in ends:
            draft.drop(known)
    for node in filter(None, map(draft.view.record.nodes.get, ends)):
        evidence = evidence_for(draft.view, fact, node)
        if evidence:
            before = draft.get(Evidence, evidence.ends) if held_before else None
            earlier = dict.fromkeys((before.hash, *before.earlier) if before else ())
            draft.put(evidence._replace(earlier=tuple(earlier)[:_EARLIER_KEPT]))


def changed_subjects(view: View, id: str) -> set[str]:
    """Returns the ids of the fact's symbols and files whose code is not as it was."""
    return {each.ends[1] for each in view.at(Evidence, id) if each.ends[0] == id and not holds(view, each)}


def is_changed(view: View, id: str) -> bool:
    return bool(changed_subjects(view, id))
