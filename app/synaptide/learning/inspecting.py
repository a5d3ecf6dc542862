"""Shows what has been learned, and why."""

import heapq
from collections import Counter
from collections.abc import Iterator

from synaptide.brain import Brain
from synaptide.core.refs import resolve
from synaptide.core.view import View
from synaptide.learning.convictions import Convictions
from synaptide.learning.housekeeping import in_project
from synaptide.learning.mechanisms import Mechanism, Switches
from synaptide.learning.memory import Memory
from synaptide.learning.namespaces import EPHEMERAL, SHARED, Owner
from synaptide.learning.strength import POTENTIATING_USES, Plasticity, Strength
from synaptide_schema.api.learning import End, SynapseFilter, SynapseInfo, SynapseList
from synaptide_schema.rows import Synapse
from synaptide_schema.times import iso, now

_DIGITS = 4
_CUE_TERMS_SHOWN = 5


def list_synapses(brain: Brain, request: SynapseFilter) -> SynapseList:
    owner, switches = Owner.of(brain.caller, request.user), brain.settings.learning.switches
    moment = now() if request.at is None else request.at
    with brain.reading() as view:
        memory = view.index(Memory)
        subject = resolve(view, request.ref, request.source).id if request.ref else None
        project = None if subject else request.source
        rows = view.at(Synapse, subject) if subject else view.record.synapses.values()
        spoken = {name: owner.spoken(name) for name in memory.namespaces}
        rules = {
            name: Plasticity(name, memory.progress.clock, switches)
            for name in memory.namespaces
            if spoken[name] and request.namespace in (None, spoken[name])
        }
        found = [
            (rules[row.namespace].faded(memory[row.namespace].synapses[row.start][row.end], moment), row)
            for row in rows
            if row.namespace in rules and in_project(view, row.ends, project)
        ]
        strongest = heapq.nsmallest(request.limit, found, key=lambda pair: (-sum(pair[0][:3]), pair[1]))
        synapses = [_info(view, row, left, spoken[row.namespace] or "", subject, switches) for left, row in strongest]
        convictions = Convictions(view, owner, switches, moment)
        ids = [id for id in convictions.beliefs if subject in (None, id) and in_project(view, (id,), project)]
        beliefs = [convictions.info(item) for id in ids if (item := view.item(id))]
    beliefs.sort(key=lambda belief: (-belief["weight"], belief["id"]))
    return SynapseList(synapses=synapses, beliefs=beliefs[: request.limit], total=len(found))


def _info(
    view: View, row: Synapse, left: Strength, namespace: str, subject: str | None, switches: Switches
) -> SynapseInfo:
    items = (view.item(id) for id in sorted(row.ends, key=lambda id: id != subject))
    return SynapseInfo(
        ends=[End(id=item.id, label=item.label, file=item.file) for item in items if item],
        namespace=namespace,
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
    cued = view.index(Memory)[row.namespace].ledger.cued
    if terms := [term for use in cued if row.start in use.ids and row.end in use.ids for term in use.terms]:
        yield f"after words like {', '.join(term for term, _ in Counter(terms).most_common(_CUE_TERMS_SHOWN))}"
