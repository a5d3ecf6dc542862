"""The confidence gate: how strong the peak of an activation must be for anything to be returned."""

from synaptide.usage.index import GATE, UsageIndex
from synaptide.usage.namespaces import Owner
from synaptide_schema.codec import to_json
from synaptide_schema.rows import Entry

START, LOWEST, HIGHEST = 0.15, 0.05, 0.5
_STEP = 0.02


def gate_of(usage: UsageIndex, owner: Owner) -> float:
    return float(usage.data(GATE, owner.personal).get("threshold", START))


def adapted_gate(usage: UsageIndex, owner: Owner, useful: bool) -> Entry:
    """Useless answers raise it and useful ones lower it. Asking alone never moves it."""
    threshold = gate_of(usage, owner) + (-_STEP if useful else _STEP)
    return Entry(GATE, owner.personal, (), to_json({"threshold": min(max(threshold, LOWEST), HIGHEST)}))
