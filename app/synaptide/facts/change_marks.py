"""Tells whether the code that a fact rests on has changed since the fact was written or confirmed."""

from collections.abc import Collection, Mapping

from synaptide.code.evidence.judging import Verdict, judge
from synaptide.code.evidence.recording import earlier_states, evidence_for, marks_at_lines, put_evidence
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide_schema.entries import Evidence, Excerpt
from synaptide_schema.rows import Fact, Link, Node
from synaptide_schema.times import now

EARLIER_KEPT = 16


def take_evidence(draft: Draft, fact: Fact, lines: Mapping[str, Collection[int]] = {}) -> None:
    """Makes the fact be about its code as that is now. `lines` has those that its links name in each file."""
    for node in _start_again(draft, fact):
        evidence = evidence_for(draft.view, fact, node, marks_at_lines(draft.view, node, lines.get(node.id, ())))
        if evidence:
            put_evidence(draft, evidence)


def renew_evidence(draft: Draft, fact: Fact) -> None:
    """Makes the fact hold for its code as that is now, and still for the earlier code, which a branch may have."""
    view = draft.view
    for node in _start_again(draft, fact):
        before = draft.get(Evidence, (fact.id, node.id))
        evidence = evidence_for(view, fact, node, before.pinned if before else "")
        if evidence:
            earlier = earlier_states(view, before, evidence)[:EARLIER_KEPT] if before else ()
            put_evidence(draft, evidence._replace(earlier=earlier, confirmed_at=later_than(before)))


def later_than(evidence: Evidence | None) -> float:
    """Returns the time for evidence that replaces this. It is the later one even if a teammate's clock is ahead."""
    return max(now(), (evidence.confirmed_at if evidence else 0) + 1)


def _start_again(draft: Draft, fact: Fact) -> list[Node]:
    """Drops what is kept for earlier links, and returns the linked nodes. What is kept for an absent one stays."""
    ends = {link.end for link in draft.attached(fact.id, [Link]) if link.start == fact.id}
    nodes = draft.view.record.nodes
    for evidence in draft.attached(fact.id, [Evidence]):
        if evidence.ends[1] not in ends:
            draft.drop(evidence)
    for excerpt in draft.attached(fact.id, [Excerpt]):
        if excerpt.ends[1] not in ends or excerpt.ends[1] in nodes:
            draft.drop(excerpt)
    return [nodes[id] for id in sorted(ends) if id in nodes]


def verdicts(view: View, id: str) -> dict[Evidence, Verdict]:
    """Returns what has become of the evidence for each of the fact's links."""
    return {each: judge(view, each) for each in view.at(Evidence, id) if each.ends[0] == id}


def is_changed(view: View, id: str) -> bool:
    return any(verdict.changed for verdict in verdicts(view, id).values())


def is_nearby(view: View, id: str) -> bool:
    """Tells whether the fact's evidence is as it was, but other code that it may rest on is not."""
    found = verdicts(view, id).values()
    return any(verdict.nearby for verdict in found) and not any(verdict.changed for verdict in found)
