"""One owner's beliefs as they stand at one moment, with the lighthouse that they are measured against."""

from functools import lru_cache

import numpy as np

from synaptide.core.view import View, scope_of
from synaptide.index.embeddings import ENCODED_CHARS
from synaptide.index.search_index import SearchIndex
from synaptide.usage.beliefs.belief import Belief
from synaptide.usage.index import UsageIndex
from synaptide.usage.ledger import Vector
from synaptide.usage.namespaces import Owner
from synaptide_adapters.encoders.base import Encoder
from synaptide_schema.api.learning import BeliefInfo
from synaptide_schema.entries import Goal
from synaptide_schema.ids import FACTS, digest, make_id
from synaptide_schema.mechanisms import Mechanism, Switches
from synaptide_schema.rows import Edge, Fact, Item, Link, Synapse
from synaptide_schema.times import iso

_DIGITS = 4


class CurrentBeliefs:
    def __init__(self, view: View, owner: Owner, switches: Switches, now: float) -> None:
        self._view, self._owner, self._switches, self._now = view, owner, switches, now
        self._memory = view.index(UsageIndex)
        self.beliefs = self._memory[owner.personal].beliefs

    def lighthouse(self, source: str | None) -> Item | None:
        """The project's own goal, else the one for all projects."""
        goals = (self._view.get(Goal, (self._owner.personal, name)) for name in (source, None))
        items = (self._view.item(goal.ends[0]) if goal.ends else _as_item(goal) for goal in goals if goal)
        return next((item for item in items if item and self._view.allows(item)), None)

    def drift(self, vector: Vector | None, lighthouse: Item) -> float:
        """The distance in meaning: 0 for the same, about 1 for the unrelated, and 0 while a vector is missing."""
        anchor = self._vector(lighthouse)
        if vector is None or anchor is None:
            return 0.0
        return 1 - float(self._view.index(SearchIndex).embeddings.similarity(np.atleast_1d(anchor @ vector))[0])

    def lean(self, item: Item) -> float:
        belief, retention, is_lighthouse = self._standing(item)
        return belief.lean(retention, is_lighthouse=is_lighthouse)

    def info(self, item: Item) -> BeliefInfo:
        belief, retention, is_lighthouse = self._standing(item)
        return BeliefInfo(
            id=item.id,
            label=item.label,
            alpha=round(belief.alpha, _DIGITS),
            beta=round(belief.beta, _DIGITS),
            mean=round(belief.mean, _DIGITS),
            weight=round(belief.weight(retention, is_lighthouse=is_lighthouse), _DIGITS),
            at=iso(belief.at) if item.id in self.beliefs else None,
        )

    def _standing(self, item: Item) -> tuple[Belief, float, bool]:
        belief, clock = self.beliefs.get(item.id, Belief(at=self._now)), self._memory.progress.clock
        lighthouse = self.lighthouse(scope_of(item)) if Mechanism.LIGHTHOUSE in self._switches else None
        retention = belief.retention(
            clock.reading(self._now) - clock.reading(belief.at) if Mechanism.DECAY in self._switches else 0,
            degree=sum(len(self._view.at(kind, item.id)) for kind in (Edge, Link, Synapse)),
            drift=self.drift(self._vector(item), lighthouse) if lighthouse else 0,
            surprise=Mechanism.SURPRISE in self._switches,
        )
        return belief, retention, lighthouse == item

    def _vector(self, item: Item) -> Vector | None:
        embeddings, slot = self._view.index(SearchIndex).embeddings, self._view.slots.get(item.id)
        if slot is not None:
            return self._view.index(SearchIndex).vectors.get(slot)
        return _encoded(embeddings.encoder, item.text) if embeddings.encoder else None


def _as_item(goal: Goal) -> Fact:
    """A goal in words, in the shape of a fact. It is in no index, so nobody but its owner is ever told of it."""
    key = f"goal-{digest(goal.namespace, goal.source or '', goal.text)[:16]}"
    return Fact(make_id(FACTS, key), key, "session", goal.text, 0, project=goal.source)


@lru_cache(maxsize=64)
def _encoded(encoder: Encoder, text: str) -> Vector:
    return encoder.read(text[:ENCODED_CHARS]).vector
