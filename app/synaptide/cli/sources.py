from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from synaptide.cli import output
from synaptide.cli.learners import UserOption
from synaptide.cli.options import SourceOption, with_session
from synaptide.cli.session import Session
from synaptide.local.history import (
    learn_history,
)
from synaptide.local.uploading import upload
from synaptide_schema import limits
from synaptide_schema.errors import Invalid

if TYPE_CHECKING:
    from synaptide_schema.api.sources import Sources, Synced

commands = typer.Typer()
_PANEL = "Sources"
_VERBS = ("created", "updated", "renamed", "deleted", "unchanged", "skipped")


@commands.command(rich_help_panel=_PANEL)
@with_session
def learn(
    session: Session,
    path: Annotated[
        Path | None, typer.Argument(help="A project's folder or a graph's file. Default: this repository.")
    ] = None,
    source: SourceOption = None,
    format: Annotated[str | None, typer.Option(help="The adapter that reads it. Default: by its look.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Sync even a much smaller or an older graph.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count the changes without making them.")] = False,
    extract: Annotated[bool, typer.Option("--extract", help="First have graphify read the code.")] = False,
    history: Annotated[bool, typer.Option("--git", help="Learn from the new commits instead of the graph.")] = False,
    user: UserOption = None,
) -> None:
    """Make a source match its graph. Run again, it changes only what differs."""
    if history and (format or force or dry_run or extract):
        raise Invalid("--format, --force, --dry-run and --extract are for graphs. Leave them out with --git.")
    if history:
        session.show(learn_history(session, path, source, user), show_history)
    else:
        session.show(upload(session, path, source, format, extract, force=force, dry_run=dry_run), show_synced)


def show_synced(reply: "Synced") -> None:
    counts = {"nodes": reply["nodes"], "edges": reply["edges"]}
    output.table([reply["source"], *_VERBS], ([name, *map(part.get, _VERBS)] for name, part in counts.items()))
    for warning in reply["warnings"]:
        output.note(f"Warning: {warning}")


@commands.command(rich_help_panel=_PANEL)
@with_session
def sources(
    session: Session,
    delete: Annotated[str | None, typer.Option(metavar="SOURCE", help="Remove this one. Facts about it stay.")] = None,
) -> None:
    """List the sources, or remove one."""
    if delete:
        session.show(session.client.delete_source(delete), show_synced)
    else:
        session.show(session.client.sources(), _show_sources)


def _show_sources(reply: "Sources") -> None:
    rows = ([s["source"], s["nodes"], s["edges"], s["synced_at"][:19], s["path"]] for s in reply["sources"])
    output.table(
        ["source", "nodes", "edges", "synced (UTC)", "path"],
        rows,
        "No sources yet. Run `synaptide init` in a repository.",
    )


def show_history(counts: dict[str, int]) -> None:
    output.say(f"Learned {counts['learned']} new commit{'s' * (counts['learned'] != 1)}.")
    if counts["sweeping"]:
        output.note(f"Passed over {counts['sweeping']} that changed more than {limits.WIRED_REFS} files.")
