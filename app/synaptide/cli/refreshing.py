"""Brings the brain level with a repository, as `init` does once and git's hooks do after each change."""

from collections.abc import Callable
from pathlib import Path

import typer

from synaptide.cli import output
from synaptide.cli.history import learn_history
from synaptide.cli.options import with_session
from synaptide.cli.session import Session
from synaptide.cli.sources import upload
from synaptide.cli.team import BUNDLE, take_bundle
from synaptide_adapters.extractors import graphify
from synaptide_adapters.git.repository import GRAPH_FILE
from synaptide_adapters.git.workspace import LAST_ERROR
from synaptide_schema.errors import Conflict, NotFound, SynaptideError, Unavailable

commands = typer.Typer()


@commands.command(rich_help_panel="Agents")
@with_session
def refresh(session: Session) -> None:
    """Extract the code, sync it, and learn new commits and the team's bundle. Git's hooks run this."""
    import filelock

    if not session.workspace:
        raise NotFound("This is no git repository. Use `synaptide learn --extract`.")
    # A rebase fires a hook for each commit. One run goes on and one waits, which will see all that the others would.
    folder = Path(session.workspace.git_dir)
    waiting, running = (filelock.FileLock(folder / "synaptide" / f"{name}.lock") for name in ("waiting", "running"))
    try:
        waiting.acquire(timeout=0)
    except filelock.Timeout:
        output.note("Another refresh is about to run.")
        return
    with running:
        waiting.release()
        done, problems = bring_up_to_date(session)
    session.show({"learned": done, "problems": problems}, lambda _: output.say("\n".join(done)))
    if problems:
        raise SynaptideError(" ".join(problems))


def bring_up_to_date(session: Session) -> tuple[list[str], list[str]]:
    """What was done, and what went wrong. One step's failure does not hold up the next."""
    assert session.workspace
    top = Path(session.workspace.top)
    done: list[str] = []
    problems: list[str] = []

    def graph() -> str:
        try:
            with output.working("Reading the code with graphify"):
                graphify.extract(top)
        except Unavailable as error:
            if not (top / GRAPH_FILE).is_file():
                raise
            problems.append(f"The graph was not brought up to date. {error}")
        synced = upload(session, top, None, None)
        counts = ", ".join(f"{count:,} {verb}" for verb, count in synced["nodes"].items() if count)
        return f"Synced the graph of {synced['source']} (nodes: {counts or 'none'})."

    def history() -> str:
        try:
            counts = learn_history(session, top, None, session.user)
        except Conflict as error:  # Learning is switched off, which is the user's choice and no fault.
            return f"Left the history out. {error}"
        return f"Learned the history (new commits: {counts['learned']:,})."

    def bundle() -> str:
        return f"Imported {BUNDLE} (new facts: {take_bundle(session)['facts']:,})."

    steps: list[Callable[[], str]] = [graph, history, *[bundle] * (top / BUNDLE).exists()]
    for step in steps:
        try:
            done.append(step())
        except (SynaptideError, OSError) as error:
            problems.append(str(error))
    if problems:
        session.workspace.write(LAST_ERROR, doing="refresh", message=" ".join(dict.fromkeys(problems)))
    return done, list(dict.fromkeys(problems))
