"""Ending a fact that has no successor. Unlike forgetting, it stays in the history, and revives nothing."""

import orjson

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.facts.branches import note_endings
from synaptide.facts.linking import fact_named
from synaptide.facts.rules import check_no_rule_ends
from synaptide.facts.seen import check_seen
from synaptide.facts.validity import RETIRED, Versions, is_retired, settle_validity
from synaptide_schema.api.facts import Retire, Retired
from synaptide_schema.codec import to_json
from synaptide_schema.errors import Conflict
from synaptide_schema.rows import Fact
from synaptide_schema.times import iso_or_none, now

_UNDONE = "undone_retirement"


def expiry_to_keep(known: Fact, offered: float | None) -> float | None:
    """A bundle's line may be from before the fact was retired here, or before that was undone. It reverses neither."""
    is_undone = offered is not None and orjson.loads(known.props).get(_UNDONE) == iso_or_none(offered)
    return known.expires_at if is_retired(known) or is_undone else offered


def retire(brain: Brain, request: Retire) -> Retired:
    def plan(draft: Draft) -> Retired:
        fact, clock = fact_named(draft, request.ref, request.source), now()
        check_seen(draft.view, fact, request.seen)
        if request.undo:
            draft.put(_reinstated(fact))
            for other in Versions(draft, [fact]).facts.values():  # The plans that were called off with it.
                if is_retired(other) and other.expires_at == fact.expires_at and draft.get(Fact, other.id):
                    draft.put(_reinstated(other))
        elif not is_retired(fact):
            for each in (fact, *_plans_it_corrected(draft, fact, clock)):
                draft.put(_retired(each, clock, request.author))
        settle_validity(draft, [fact])
        if request.spares_rules:
            check_no_rule_ends(draft)
        note_endings(draft, [fact], clock)
        reply = Retired(id=fact.id, holds=(draft.get(Fact, fact.id) or fact).is_current(clock))
        if later := _later_version_that_holds(draft, fact, clock):
            reply["later_version"] = later.id
        return reply

    return brain.write("retire", plan)


def _later_version_that_holds(draft: Draft, fact: Fact, clock: float) -> Fact | None:
    successors = Versions(draft, [fact]).successors
    id = fact.id
    while id in successors:
        id = successors[id]
        later = draft.get(Fact, id)
        if later and draft.view.allows(later) and draft.view.is_current(later, clock):
            return later
    return None


def _retired(fact: Fact, clock: float, author: str | None) -> Fact:
    props = {RETIRED: {"expires_at": fact.expires_at} | ({"by": author} if author else {})} | orjson.loads(fact.props)
    return fact._replace(expires_at=min(clock, fact.expires_at or clock), props=to_json(props))


def _reinstated(fact: Fact) -> Fact:
    props = orjson.loads(fact.props)
    if not isinstance(before := props.pop(RETIRED, None), dict):
        raise Conflict(f"{fact.id} is not retired, so there is nothing to undo.")
    props[_UNDONE] = iso_or_none(fact.expires_at)
    return fact._replace(expires_at=before.get("expires_at"), props=to_json(props))


def _plans_it_corrected(draft: Draft, fact: Fact, clock: float) -> list[Fact]:
    """A fact that is called off ends nothing, so those that it kept from ever holding must be called off with it."""
    if fact.current_from <= clock:
        return []
    versions, earlier = Versions(draft, [fact]), {fact.id}
    for id in versions.newest_first:
        if versions.successors.get(id) in earlier:
            earlier.add(id)
    live = filter(None, (draft.get(Fact, id) for id in earlier - {fact.id}))
    return [other for other in live if other.current_from >= fact.at]
