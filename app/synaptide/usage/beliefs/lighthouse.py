"""The goal that a user pins, and the referee that says when work has drifted from it."""

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.refs import resolve
from synaptide.facts.remembering import plan_remember
from synaptide.usage.beliefs.current import CurrentBeliefs, lighthouse_name
from synaptide.usage.index import LIGHTHOUSE
from synaptide.usage.namespaces import Owner
from synaptide_adapters.text.secrets import mask_secrets
from synaptide_schema.api.facts import Remember
from synaptide_schema.api.learning import InProject, Lighthouse, Pin
from synaptide_schema.ids import FILES
from synaptide_schema.rows import NO_PROPS, Entry
from synaptide_schema.times import now


def lighthouse(brain: Brain, request: InProject) -> Lighthouse:
    owner = Owner.of(brain.caller, request.user)
    with brain.reading() as view:
        current = CurrentBeliefs(view, owner, brain.settings.learning.switches, now())
        item = current.lighthouse(request.source)
        return Lighthouse(lighthouse=current.info(item) if item else None)


def pin(brain: Brain, request: Pin) -> Lighthouse:
    def plan(draft: Draft) -> None:
        if request.goal:
            text, kinds = mask_secrets(request.goal)
            goal = Remember(text=text, kind="session", project=request.source)  # That kind is never published.
            [stored] = plan_remember(draft, [(goal, [*kinds])])
            id = stored["id"]
        else:
            item = resolve(draft.view, request.ref or "", request.source)
            id = item.id
            if item.source == FILES:
                draft.put(item)
        draft.put(Entry(LIGHTHOUSE, _unpinned(draft, brain, request), (id,), NO_PROPS))

    brain.write("lighthouse", plan)
    return lighthouse(brain, request)


def unpin(brain: Brain, request: InProject) -> Lighthouse:
    brain.write("lighthouse", lambda draft: _unpinned(draft, brain, request))
    return lighthouse(brain, request)


def _unpinned(draft: Draft, brain: Brain, request: InProject) -> str:
    """Drops the lighthouse, even one that is forgotten for now, and gives the name that it had."""
    brain.caller.require_source(request.source)
    name = lighthouse_name(Owner.of(brain.caller, request.user), request.source)
    for row in (*draft.view.shelf(LIGHTHOUSE), *(parked.row for parked in draft.view.record.parked.values())):
        if isinstance(row, Entry) and (row.shelf, row.name) == (LIGHTHOUSE, name):
            draft.drop(row)
    return name
