"""Puts planned synapses and transitions into a draft."""

from collections.abc import Iterator

from synaptide.core.draft import Draft
from synaptide.usage.index import UsageIndex
from synaptide.usage.synapses.clock import Clock
from synaptide.usage.synapses.pair_draft import PairDraft
from synaptide.usage.synapses.strength import Plasticity, Strength
from synaptide_schema.entries import Transition
from synaptide_schema.mechanisms import Switches
from synaptide_schema.rows import Synapse

_NONE = Strength(0, 0, 0, 0, 0)


class NamespaceDraft:
    """The working copies of one namespace."""

    def __init__(self, draft: Draft, namespace: str, clock: Clock, switches: Switches) -> None:
        self.namespace = namespace
        self.learned = draft.view.index(UsageIndex)[namespace]
        self.rules = Plasticity(namespace, clock, switches)
        self.synapses = PairDraft(self.learned.synapses, self.rules, switches)
        self.transitions = PairDraft(self.learned.transitions, self.rules, switches, directed=True)
        self._draft = draft

    def finish(self, now: float) -> None:
        for pairs in (self.synapses, self.transitions):
            pairs.bound(now)
        for row, stays in self._rows():
            if stays:
                self._draft.put(row)
            else:
                self._draft.drop(row)

    def _rows(self) -> Iterator[tuple[Synapse | Transition, bool]]:
        for (start, end), strength in self.synapses.changed.items():
            yield (strength or _NONE).row(start, end, self.namespace), strength is not None
        for (start, end), strength in self.transitions.changed.items():
            yield Transition((start, end), self.namespace, *(strength or _NONE)), strength is not None
