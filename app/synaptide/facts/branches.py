"""Facts that were written on a branch. Until it is merged they are marked on every other."""

from collections.abc import Sequence

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.gate import safe_text
from synaptide.core.view import View
from synaptide.facts.validity import Versions
from synaptide_schema.api.facts import Merged, Unmerged
from synaptide_schema.entries import EndedOnBranch, OnBranch
from synaptide_schema.ids import check_source
from synaptide_schema.rows import Fact


def note_branch(draft: Draft, fact: Fact, is_new: bool) -> None:
    """For a fact that the caller has just stated. One with a date of its own tells of the past, and of no branch."""
    branch = draft.view.caller.branch
    if not branch:
        draft.discard(OnBranch, fact.id)
    elif is_new and fact.project and fact.stamped:
        draft.put(OnBranch((fact.id,), branch))


def note_endings(draft: Draft, stated: Sequence[Fact], clock: float) -> None:
    """After the caller has stored or retired these facts. What that ended on a branch still holds on the others."""
    view, branch = draft.view, draft.view.caller.branch
    # An ending may lie anywhere in the line. Without one, only a fact that has changed can be concerned.
    if stated and view.all(EndedOnBranch):
        ids = list(Versions(draft, list(stated)).facts)
    else:
        ids = [fact.id for fact in draft.drafted(Fact)] if stated and branch else []
    for id in ids:
        before, after = view.record.facts.get(id), draft.get(Fact, id)
        if not (before and after):
            continue
        endings, origin = view.at(EndedOnBranch, id), view.get(OnBranch, id)
        if not branch or after.is_current(clock):
            for ending in endings:
                draft.drop(ending)
        elif before.project and view.is_current(before, clock) and not (origin and origin.branch == branch):
            draft.put(EndedOnBranch((id,), branch, next((each.until for each in endings), before.valid_until)))


def other_branch(view: View, id: str) -> str:
    """The unmerged branch that a fact is from, unless the caller is on it or sees its code."""
    entry = view.get(OnBranch, id)
    if not entry or entry.branch == view.caller.branch:
        return ""
    fact = view.record.facts.get(id)
    return "" if fact and (fact.project, entry.branch) in view.caller.branches_elsewhere else entry.branch


def merge(brain: Brain, source: str, request: Merged) -> Unmerged:
    brain.caller.require_source(check_source(source))

    def entries(view: View) -> list[OnBranch | EndedOnBranch]:
        every: list[OnBranch | EndedOnBranch] = [*view.all(OnBranch), *view.all(EndedOnBranch)]
        return [entry for entry in every if view.record.facts[entry.ends[0]].project == source]

    def plan(draft: Draft) -> None:
        merged = {safe_text(draft.view, name) for name in request.branches}
        for entry in entries(draft.view):
            if entry.branch in merged:
                for row in draft.view.at(type(entry), entry.ends[0]):
                    draft.drop(row)

    if request.branches:
        brain.write("merge_branch", plan)
    with brain.reading() as view:
        return Unmerged(branches=sorted({entry.branch for entry in entries(view)}))
