"""The work that learning does in the background: making the cues' vectors, and consolidating."""

from synaptide.brain import Brain
from synaptide.core.draft import Draft
from synaptide.learning.consolidation import plan_consolidation
from synaptide.learning.memory import Memory
from synaptide.learning.namespaces import PERSONAL, Owner
from synaptide.learning.reranking import retrain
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


def embed_cues(brain: Brain) -> int:
    return brain.cue_texts.embed_some(brain.keeper) if brain.settings.learning.enabled else 0


def consolidate_if_due(brain: Brain) -> None:
    with brain.reading() as view:
        memory = view.index(Memory)
        is_due = memory.progress.uses > memory.progress.consolidated
        owners = [Owner(name.partition(":")[2]) for name in memory.namespaces if name.startswith(PERSONAL)]
    if is_due and brain.settings.learning.enabled:
        _replay_and_prune(brain)
        for owner in owners:
            retrain(brain, owner)


def _replay_and_prune(brain: Brain) -> tuple[int, int]:
    moment = now()

    def plan(draft: Draft) -> tuple[int, int]:
        return plan_consolidation(draft, brain.settings.learning.switches, moment)

    return brain.write("consolidate", plan)
