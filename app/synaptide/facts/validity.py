"""Works out which facts supersede which, and so until when each holds."""

from collections.abc import Collection
from itertools import pairwise

from synaptide.core.draft import Draft
from synaptide_schema.rows import Fact, Supersession


def settle_validity(draft: Draft, facts: Collection[Fact]) -> None:
    """Call this once these facts have come, gone or changed, with both versions of one that changed."""
    affected = {fact.id for fact in facts}
    topics: dict[tuple[str | None, str], set[str]] = {(fact.project, fact.topic): set() for fact in facts if fact.topic}
    for fact in facts:
        if fact.topic:
            topics[fact.project, fact.topic].add(fact.id)
    for (project, topic), ids in topics.items():
        ids.update(fact.id for fact in draft.view.on_topic(project, topic))
        affected |= ids
    on_topics = set().union(*topics.values())
    for id in list(affected):
        for supersession in draft.attached(id, [Supersession]):
            affected.add(supersession.end)
            if not supersession.stated and id in on_topics:
                draft.drop(supersession)
    for (project, topic), ids in topics.items():
        present = filter(None, (draft.get(Fact, id) for id in ids))
        members = (fact for fact in present if (fact.project, fact.topic) == (project, topic))
        for older, newer in pairwise(sorted(members, key=lambda fact: (fact.at, fact.sequence, fact.id))):
            if not draft.get(Supersession, (newer.id, older.id)):
                draft.put(Supersession(newer.id, older.id, stated=False))
    for id in affected:
        if current := draft.get(Fact, id):
            draft.put(current._replace(valid_until=_valid_until(draft, current)))


def _valid_until(draft: Draft, fact: Fact) -> float | None:
    successors = (draft.get(Fact, row.start) for row in draft.attached(fact.id, [Supersession]) if row.end == fact.id)
    ends = [fact.expires_at, *(successor.at for successor in successors if successor)]
    return min((end for end in ends if end is not None), default=None)
