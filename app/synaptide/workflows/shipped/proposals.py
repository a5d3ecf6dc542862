"""Changes that a model has proposed. They wait in the state until a person has seen each."""

from collections.abc import Callable
from typing import Any

from synaptide.workflows.registry import step
from synaptide.workflows.run import Run
from synaptide_schema.errors import Conflict, Invalid, NotFound

Proposal = dict[str, Any]


def propose(run: Run, **proposal: Any) -> None:
    run.state.setdefault("proposals", []).append(proposal | {"brief": run.own.last_brief and list(run.own.last_brief)})


def settle(run: Run, proposal: Proposal, shown: str, apply: Callable[[], object]) -> None:
    """`shown` is all that the person decides by."""
    run.say(f"\n{shown}")
    is_approved, outcome = run.approves("Apply it?"), "declined"
    if not run.setup.approves_all and proposal["brief"]:
        run.rate(is_approved, tuple(proposal["brief"]))
    if is_approved:
        try:
            apply()
            outcome = "applied"
        except (Conflict, Invalid, NotFound) as error:
            run.say(f"It was not applied. {error}")
            outcome = "overtaken"
    run.state[outcome] = run.state.get(outcome, 0) + 1


@step
def sum_up(run: Run) -> str:
    counts = (f"{run.state[name]} {name}" for name in ("applied", "declined", "overtaken") if name in run.state)
    return f"Proposals: {', '.join(counts) or 'none'}."
