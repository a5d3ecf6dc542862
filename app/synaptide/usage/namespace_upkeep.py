"""Listing, promoting and resetting namespaces."""

from collections import Counter
from collections.abc import Iterator

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.view import View, scope_of
from synaptide.usage import ledger
from synaptide.usage.beliefs import belief
from synaptide.usage.index import GATE, HISTORY, RERANKER, TRANSITIONS, UsageIndex
from synaptide.usage.ledger import Use
from synaptide.usage.namespaces import BRANCH, EPHEMERAL, Owner
from synaptide.usage.observing import append
from synaptide.usage.query_log import QUERIES
from synaptide.usage.synapses.namespace_draft import NamespaceDraft
from synaptide_schema.api.learning import InProject, NamespaceInfo, NamespaceList, NamespaceRequest
from synaptide_schema.errors import Invalid
from synaptide_schema.ids import source_of
from synaptide_schema.rows import Entry, Synapse
from synaptide_schema.times import now

_SYNAPSES = "synapse"
_NUMBERED_SHELVES = (ledger.SHELF, HISTORY, QUERIES)
_SHELVES = (*_NUMBERED_SHELVES, TRANSITIONS, belief.SHELF, GATE, RERANKER)

Row = Synapse | Entry


def list_namespaces(brain: Brain, request: InProject) -> NamespaceList:
    owner = Owner.of(brain.caller, request.user)
    with brain.reading() as view:
        grouped: dict[str, list[Row]] = {}
        for namespace, row in learned_rows(view, parked=False):
            if (spoken := owner.spoken(namespace)) and row.ends and in_project(view, row.ends, request.source):
                grouped.setdefault(spoken, []).append(row)
    return NamespaceList(namespaces=[_counted(namespace, rows) for namespace, rows in sorted(grouped.items())])


def reset(brain: Brain, request: NamespaceRequest) -> NamespaceInfo:
    """Gives what was removed."""
    stored = Owner.of(brain.caller, request.user).stored(request.namespace)

    def plan(draft: Draft) -> NamespaceInfo:
        draft.erases = True  # Cues hold words of prompts, and whoever resets them expects them gone.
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
            if not all(map(draft.view.item, row.ends)):
                continue
            if isinstance(row, Synapse):
                personal.synapses.add(row.start, row.end, usage[stored].synapses[row.start][row.end])
            elif row.shelf == TRANSITIONS:
                start, end = row.ends
                personal.transitions.add(start, end, usage[stored].transitions[start][end])
            elif row.shelf == ledger.SHELF:
                uses.append(Use.of(row)._replace(namespace=owner.personal))
        personal.finish(moment)
        append(draft, personal.learned.ledger, uses)
        return _counted(request.namespace, rows)

    return brain.write("promote", plan)


def learned_rows(view: View, *, parked: bool) -> Iterator[tuple[str, Row]]:
    """Every row of learning with its namespace; on request also those that wait for an absent end."""
    waiting = (row.row for row in view.record.parked.values()) if parked else ()
    for row in (*view.record.synapses.values(), *view.record.entries.values(), *waiting):
        if isinstance(row, Synapse):
            yield row.namespace, row
        elif isinstance(row, Entry) and row.shelf in _SHELVES:
            yield row.name.rpartition("#")[0] if row.shelf in _NUMBERED_SHELVES else row.name, row


def in_project(view: View, ids: tuple[str, ...], source: str | None) -> bool:
    """Whether the caller may see all these items, and one of them is the project's."""
    if source is None and view.caller.sources is None:
        return True
    scopes = [scope_of(item) if (item := view.item(id)) else source_of(id) for id in ids]
    return bool(scopes) and all(map(view.caller.reaches, scopes)) and source in (None, *scopes)


def _drop_all(draft: Draft, stored: str, source: str | None) -> list[Row]:
    def belongs(row: Row) -> bool:
        if isinstance(row, Entry) and row.shelf == HISTORY:
            project = row.name.rpartition("#")[2]
            return source in (None, project) and draft.view.caller.reaches(project)
        return in_project(draft.view, row.ends, source)

    rows = [row for namespace, row in learned_rows(draft.view, parked=True) if namespace == stored and belongs(row)]
    for row in rows:
        draft.drop(row)
    return rows


def _counted(namespace: str, rows: list[Row]) -> NamespaceInfo:
    counts = Counter(_SYNAPSES if isinstance(row, Synapse) else row.shelf for row in rows)
    return NamespaceInfo(
        namespace=namespace,
        synapses=counts[_SYNAPSES],
        transitions=counts[TRANSITIONS],
        uses=counts[ledger.SHELF],
        beliefs=counts[belief.SHELF],
    )
