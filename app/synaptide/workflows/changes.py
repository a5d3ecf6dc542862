"""The changes that a run makes to the memory. Each bears the model's name, and can be undone."""

from collections.abc import Sequence
from typing import Any

from synaptide.local.client import Client
from synaptide.workflows.progress import Undo
from synaptide.workflows.run import Run
from synaptide_schema.errors import Conflict, NotFound
from synaptide_schema.ids import FACTS, digest, make_id


def remember(run: Run, text: str, links: Sequence[str] = (), **more: Any) -> str:
    """The key is the run's own, so a step that is done again after a kill stores nothing twice."""
    key = f"run-{run.progress.id}-{digest(text, *more.get('supersedes', ()))[:8]}"
    _note(run, Undo(action="forget", ref=make_id(FACTS, key), author=run.model))
    fields = {"project": run.source, "source": run.source, **more}
    return run.client.remember(text, links=links, key=key, author=run.model, replace=True, **fields)["id"]


def retire(run: Run, ref: str) -> str:
    if (fact := run.client.show(ref, source=run.source)).get("holds") is False:
        raise Conflict(f"{fact['id']} does not hold, so there is nothing to retire.")
    _note(run, Undo(action="reinstate", ref=fact["id"], author=run.model))
    return run.client.retire(fact["id"], author=run.model)["id"]


def _note(run: Run, undo: Undo) -> None:
    """Before the change is made, so that none is ever made that cannot be found again."""
    if undo not in run.progress.undo:
        run.progress.undo.append(undo)
        run.save()


def take_back(client: Client, changes: Sequence[Undo]) -> int:
    """Gives how many there were to take back. Forgetting a new version lets the one before it hold again."""
    undone = 0
    for change in reversed(changes):
        try:
            retired_by = client.show(change.ref)["properties"].get("retired", {}).get("by")
            if change.action == "forget":
                client.forget(change.ref)
            elif retired_by == change.author:  # Else a person has decided since.
                client.retire(change.ref, undo=True)
            else:
                continue
            undone += 1
        except (NotFound, Conflict):  # It was never made, or somebody has taken it back already.
            continue
    return undone
