from typing import Annotated, Any

import typer

from synaptide.cli import output
from synaptide.cli.options import SourceOption, with_session
from synaptide.cli.session import Session
from synaptide_adapters.git.workspace import INSTALLED

commands = typer.Typer()
_PANEL = "Agents"
_SHOWN_CHARS = 120


@commands.command(rich_help_panel=_PANEL)
@with_session
def journal(
    session: Session,
    words: Annotated[list[str] | None, typer.Argument(help="Only the tasks that have these words.")] = None,
    about: Annotated[str | None, typer.Option(help="Only those that changed this symbol or file.")] = None,
    limit: Annotated[int, typer.Option(help="How many.")] = 20,
    erase: Annotated[list[str] | None, typer.Option(metavar="ID", help="Erase this task for good.")] = None,
    erase_all: Annotated[bool, typer.Option("--erase-all", help="Erase all of this repository's for good.")] = False,
    source: SourceOption = None,
) -> None:
    """List or erase the record of your past tasks."""
    asked = {"source": session.source(source), "user": session.user}
    if erase or erase_all:
        erased = session.client.erase_journal(erase or (), everything=erase_all, **asked)
        session.show(erased, lambda _: output.say(f"Tasks erased: {erased['erased']:,}."))
        return
    query = " ".join(words or ()) or None
    reply = session.client.journal(query=query, about=about and session.ref(about), limit=limit, **asked)
    session.show(reply, lambda _: output.say(reply["markdown"].rstrip() or "No such tasks."))
    if session.workspace and not session.workspace.read(INSTALLED).get("journal"):
        output.note("No journal is being kept here. `synaptide init --journal` starts one.")


@commands.command(rich_help_panel=_PANEL)
@with_session
def move_in(
    session: Session,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be stored, and store nothing.")] = False,
) -> None:
    """Take this repository's Claude Code and Codex transcripts into the journal, and Claude Code's memory as facts."""
    from synaptide.local import moving_in

    session.show(moving_in.move_in(session, dry_run), lambda report: _show_moved(report, dry_run))


def _show_moved(report: dict[str, Any], dry_run: bool) -> None:
    rows = [[task["id"], task["at"][:10], task["asked"][:_SHOWN_CHARS]] for task in report["tasks"]]
    rows += [[fact["id"], fact["kind"], fact["text"][:_SHOWN_CHARS]] for fact in report["facts"]]
    output.table(["id", "", "text"], rows, "Nothing new was found.")
    counts = f"tasks: {len(report['tasks']):,}; facts: {len(report['facts']):,}"
    output.say(f"{'Would take' if dry_run else 'Took'} in ({counts}).")
    for warning in report["warnings"]:
        output.note(f"Warning: {warning}")
