"""What has been learned, indexed for reading. It is derived from the record, and follows each changeset."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import orjson

from synaptide.core.view import Commit, View
from synaptide.usage import ledger
from synaptide.usage.beliefs import belief
from synaptide.usage.beliefs.belief import Belief
from synaptide.usage.ledger import Ledger, Use
from synaptide.usage.synapses.clock import Clock
from synaptide.usage.synapses.strength import Strength
from synaptide_schema.codec import to_json
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Entry

TRANSITIONS = "transition"
PROGRESS = "progress"
GATE = "gate"
LIGHTHOUSE = "lighthouse"
RERANKER = "reranker"
HISTORY = "history"
SHELVES = (ledger.SHELF, belief.SHELF, TRANSITIONS, PROGRESS, GATE, LIGHTHOUSE, RERANKER, HISTORY)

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
    def of(cls, entry: Entry) -> "Progress":
        data = orjson.loads(entry.data)
        return cls(Clock(map(tuple, data["spells"])), data["uses"], data["consolidated"])

    def entry(self) -> Entry:
        data = {"spells": self.clock.spells, "uses": self.uses, "consolidated": self.consolidated}
        return Entry(PROGRESS, "", (), to_json(data))


def transition_entry(start: str, end: str, namespace: str, strength: Strength) -> Entry:
    return Entry(TRANSITIONS, namespace, (start, end), to_json(strength._asdict()))


class Learned:
    """What one namespace holds."""

    def __init__(self) -> None:
        self.synapses: dict[str, Partners] = {}
        self.mass: dict[str, float] = defaultdict(float)
        """The sum of the traces of each item's synapses."""
        self.transitions: dict[str, Partners] = {}
        self.beliefs: dict[str, Belief] = {}
        self.ledger = Ledger([])

    def __bool__(self) -> bool:
        return bool(self.synapses or self.transitions or self.beliefs or self.ledger.uses)


_NOTHING = Learned()


class UsageIndex:
    def __init__(self) -> None:
        self.namespaces: dict[str, Learned] = {}
        self.progress = Progress(Clock())
        self._notes: dict[tuple[str, str], Entry] = {}

    def __getitem__(self, namespace: str) -> Learned:
        return self.namespaces.get(namespace, _NOTHING)

    def note(self, shelf: str, name: str) -> Entry | None:
        """The one entry of that name, on a shelf such as GATE or LIGHTHOUSE."""
        return self._notes.get((shelf, name))

    def data(self, shelf: str, name: str) -> dict[str, Any]:
        entry = self.note(shelf, name)
        return orjson.loads(entry.data) if entry else {}

    def prepare(self, view: View, changes: Changeset) -> Commit:
        strengths = {identity: Strength.of(synapse) for identity, synapse in changes.new.synapses.items()}
        gone, come = _ours(changes.old), _ours(changes.new)
        ledgers = self._ledgers_after(_uses(gone), _uses(come))

        def commit() -> None:
            self._rewire(changes.old.synapses, strengths)
            for entry in gone:
                self._remove(entry)
            for entry in come:
                self._add(entry)
            for namespace, uses in ledgers.items():
                self._open(namespace).ledger = uses
            for namespace in [name for name, learned in self.namespaces.items() if not learned]:
                del self.namespaces[namespace]

        return commit

    def _rewire(self, gone: Iterable[tuple[str, str, str]], come: dict[tuple[str, str, str], Strength]) -> None:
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

    def _add(self, entry: Entry) -> None:
        if entry.shelf == TRANSITIONS:
            start, end = entry.ends
            self._open(entry.name).transitions.setdefault(start, {})[end] = Strength(**orjson.loads(entry.data))
        elif entry.shelf == belief.SHELF:
            self._open(entry.name).beliefs[entry.ends[0]] = Belief.of(entry)
        elif entry.shelf == PROGRESS:
            self.progress = Progress.of(entry)
        elif entry.shelf != ledger.SHELF:
            self._notes[entry.shelf, entry.name] = entry

    def _remove(self, entry: Entry) -> None:
        if entry.shelf == TRANSITIONS:
            _unlink(self._open(entry.name).transitions, *entry.ends)
        elif entry.shelf == belief.SHELF:
            del self._open(entry.name).beliefs[entry.ends[0]]
        elif entry.shelf == PROGRESS:
            self.progress = Progress(Clock())
        else:
            self._notes.pop((entry.shelf, entry.name), None)

    def _ledgers_after(self, gone: list[Use], come: list[Use]) -> dict[str, Ledger]:
        ledgers = {}
        for namespace in {use.namespace for use in (*gone, *come)}:
            dropped = {use.number for use in gone if use.namespace == namespace}
            kept = [use for use in self[namespace].ledger.uses if use.number not in dropped]
            ledgers[namespace] = Ledger(sorted([*kept, *(use for use in come if use.namespace == namespace)]))
        return ledgers


def _ours(record: Record) -> list[Entry]:
    return [entry for entry in record.entries.values() if entry.shelf in SHELVES]


def _uses(entries: Iterable[Entry]) -> list[Use]:
    return [Use.of(entry) for entry in entries if entry.shelf == ledger.SHELF]


def _unlink(pairs: dict[str, Partners], near: str, far: str) -> Strength:
    strength = pairs[near].pop(far)
    if not pairs[near]:
        del pairs[near]
    return strength
