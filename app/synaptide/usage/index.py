"""What has been learned, indexed for reading. It is derived from the record, and follows each changeset."""

import copy
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from synaptide.core.view import Commit, View
from synaptide.usage.beliefs.belief import Belief
from synaptide.usage.ledger import Ledger
from synaptide.usage.synapses.clock import Clock
from synaptide.usage.synapses.strength import Strength
from synaptide_schema.entries import LearningProgress, StoredBelief, Transition, Use
from synaptide_schema.layered_dict import layer_over
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Synapse

Partners = dict[str, Strength]
"""One item's synapses, or its transitions, by the item at the other end."""


class Progress(NamedTuple):
    """How far learning has come."""

    clock: Clock
    uses: int = 0
    """How many there have ever been, which numbers the next."""
    consolidated: int = 0
    """How many there had been at the last consolidation."""

    @classmethod
    def of(cls, entry: LearningProgress | None) -> "Progress":
        return cls(Clock(entry.spells), entry.uses, entry.consolidated) if entry else cls(Clock())

    def entry(self) -> LearningProgress:
        return LearningProgress(tuple(self.clock.spells), self.uses, self.consolidated)


class Learned:
    """What one namespace holds."""

    def __init__(self) -> None:
        self.synapses: dict[str, Partners] = {}
        self.mass: dict[str, float] = defaultdict(float)
        """The sum of the traces of each item's synapses."""
        self.transitions: dict[str, Partners] = {}
        self.beliefs: dict[str, Belief] = {}
        self.ledger = Ledger([])

    def layered(self) -> "Learned":
        learned = copy.copy(self)
        learned.synapses, learned.transitions = layer_over(self.synapses), layer_over(self.transitions)
        learned.mass, learned.beliefs = copy.copy(self.mass), layer_over(self.beliefs)
        return learned

    def __bool__(self) -> bool:
        return bool(self.synapses or self.transitions or self.beliefs or self.ledger.uses)


_NOTHING = Learned()


class UsageIndex:
    def __init__(self) -> None:
        self.namespaces: dict[str, Learned] = {}
        self.progress = Progress(Clock())

    def __getitem__(self, namespace: str) -> Learned:
        return self.namespaces.get(namespace, _NOTHING)

    def layered(self, changes: Changeset) -> "UsageIndex":
        if not changes.has(Synapse, Transition, StoredBelief, Use):
            return self
        index = copy.copy(self)
        index.namespaces = {name: learned.layered() for name, learned in self.namespaces.items()}
        return index

    def prepare(self, view: View, changes: Changeset) -> Commit:
        strengths = {identity: Strength.of(synapse) for identity, synapse in changes.new.synapses.items()}
        gone, come = changes.old, changes.new
        ledgers = self._ledgers_after(gone.table(Use).values(), come.table(Use).values())

        def commit() -> None:
            self._update_synapses(changes.old.synapses, strengths)
            self._remove_entries(gone)
            self._add_entries(come)
            if gone.table(LearningProgress) or come.table(LearningProgress):
                self.progress = Progress.of(come.table(LearningProgress).get(""))
            for namespace, uses in ledgers.items():
                self._open(namespace).ledger = uses
            for namespace in [name for name, learned in self.namespaces.items() if not learned]:
                del self.namespaces[namespace]

        return commit

    def _update_synapses(
        self, gone: Iterable[tuple[str, str, str]], come: dict[tuple[str, str, str], Strength]
    ) -> None:
        for start, end, namespace in gone:
            learned = self._open(namespace)
            for near, far in {(start, end), (end, start)}:
                learned.mass[near] -= _unlink(learned.synapses, near, far).trace
                if near not in learned.synapses:
                    del learned.mass[near]
        for (start, end, namespace), strength in come.items():
            learned = self._open(namespace)
            for near, far in {(start, end), (end, start)}:
                learned.synapses.setdefault(near, {})[far] = strength
                learned.mass[near] += strength.trace

    def _open(self, namespace: str) -> Learned:
        if namespace not in self.namespaces:
            self.namespaces[namespace] = Learned()
        return self.namespaces[namespace]

    def _add_entries(self, rows: Record) -> None:
        for (start, end), namespace, *strength in rows.table(Transition).values():
            self._open(namespace).transitions.setdefault(start, {})[end] = Strength._make(strength)
        for belief in rows.table(StoredBelief).values():
            self._open(belief.namespace).beliefs[belief.ends[0]] = Belief.of(belief)

    def _remove_entries(self, rows: Record) -> None:
        for transition in rows.table(Transition).values():
            _unlink(self._open(transition.namespace).transitions, *transition.ends)
        for belief in rows.table(StoredBelief).values():
            del self._open(belief.namespace).beliefs[belief.ends[0]]

    def _ledgers_after(self, gone: Collection[Use], come: Collection[Use]) -> dict[str, Ledger]:
        ledgers = {}
        for namespace in {use.namespace for use in (*gone, *come)}:
            dropped = {use.number for use in gone if use.namespace == namespace}
            kept = [use for use in self[namespace].ledger.uses if use.number not in dropped]
            ledgers[namespace] = Ledger(sorted([*kept, *(use for use in come if use.namespace == namespace)]))
        return ledgers


def _unlink(pairs: dict[str, Partners], near: str, far: str) -> Strength:
    strength = pairs.setdefault(near, {}).pop(far)
    if not pairs[near]:
        del pairs[near]
    return strength
