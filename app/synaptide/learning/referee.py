"""Says when a question has drifted from the lighthouse."""

from synaptide.core.view import scope_of
from synaptide.learning.belief import DRIFT_LIMIT
from synaptide.learning.convictions import Convictions
from synaptide.learning.mechanisms import Mechanism
from synaptide.learning.stages import owner_of
from synaptide.retrieval.ranking import Ranking
from synaptide_schema.ids import FACTS

_REMARKS = {
    "gentle": "This seems some way from the pinned goal. If that is meant, carry on. The goal:",
    "blunt": "This is off course. Stop, and go back to the pinned goal:",
}


def remark(ranking: Ranking) -> str | None:
    learning = ranking.settings.learning
    if learning.referee == "off" or Mechanism.LIGHTHOUSE not in learning.switches:
        return None
    convictions = Convictions(ranking.view, owner_of(ranking), learning.switches, ranking.query.now)
    scopes = ranking.request.sources or [scope_of(ranking.index.item(slot)) for slot in ranking.best(1).tolist()]
    goal = convictions.lighthouse(next((scope for scope in scopes if scope != FACTS), None))
    if goal is None or convictions.drift(ranking.query.vector, goal) <= DRIFT_LIMIT:
        return None
    return f"{_REMARKS[learning.referee]} {goal.label}"
