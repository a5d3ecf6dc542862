"""Brings the brain level with a repository, as `init` does once and git's hooks do after each change."""

from collections.abc import Callable
from pathlib import Path

from synaptide.local.bundles import BUNDLE, import_bundle
from synaptide.local.checkout import Checkout
from synaptide.local.history import learn_history
from synaptide.local.uploading import upload
from synaptide_adapters.extractors import graphify
from synaptide_adapters.git.repository import GRAPH_FILE
from synaptide_adapters.git.workspace import LAST_ERROR
from synaptide_schema.errors import Conflict, NotFound, SynaptideError, Unavailable


def refresh(checkout: Checkout) -> tuple[list[str], list[str]] | None:
    """`bring_up_to_date`, one run at a time. Gives None if another run is already waiting for its turn."""
    import filelock

    if not checkout.workspace:
        raise NotFound("This is no git repository. Use `synaptide learn --extract`.")
    # A rebase fires a hook for each commit. One run goes on and one waits, which will see all that the others would.
    folder = Path(checkout.workspace.git_dir)
    waiting, running = (filelock.FileLock(folder / "synaptide" / f"{name}.lock") for name in ("waiting", "running"))
    try:
        waiting.acquire(timeout=0)
    except filelock.Timeout:
        return None
    with running:
        waiting.release()
        return bring_up_to_date(checkout)


def bring_up_to_date(checkout: Checkout) -> tuple[list[str], list[str]]:
    """What was done, and what went wrong. One step's failure does not hold up the next."""
    assert checkout.workspace
    top = Path(checkout.workspace.top)
    done: list[str] = []
    problems: list[str] = []

    def graph() -> str:
        try:
            with checkout.working("Reading the code with graphify"):
                graphify.extract(top)
        except Unavailable as error:
            if not (top / GRAPH_FILE).is_file():
                raise
            problems.append(f"The graph was not brought up to date. {error}")
        synced = upload(checkout, top, None, None)
        counts = ", ".join(f"{count:,} {verb}" for verb, count in synced["nodes"].items() if count)
        return f"Synced the graph of {synced['source']} (nodes: {counts or 'none'})."

    def history() -> str:
        try:
            counts = learn_history(checkout, top, None, checkout.user)
        except Conflict as error:  # Learning is switched off, which is the user's choice and no fault.
            return f"Left the history out. {error}"
        return f"Learned the history (new commits: {counts['learned']:,})."

    def bundle() -> str:
        return f"Imported {BUNDLE} (new facts: {import_bundle(checkout)['facts']:,})."

    steps: list[Callable[[], str]] = [graph, history, *[bundle] * (top / BUNDLE).exists()]
    for step in steps:
        try:
            done.append(step())
        except (SynaptideError, OSError) as error:
            problems.append(str(error))
    if problems:
        checkout.workspace.write(LAST_ERROR, doing="refresh", message=" ".join(dict.fromkeys(problems)))
    return done, list(dict.fromkeys(problems))
