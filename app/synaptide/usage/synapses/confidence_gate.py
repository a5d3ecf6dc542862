"""The confidence gate: how strong the peak of an activation must be for anything to be returned."""

from synaptide.core.view import View
from synaptide.usage.namespaces import Owner
from synaptide_schema.entries import ConfidenceGate

START, LOWEST, HIGHEST = 0.15, 0.05, 0.5
_STEP = 0.02


def gate_of(view: View, owner: Owner) -> float:
    gate = view.get(ConfidenceGate, owner.personal)
    return gate.threshold if gate else START


def adapted_gate(view: View, owner: Owner, useful: bool) -> ConfidenceGate:
    """Useless answers raise it and useful ones lower it. Asking alone never moves it."""
    threshold = gate_of(view, owner) + (-_STEP if useful else _STEP)
    return ConfidenceGate(owner.personal, min(max(threshold, LOWEST), HIGHEST))
