"""The stages of the ranking pipeline that read what has been learned. They change nothing."""

import numpy as np

from synaptide.index.arrays import Floats, Slots
from synaptide.search.ranking import Ranking
from synaptide.search.reranker import lambdamart
from synaptide.usage.beliefs.current import CurrentBeliefs
from synaptide.usage.cues.evidence import Cue, cue_evidence, recent_evidence
from synaptide.usage.index import UsageIndex
from synaptide.usage.ledger import Ledger
from synaptide.usage.namespaces import Owner
from synaptide_schema.entries import Goal, TrainedReranker
from synaptide_schema.mechanisms import Mechanism
from synaptide_schema.rows import Node

CUE_POINTS = 4.5
RECENT_POINTS = 1.5
BELIEF_POINTS = 2.0
FILE_HITS_SHARE = 2.0
SYMBOL_SHARE = 0.5
"""What was learned of a file counts for more when the hits are files, and for less for each symbol in it."""
RERANKED = 30

_NO_EVIDENCE = ("file_size", "roles", "fitted", "its_test")
_SURE_EVIDENCE = 0.7
_BELIEFS_WEIGHED = 100


def cues(ranking: Ranking) -> None:
    """What was used after words like these."""
    ledgers = _ledgers(ranking, Mechanism.CUES)
    if not (evidence := cue_evidence(ledgers, cue_of(ranking))):
        return
    _award(ranking, "cues", evidence, CUE_POINTS)
    for id, share in evidence.items():
        slot = ranking.view.slots[id]
        if share > 0 and ranking.allowed[slot]:
            ranking.found[slot] = True
            if share >= _SURE_EVIDENCE and len(ranking.query.weights) > 1:
                ranking.named.add(slot)  # The team's own words for a thing are as good as its name.


def recent_use(ranking: Ranking) -> None:
    """Work tends to stay where it is."""
    if evidence := recent_evidence(_ledgers(ranking, Mechanism.RECENT_USE)):
        _award(ranking, "recent_use", evidence, RECENT_POINTS)


def beliefs(ranking: Ranking) -> None:
    """What was rated useful rises, and what was rated useless sinks."""
    view, switches = ranking.view, ranking.settings.learning.switches
    if Mechanism.BELIEFS not in switches:
        return
    current = CurrentBeliefs(view, owner_of(ranking), switches, ranking.query.now)
    pinned = {id for goal in view.all(Goal) for id in goal.ends} if Mechanism.LIGHTHOUSE in switches else set()
    if current.beliefs or pinned:
        best = {slot: ranking.index.item(slot) for slot in ranking.best(_BELIEFS_WEIGHED).tolist()}
        rated = {slot: item for slot, item in best.items() if item.id in current.beliefs or item.id in pinned}
        ranking.award_some("beliefs", {slot: BELIEF_POINTS * current.lean(item) for slot, item in rated.items()})


def reranker(ranking: Ranking) -> None:
    """Corrects the best few, once a trained model has beaten the fixed ranking."""
    if Mechanism.RERANKER not in ranking.settings.learning.switches:
        return
    trained = ranking.view.get(TrainedReranker, owner_of(ranking).personal)
    if not (trained and trained.model) or not lambdamart.is_installed() or not len(slots := candidates(ranking)):
        return
    correction = lambdamart.correction(trained.model, list(trained.stages), features(ranking, slots))
    points = ranking.zeros()
    points[slots] = correction - correction.min()  # None falls behind those that were not looked at.
    ranking.award("reranker", points)


def learned_share(points: dict[str, float]) -> float:
    """Of the points that a hit gained, by stage. Those that it would have for any query are left out."""
    gained = {stage: value for stage, value in points.items() if value > 0 and stage not in _NO_EVIDENCE}
    learned = sum(gained.get(stage, 0) for stage in ("cues", "recent_use", "beliefs", "reranker"))
    return round(learned / sum(gained.values()), 2) if gained else 0.0


def candidates(ranking: Ranking) -> Slots:
    return ranking.best_of_each_file(RERANKED) if ranking.by_file else ranking.best(RERANKED)


def features(ranking: Ranking, slots: Slots) -> dict[str, Floats]:
    """Beliefs are left out: only today's are known, and in training they would tell of the future."""
    return {stage: points[slots] for stage, points in ranking.parts.items() if stage != "beliefs"}


def owner_of(ranking: Ranking) -> Owner:
    return Owner.of(ranking.view.caller, ranking.request.user)


def cue_of(ranking: Ranking) -> Cue:
    encoder, query = ranking.index.embeddings.encoder, ranking.query
    if encoder is None or query.vector is None:
        return Cue(set(query.weights))
    return Cue(set(query.weights), encoder.name, query.vector, ranking.index.embeddings.baseline)


def _ledgers(ranking: Ranking, mechanism: Mechanism) -> list[tuple[Ledger, float]]:
    if mechanism not in ranking.settings.learning.switches:
        return []
    usage, weights = ranking.view.index(UsageIndex), owner_of(ranking).weights(ranking.request.namespace)
    ledgers = [(usage[name].ledger, weight) for name, weight in weights.items() if usage[name].ledger.uses]
    return [(ledger.before(ranking.before), weight) for ledger, weight in ledgers] if ranking.before else ledgers


def _award(ranking: Ranking, stage: str, evidence: dict[str, float], most: float) -> None:
    """What was learned of a file holds for everything in it. For code, `fitted` then decides what that is worth."""
    files = ranking.index.catalogue.files
    own, by_file = ranking.zeros(), np.zeros(len(files.values) + 1, np.float32)
    for id, value in evidence.items():
        item = ranking.index.item(slot := ranking.view.slots[id])
        if isinstance(item, Node) and item.is_file:
            by_file[files.codes[slot]] += value
        else:
            own[slot] += value * most
    ranking.learned_of_files[stage], ranking.learned_of_symbols[stage] = by_file[:-1], own
    share = FILE_HITS_SHARE if ranking.by_file else SYMBOL_SHARE
    # A slot with no file reads the last place.
    ranking.award(stage, own + by_file[files.codes[: ranking.size]] * np.float32(share * most))
