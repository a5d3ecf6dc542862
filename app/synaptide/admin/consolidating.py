"""Consolidating, on request or in idle time: replaying events, pruning what has faded and training the reranker."""

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.search.reranker.training import retrain
from synaptide.usage.index import UsageIndex
from synaptide.usage.namespaces import PERSONAL, Owner
from synaptide.usage.synapses.consolidation import plan_consolidation
from synaptide_schema.api.learning import Consolidate, Consolidated
from synaptide_schema.errors import Conflict
from synaptide_schema.times import now

IDLE_SECONDS = 300


def consolidate(brain: Brain, request: Consolidate) -> Consolidated:
    brain.caller.require_everything("Consolidating")
    if not brain.settings.learning.enabled:
        raise Conflict("Learning is switched off. Set `enabled = true` under [learning] to consolidate.")
    replayed, pruned = _replay_and_prune(brain)
    reranker = retrain(brain, Owner.of(brain.caller, request.user))
    return Consolidated(replayed=replayed, pruned=pruned, reranker=reranker)


def consolidate_if_due(brain: Brain) -> None:
    with brain.reading() as view:
        usage = view.index(UsageIndex)
        is_due = usage.progress.uses > usage.progress.consolidated
        owners = [Owner(name.partition(":")[2]) for name in usage.namespaces if name.startswith(PERSONAL)]
    if is_due and brain.settings.learning.enabled:
        _replay_and_prune(brain)
        for owner in owners:
            retrain(brain, owner)


def _replay_and_prune(brain: Brain) -> tuple[int, int]:
    moment = now()

    def plan(draft: Draft) -> tuple[int, int]:
        return plan_consolidation(draft, brain.settings.learning.switches, moment)

    return brain.write("consolidate", plan)
