"""Shows what has been learned, and why."""

import heapq
from collections import Counter
from collections.abc import Iterator

from synaptide.code.written_refs import resolve_written
from synaptide.core.brain import Brain
from synaptide.core.view import View
from synaptide.usage.beliefs.current import CurrentBeliefs
from synaptide.usage.index import UsageIndex
from synaptide.usage.namespace_upkeep import in_project
from synaptide.usage.namespaces import EPHEMERAL, SHARED, Owner
from synaptide.usage.synapses.strength import POTENTIATING_USES, Plasticity, Strength
from synaptide_schema.api.learning import End, SynapseFilter, SynapseInfo, SynapseList
from synaptide_schema.mechanisms import Mechanism, Switches
from synaptide_schema.rows import Synapse
from synaptide_schema.times import iso, now

_DIGITS = 4
_CUE_TERMS_SHOWN = 5


def list_synapses(brain: Brain, request: SynapseFilter) -> SynapseList:
    owner, switches = Owner.of(brain.caller, request.user), brain.settings.learning.switches
    moment = now() if request.at is None else request.at
    with brain.reading() as view:
        usage = view.index(UsageIndex)
        subject = resolve_written(view, request.ref, request.source).id if request.ref else None
        project = None if subject else request.source
        rows = view.at(Synapse, subject) if subject else view.record.synapses.values()
        spoken = {name: owner.spoken(name) for name in usage.namespaces}
        rules = {
            name: Plasticity(name, usage.progress.clock, switches)
            for name in usage.namespaces
            if spoken[name] and request.namespace in (None, spoken[name])
        }
        found = [
            (rules[row.namespace].faded(usage[row.namespace].synapses[row.start][row.end], moment), row)
            for row in rows
            if row.namespace in rules and in_project(view, row.ends, project)
        ]
        strongest = heapq.nsmallest(request.limit, found, key=lambda pair: (-pair[0].total, pair[1]))
        synapses = [_info(view, row, left, spoken[row.namespace] or "", subject, switches) for left, row in strongest]
        current = CurrentBeliefs(view, owner, switches, moment)
        ids = [id for id in current.beliefs if subject in (None, id) and in_project(view, (id,), project)]
        beliefs = [current.info(item) for id in ids if (item := view.item(id))]
    beliefs.sort(key=lambda belief: (-belief["weight"], belief["id"]))
    return SynapseList(synapses=synapses, beliefs=beliefs[: request.limit], total=len(found))


def _info(
    view: View, row: Synapse, left: Strength, namespace: str, subject: str | None, switches: Switches
) -> SynapseInfo:
    items = (view.item(id) for id in sorted(row.ends, key=lambda id: id != subject))
    return SynapseInfo(
        ends=[End(id=item.id, label=item.label, file=item.file) for item in items if item],
        namespace=namespace,
        strength=round(left.total, 2),
        weight=round(left.weight, _DIGITS),
        tag=round(left.tag, _DIGITS),
        trace=round(left.trace, _DIGITS),
        count=row.uses,
        at=iso(row.at),
        why="; ".join(_reasons(view, row, left, namespace, switches)),
    )


def _reasons(view: View, row: Synapse, left: Strength, namespace: str, switches: Switches) -> Iterator[str]:
    times = "once" if row.uses == 1 else f"{row.uses} times"
    yield f"used together {times}{' by the team' if namespace == SHARED else ''}, last on {iso(row.at)[:10]}"
    if not left.trace:
        yield "only tagged, so it fades unless it is repeated soon"
    elif row.uses >= POTENTIATING_USES and Mechanism.POTENTIATION in switches and namespace != EPHEMERAL:
        yield "potentiated"
    cued = view.index(UsageIndex)[row.namespace].ledger.cued
    if terms := [term for use in cued if row.start in use.ends and row.end in use.ends for term in use.terms]:
        yield f"after words like {', '.join(term for term, _ in Counter(terms).most_common(_CUE_TERMS_SHOWN))}"
