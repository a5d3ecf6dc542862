"""What is done in idle time: replaying events, and clearing away what has faded."""

import random

from synaptide.core.draft import RELATIONS, Draft
from synaptide.usage.index import UsageIndex
from synaptide.usage.namespaces import EPHEMERAL
from synaptide.usage.synapses.namespace_draft import NamespaceDraft
from synaptide_schema.entries import Transition, Use
from synaptide_schema.ids import FILES
from synaptide_schema.mechanisms import Mechanism, Switches
from synaptide_schema.rows import Parked, Synapse

RECENT_REPLAYS = 50
OLD_REPLAYS = 15
REPLAY_STRENGTH = 0.5
MOST_PARKED = 20_000


def plan_consolidation(draft: Draft, switches: Switches, now: float) -> tuple[int, int]:
    """Gives how many events were replayed and how many pairs pruned. With no new event, nothing is replayed."""
    usage = draft.view.index(UsageIndex)
    replayed = pruned = 0
    for namespace in usage.namespaces:
        namespace_draft = NamespaceDraft(draft, namespace, usage.progress.clock, switches)
        if Mechanism.REPLAY in switches and not namespace.startswith(EPHEMERAL):
            replayed += _replay(namespace_draft, usage.progress.consolidated, now)
        if Mechanism.PRUNING in switches:
            pruned += namespace_draft.synapses.prune(now) + namespace_draft.transitions.prune(now)
            if namespace.startswith(EPHEMERAL):
                _expire_uses(draft, namespace_draft, now)
        namespace_draft.finish(now)
    _drop_unused_files(draft)
    _bound_parked(draft)
    if usage.progress.uses:
        draft.put(usage.progress._replace(consolidated=usage.progress.uses).entry())
    return replayed, pruned


def _replay(namespace_draft: NamespaceDraft, consolidated: int, now: float) -> int:
    """New events go with some old ones, so that the new does not crowd the old out."""
    uses = [use for use in namespace_draft.learned.ledger.uses if len(use.ends) > 1]
    recent = [use for use in uses if use.number >= consolidated][-RECENT_REPLAYS:]
    if not recent:
        return 0
    old = [use for use in uses if use < recent[0]]
    chosen = recent + random.Random(consolidated).sample(old, min(OLD_REPLAYS, len(old)))
    for use in chosen:
        namespace_draft.synapses.rehearse(use.ends, use.strength * REPLAY_STRENGTH)
        namespace_draft.synapses.settle(use.ends, now)
    return len(chosen)


def _expire_uses(draft: Draft, namespace_draft: NamespaceDraft, now: float) -> None:
    for use in namespace_draft.learned.ledger.uses:
        if namespace_draft.rules.has_faded(namespace_draft.rules.reinforced(None, 1.0, use.at), now):
            draft.drop(use)


def _drop_unused_files(draft: Draft) -> None:
    """A file that is known only from use goes with the last thing that was known of it."""
    for node in draft.view.nodes_of(FILES).values():
        if not any(draft.view.at(kind, node.id) for kind in (*RELATIONS, Parked)):
            draft.drop(node)


def _bound_parked(draft: Draft) -> None:
    """Learning about what has gone waits for its return, but not without limit. The oldest goes first."""
    waiting = [row for (row,) in draft.view.record.parked.values() if isinstance(row, Synapse | Use | Transition)]
    for row in sorted(waiting, key=lambda row: row.at)[:-MOST_PARKED]:
        draft.drop(row)
