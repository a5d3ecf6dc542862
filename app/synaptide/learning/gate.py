"""The confidence gate: how strong the peak of an activation must be for anything to be returned."""

from synaptide.learning.memory import GATE, Memory
from synaptide.learning.namespaces import Owner
from synaptide_schema.codec import to_json
from synaptide_schema.rows import Entry

START, LOWEST, HIGHEST = 0.15, 0.05, 0.5
_STEP = 0.02


def gate_of(memory: Memory, owner: Owner) -> float:
    return float(memory.data(GATE, owner.personal).get("threshold", START))


def adapted_gate(memory: Memory, owner: Owner, useful: bool) -> Entry:
    """Useless answers raise it and useful ones lower it. Asking alone never moves it."""
    threshold = gate_of(memory, owner) + (-_STEP if useful else _STEP)
    return Entry(GATE, owner.personal, (), to_json({"threshold": min(max(threshold, LOWEST), HIGHEST)}))
