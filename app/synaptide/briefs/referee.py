"""Says when a question has drifted from the lighthouse."""

from synaptide.core.view import scope_of
from synaptide.search.ranking import Ranking
from synaptide.search.stages.learned import owner_of
from synaptide.usage.beliefs.belief import DRIFT_LIMIT
from synaptide.usage.beliefs.current import CurrentBeliefs
from synaptide_schema.ids import FACTS
from synaptide_schema.mechanisms import Mechanism

_REMARKS = {
    "gentle": "This seems some way from the pinned goal. If that is meant, carry on. The goal:",
    "blunt": "This is off course. Stop, and go back to the pinned goal:",
}


def remark(ranking: Ranking) -> str | None:
    learning = ranking.settings.learning
    if learning.referee == "off" or Mechanism.LIGHTHOUSE not in learning.switches:
        return None
    current = CurrentBeliefs(ranking.view, owner_of(ranking), learning.switches, ranking.query.now)
    scopes = ranking.request.sources or [scope_of(ranking.index.item(slot)) for slot in ranking.best(1).tolist()]
    goal = current.lighthouse(next((scope for scope in scopes if scope != FACTS), None))
    if goal is None or current.drift(ranking.query.vector, goal) <= DRIFT_LIMIT:
        return None
    return f"{_REMARKS[learning.referee]} {goal.label}"
