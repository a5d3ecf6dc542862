"""Saying that a fact holds, in spite of its marks."""

from synaptide.code.written_refs import resolve_written
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.facts.agreement import compatible
from synaptide.facts.branches import note_branch, other_branch
from synaptide.facts.change_marks import renew_evidence
from synaptide.facts.marks import is_marked, marks_of
from synaptide.facts.relink_times import note_relinking
from synaptide.facts.rules import with_files_noted
from synaptide.facts.seen import ShownStates, check_seen
from synaptide.facts.undoing import note_for_undoing, undo
from synaptide_schema.api.finding import Confirm, Confirmed
from synaptide_schema.entries import OnBranch, Rule
from synaptide_schema.errors import Invalid
from synaptide_schema.ids import source_of
from synaptide_schema.rows import Fact, Link
from synaptide_schema.times import now


def confirm(brain: Brain, request: Confirm) -> Confirmed:
    """Says that a fact holds for the code as the caller has it, and on the caller's branch."""
    shown = brain.part(ShownStates)

    def plan(draft: Draft) -> Confirmed:
        view = draft.view
        fact = resolve_written(view, request.ref, request.source)
        if not isinstance(fact, Fact):
            raise Invalid(f"{fact.id} is a node of a source. Only a fact can be confirmed.")
        reply = Confirmed(id=fact.id, was_changed=any(marks_of(view, fact).values()))
        if fact.current_from <= now() and not view.is_current(fact, now()):
            reply["has_ended"] = True
        if request.undo:
            undo(draft, fact, "confirm")
            return reply
        check_seen(view, fact, request.seen or (shown.last(brain, fact.id) if is_marked(view, fact) else None))
        gone = [id for id in view.missing_links(fact) if view.caller.reaches(source_of(id))]
        if gone:
            reply["unlinked"] = gone
            note_relinking(draft, fact)
            for id in gone:
                draft.drop(Link(fact.id, id))
        if reply["was_changed"]:
            renew_evidence(draft, fact)
            draft.put_all(with_files_noted(view, fact, rule) for rule in view.at(Rule, fact.id))
        if other_branch(view, fact.id):
            draft.discard(OnBranch, fact.id)
            note_branch(draft, fact, is_new=True)
        for other in (resolve_written(view, ref, request.source) for ref in request.despite):
            if not isinstance(other, Fact) or other == fact:
                raise Invalid(f"`despite` names other facts, and {other.id} is none.")
            draft.put(compatible(fact, other))
        note_for_undoing(draft, fact, "confirm")
        return reply

    reply = brain.write("confirm", plan)
    shown.drop(brain, reply["id"])
    return reply
