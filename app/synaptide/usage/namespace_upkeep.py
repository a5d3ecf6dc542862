"""Listing, promoting and resetting namespaces."""

from collections import Counter
from itertools import chain, groupby
from operator import attrgetter
from typing import get_args

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.view import View, scope_of
from synaptide.usage.index import UsageIndex
from synaptide.usage.namespaces import BRANCH, EPHEMERAL, Owner
from synaptide.usage.observing import append
from synaptide.usage.synapses.namespace_draft import NamespaceDraft
from synaptide_schema.api.learning import NamespaceFilter, NamespaceInfo, NamespaceList, NamespaceRequest
from synaptide_schema.entries import (
    ConfidenceGate,
    LastReset,
    LearnedCommits,
    StoredBelief,
    StoredQuery,
    TrainedReranker,
    Transition,
    Use,
)
from synaptide_schema.errors import Invalid
from synaptide_schema.ids import source_of
from synaptide_schema.rows import Synapse
from synaptide_schema.times import now

AboutItems = Synapse | Use | Transition | StoredBelief | StoredQuery
Row = AboutItems | LearnedCommits | ConfidenceGate | TrainedReranker
"""All that a namespace has learned. A user's goals and preferences were stated, not learned, so a reset keeps them."""


def list_namespaces(brain: Brain, request: NamespaceFilter) -> NamespaceList:
    owner = Owner.of(brain.caller, request.user)
    with brain.reading() as view:
        grouped: dict[str, list[Row]] = {}
        for namespace, rows in groupby(chain(*map(view.all, get_args(AboutItems))), attrgetter("namespace")):
            spoken = owner.spoken(namespace)
            if spoken and (spoken.startswith(BRANCH) or not request.branches_only):
                own = [row for row in rows if row.ends and in_project(view, row.ends, request.source)]
                if own:
                    grouped.setdefault(spoken, []).extend(own)
    return NamespaceList(namespaces=[_counted(namespace, rows) for namespace, rows in sorted(grouped.items())])


def reset(brain: Brain, request: NamespaceRequest) -> NamespaceInfo:
    """Gives what was removed."""
    stored = Owner.of(brain.caller, request.user).stored(request.namespace)

    def plan(draft: Draft) -> NamespaceInfo:
        draft.erases = True  # Cues hold words of prompts, and whoever resets them expects them gone.
        draft.put(LastReset(now()))
        return _counted(request.namespace, _drop_all(draft, stored, request.source))

    return brain.write("reset", plan)


def promote(brain: Brain, request: NamespaceRequest) -> NamespaceInfo:
    """Adds what a branch has learned to `personal`, and empties the branch. Gives what was moved."""
    if not request.namespace.startswith((BRANCH, EPHEMERAL)):
        raise Invalid(f"Only a branch's namespace or `ephemeral` can be promoted, not `{request.namespace}`.")
    owner, moment = Owner.of(brain.caller, request.user), now()
    stored = owner.stored(request.namespace)

    def plan(draft: Draft) -> NamespaceInfo:
        usage = draft.view.index(UsageIndex)
        personal = NamespaceDraft(draft, owner.personal, usage.progress.clock, brain.settings.learning.switches)
        rows = _drop_all(draft, stored, request.source)
        uses = []
        for row in rows:
            if not isinstance(row, AboutItems) or not all(map(draft.view.item, row.ends)):
                continue
            if isinstance(row, Synapse):
                personal.synapses.add(row.start, row.end, usage[stored].synapses[row.start][row.end])
            elif isinstance(row, Transition):
                start, end = row.ends
                personal.transitions.add(start, end, usage[stored].transitions[start][end])
            elif isinstance(row, Use):
                uses.append(row._replace(namespace=owner.personal))
        personal.finish(moment)
        append(draft, personal.learned.ledger, uses)
        return _counted(request.namespace, rows)

    return brain.write("promote", plan)


def in_project(view: View, ids: tuple[str, ...], source: str | None) -> bool:
    """Whether the caller may see all these items, and one of them is the project's."""
    if source is None and view.caller.sources is None:
        return True
    scopes = [scope_of(item) if (item := view.item(id)) else source_of(id) for id in ids]
    return bool(scopes) and all(map(view.caller.reaches, scopes)) and source in (None, *scopes)


def _drop_all(draft: Draft, stored: str, source: str | None) -> list[Row]:
    def belongs(row: Row) -> bool:
        if isinstance(row, LearnedCommits):
            return source in (None, row.source) and draft.view.caller.reaches(row.source)
        return in_project(draft.view, row.ends if isinstance(row, AboutItems) else (), source)

    learned = (row for kind in get_args(Row) for row in draft.view.record.with_parked(kind))
    rows = [row for row in learned if row.namespace == stored and belongs(row)]
    for row in rows:
        draft.drop(row)
    return rows


def _counted(namespace: str, rows: list[Row]) -> NamespaceInfo:
    counts = Counter(map(type, rows))
    return NamespaceInfo(
        namespace=namespace,
        synapses=counts[Synapse],
        transitions=counts[Transition],
        uses=counts[Use],
        beliefs=counts[StoredBelief],
    )
