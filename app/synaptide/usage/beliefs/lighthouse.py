"""Pinning and unpinning the lighthouse: the goal that one user works toward."""

from synaptide.code.written_refs import resolve_written
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide.index.search_index import SearchIndex
from synaptide.usage.beliefs.current import CurrentBeliefs
from synaptide.usage.namespaces import Owner
from synaptide_schema.api.learning import InProject, Lighthouse, Pin
from synaptide_schema.entries import Goal
from synaptide_schema.ids import FILES
from synaptide_schema.mechanisms import Mechanism
from synaptide_schema.rows import Fact
from synaptide_schema.times import now


def lighthouse(brain: Brain, request: InProject) -> Lighthouse:
    owner = Owner.of(brain.caller, request.user)
    with brain.reading() as view:
        current = CurrentBeliefs(view, owner, brain.settings.learning.switches, now())
        item = current.lighthouse(request.source)
        reply = Lighthouse(lighthouse=current.info(item) if item else None)
        obstacle = _obstacle_to_drift(brain, view)
    if item:
        reply["goal"] = item.text if isinstance(item, Fact) and not item.title else item.label
    if obstacle:
        reply["notice"] = f"Briefs do not say when the work drifts from the goal. {obstacle}"
    return reply


def _obstacle_to_drift(brain: Brain, view: View) -> str | None:
    """Returns what keeps briefs from remarking on drift, if anything does."""
    learning = brain.settings.learning
    if Mechanism.LIGHTHOUSE not in learning.switches:
        return "The lighthouse is switched off in the settings."
    if learning.referee == "off":
        return "The referee, which makes that remark, is switched off in the settings."
    embeddings = view.index(SearchIndex).embeddings
    return None if embeddings.encoder else f"That needs a model. {embeddings.notice}"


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
