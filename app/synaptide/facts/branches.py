"""Facts that were written on a branch. Until it is merged they are marked on every other."""

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide_schema.api.facts import Merged, Unmerged
from synaptide_schema.entries import OnBranch
from synaptide_schema.ids import check_source
from synaptide_schema.rows import Fact


def note_branch(draft: Draft, fact: Fact, is_new: bool) -> None:
    """For a fact that the caller has just stated. One with a date of its own tells of the past, and of no branch."""
    branch = draft.view.caller.branch
    if not branch:
        draft.discard(OnBranch, fact.id)
    elif is_new and fact.project and fact.stamped:
        draft.put(OnBranch((fact.id,), branch))


def other_branch(view: View, id: str) -> str:
    """The unmerged branch that a fact is from, unless the caller is on it."""
    entry = view.get(OnBranch, id)
    return entry.branch if entry and entry.branch != view.caller.branch else ""


def merge(brain: Brain, source: str, request: Merged) -> Unmerged:
    brain.caller.require_source(check_source(source))

    def entries(view: View) -> list[OnBranch]:
        return [entry for entry in view.all(OnBranch) if view.record.facts[entry.ends[0]].project == source]

    def plan(draft: Draft) -> None:
        for entry in entries(draft.view):
            if entry.branch in request.branches:
                draft.drop(entry)

    if request.branches:
        brain.write("merge_branch", plan)
    with brain.reading() as view:
        return Unmerged(branches=sorted({entry.branch for entry in entries(view)}))
