"""Puts planned synapses and transitions into a draft."""

from collections.abc import Iterator

from synaptide.core.draft import Draft
from synaptide.learning.clock import Clock
from synaptide.learning.mechanisms import Switches
from synaptide.learning.memory import Memory, transition_entry
from synaptide.learning.strength import Plasticity, Strength
from synaptide.learning.wiring import Wiring
from synaptide_schema.rows import Entry, Synapse

_NONE = Strength(0, 0, 0, 0, 0)


class Workings:
    """The working copies of one namespace."""

    def __init__(self, draft: Draft, namespace: str, clock: Clock, switches: Switches) -> None:
        self.namespace = namespace
        self.learned = draft.view.index(Memory)[namespace]
        self.rules = Plasticity(namespace, clock, switches)
        self.synapses = Wiring(self.learned.synapses, self.rules, switches)
        self.transitions = Wiring(self.learned.transitions, self.rules, switches, directed=True)
        self._draft = draft

    def finish(self, now: float) -> None:
        for wiring in (self.synapses, self.transitions):
            wiring.bound(now)
        for row, stays in self._rows():
            if stays:
                self._draft.put(row)
            else:
                self._draft.drop(row)

    def _rows(self) -> Iterator[tuple[Synapse | Entry, bool]]:
        for (start, end), strength in self.synapses.changed.items():
            yield (strength or _NONE).row(start, end, self.namespace), strength is not None
        for (start, end), strength in self.transitions.changed.items():
            yield transition_entry(start, end, self.namespace, strength or _NONE), strength is not None
