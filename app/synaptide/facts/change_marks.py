"""Whether the code that a fact is about has changed since it was written or confirmed."""

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.refs import resolve
from synaptide.core.view import View
from synaptide_schema.api.finding import Confirm, Confirmed
from synaptide_schema.entries import ChangeMark
from synaptide_schema.errors import Invalid
from synaptide_schema.rows import Fact


def drop_marks(draft: Draft, fact: Fact) -> bool:
    marks = draft.attached(fact.id, [ChangeMark])
    for mark in marks:
        draft.drop(mark)
    return bool(marks)


def confirm(brain: Brain, request: Confirm) -> Confirmed:
    """Says that a fact still holds for its symbols as they are now."""

    def plan(draft: Draft) -> Confirmed:
        fact = resolve(draft.view, request.ref, request.source)
        if not isinstance(fact, Fact):
            raise Invalid(f"{fact.id} is a node of a source. Only a fact can be confirmed.")
        return Confirmed(id=fact.id, was_changed=drop_marks(draft, fact))

    return brain.write("confirm", plan)


def is_changed(view: View, id: str) -> bool:
    return any(mark.ends[0] == id for mark in view.at(ChangeMark, id))
