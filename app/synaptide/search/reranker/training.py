"""Trains an owner's reranker by asking each past cue again, knowing only what was known before it."""

from typing import Literal

import numpy as np

from synaptide.core.brain import Brain
from synaptide.core.view import View, scope_of
from synaptide.index.search_index import SearchIndex
from synaptide.search.pipeline import rank
from synaptide.search.reranker import lambdamart
from synaptide.search.stages import learned
from synaptide.usage.index import UsageIndex
from synaptide.usage.ledger import unit_vectors
from synaptide.usage.namespaces import Owner
from synaptide_adapters.encoders.base import Reading
from synaptide_schema.api.finding import Question
from synaptide_schema.api.learning import RerankerInfo
from synaptide_schema.entries import TrainedReranker, Use
from synaptide_schema.ids import FACTS
from synaptide_schema.mechanisms import Mechanism
from synaptide_schema.rows import Node

TRAINING_USES = 400
RETRAIN_AFTER_USES = 20


def retrain(brain: Brain, owner: Owner) -> RerankerInfo:
    if Mechanism.RERANKER not in brain.settings.learning.switches:
        return RerankerInfo(state="off", events=0, fixed=None, learned=None)
    if not lambdamart.is_installed():
        return RerankerInfo(state="not installed", events=0, fixed=None, learned=None)
    with brain.reading() as view:
        usage = view.index(UsageIndex)
        uses = [use for use in usage[owner.personal].ledger.cued if use.strength > 0][-TRAINING_USES:]
        trained = view.get(TrainedReranker, owner.personal)
    if not trained or sum(use.number > trained.last_use for use in uses) >= RETRAIN_AFTER_USES:
        examples = [example for use in uses if (example := _example(brain, owner, use))]
        if len(examples) < lambdamart.LEAST_EXAMPLES:
            return RerankerInfo(state="too few events", events=len(examples), fixed=None, learned=None)
        trial, last_use = lambdamart.train(examples), max(use.number for use in uses)
        trained = outcome = TrainedReranker(
            owner.personal, trial.fixed, trial.learned, tuple(trial.stages), trial.model, len(examples), last_use
        )
        brain.write("consolidate", lambda draft: draft.put(outcome))
    state: Literal["won", "lost"] = "won" if trained.model else "lost"
    return RerankerInfo(state=state, events=trained.events, fixed=trained.fixed, learned=trained.learned)


def _example(brain: Brain, owner: Owner, use: Use) -> lambdamart.Example | None:
    """None when there is nothing to put in order. The view is held for one query at a time, so that writes go on."""
    with brain.writer.reading() as view:
        items = [item for id in use.ends if (item := view.item(id))]
        by_file = all(isinstance(item, Node) and item.is_file for item in items)
        request = Question.model_construct(
            query=" ".join(use.terms),
            sources=sorted({FACTS, *map(scope_of, items)}),
            user=owner.name or None,
            stages={"beliefs": False, "reranker": False, "bodies": False, "cross_encoder": False},
        )
        ranking = rank(view, brain.settings, request, by_file, _reading(view, use), before=use)
        slots = learned.candidates(ranking)
        wanted = {item.file if by_file else item.id for item in items}
        found = map(ranking.index.item, slots.tolist())
        used = np.array([(item.file if by_file else item.id) in wanted for item in found], np.bool_)
        return lambdamart.Example(learned.features(ranking, slots), used) if used.any() and not used.all() else None


def _reading(view: View, use: Use) -> Reading | None:
    encoder = view.index(SearchIndex).embeddings.encoder
    return Reading(unit_vectors([use])[0]) if encoder and use.model == encoder.name else None
