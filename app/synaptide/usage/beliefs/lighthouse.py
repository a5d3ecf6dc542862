"""Pinning and unpinning the lighthouse: the goal that one user works toward."""

from synaptide.code.written_refs import resolve_written
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.usage.beliefs.current import CurrentBeliefs
from synaptide.usage.namespaces import Owner
from synaptide_schema.api.learning import InProject, Lighthouse, Pin
from synaptide_schema.entries import Goal
from synaptide_schema.ids import FILES
from synaptide_schema.times import now


def lighthouse(brain: Brain, request: InProject) -> Lighthouse:
    owner = Owner.of(brain.caller, request.user)
    with brain.reading() as view:
        current = CurrentBeliefs(view, owner, brain.settings.learning.switches, now())
        item = current.lighthouse(request.source)
        return Lighthouse(lighthouse=current.info(item) if item else None)


def pin(brain: Brain, request: Pin) -> Lighthouse:
    brain.caller.require_source(request.source)
    goal = Goal((), Owner.of(brain.caller, request.user).personal, request.source, request.goal or "")

    def plan(draft: Draft) -> None:
        if not request.ref:
            draft.put(goal)
            return
        item = resolve_written(draft.view, request.ref, request.source)
        if item.source == FILES:
            draft.put(item)
        draft.put(goal._replace(ends=(item.id,)))

    brain.write("lighthouse", plan)
    return lighthouse(brain, request)


def unpin(brain: Brain, request: InProject) -> Lighthouse:
    brain.caller.require_source(request.source)
    namespace = Owner.of(brain.caller, request.user).personal
    brain.write("lighthouse", lambda draft: draft.discard(Goal, (namespace, request.source)))
    return lighthouse(brain, request)
