"""What is done in idle time: replaying events, and clearing away what has faded."""

import random

import orjson

from synaptide.core.draft import Draft
from synaptide.learning import ledger
from synaptide.learning.drafting import Workings
from synaptide.learning.mechanisms import Mechanism, Switches
from synaptide.learning.memory import TRANSITIONS, Memory
from synaptide.learning.namespaces import EPHEMERAL
from synaptide_schema.ids import FILES
from synaptide_schema.rows import Edge, Entry, Link, Parked, Relation, Synapse

RECENT_REPLAYS = 50
OLD_REPLAYS = 15
REPLAY_STRENGTH = 0.5
MOST_PARKED = 20_000


def plan_consolidation(draft: Draft, switches: Switches, now: float) -> tuple[int, int]:
    """Gives how many events were replayed and how many pairs pruned. With no new event, nothing is replayed."""
    memory = draft.view.index(Memory)
    replayed = pruned = 0
    for namespace in memory.namespaces:
        workings = Workings(draft, namespace, memory.progress.clock, switches)
        if Mechanism.REPLAY in switches and not namespace.startswith(EPHEMERAL):
            replayed += _replay(workings, memory.progress.consolidated, now)
        if Mechanism.PRUNING in switches:
            pruned += workings.synapses.prune(now) + workings.transitions.prune(now)
            if namespace.startswith(EPHEMERAL):
                _expire_uses(draft, workings, now)
        workings.finish(now)
    _drop_unused_files(draft)
    _bound_parked(draft)
    if memory.progress.uses:
        draft.put(memory.progress._replace(consolidated=memory.progress.uses).entry())
    return replayed, pruned


def _replay(workings: Workings, consolidated: int, now: float) -> int:
    """New events go with some old ones, so that the new does not crowd the old out."""
    uses = [use for use in workings.learned.ledger.uses if len(use.ids) > 1]
    recent = [use for use in uses if use.number >= consolidated][-RECENT_REPLAYS:]
    if not recent:
        return 0
    old = [use for use in uses if use < recent[0]]
    chosen = recent + random.Random(consolidated).sample(old, min(OLD_REPLAYS, len(old)))
    for use in chosen:
        workings.synapses.rehearse(use.ids, use.strength * REPLAY_STRENGTH)
        workings.synapses.settle(use.ids, now)
    return len(chosen)


def _expire_uses(draft: Draft, workings: Workings, now: float) -> None:
    for use in workings.learned.ledger.uses:
        if workings.rules.has_faded(workings.rules.reinforced(None, 1.0, use.at), now):
            draft.drop(use.entry())


def _drop_unused_files(draft: Draft) -> None:
    """A file that is known only from use goes with the last thing that was known of it."""
    for node in draft.view.nodes_of(FILES).values():
        if not any(draft.view.at(kind, node.id) for kind in (Synapse, Entry, Link, Edge, Parked)):
            draft.drop(node)


def _bound_parked(draft: Draft) -> None:
    """Learning about what has gone waits for its return, but not without limit. The oldest goes first."""
    waiting = [(at, parked.row) for parked in draft.view.record.parked.values() if (at := _time(parked.row))]
    for _, row in sorted(waiting, key=lambda pair: pair[0])[:-MOST_PARKED]:
        draft.drop(row)


def _time(row: Relation) -> float | None:
    if isinstance(row, Entry) and row.shelf in (ledger.SHELF, TRANSITIONS):
        return float(orjson.loads(row.data)["at"])
    return row.at if isinstance(row, Synapse) else None
