"""Gathers the commands."""

from typing import Annotated

import typer

from synaptide.cli import (
    agents,
    backups,
    code,
    cypher,
    explorer,
    facts,
    finding,
    health,
    journal,
    knowledge,
    learning,
    output,
    preferences,
    refreshing,
    service,
    sources,
    status,
    team,
    tokens,
    watching,
    workflows,
)
from synaptide.cli.panels import ByNeed
from synaptide_schema import __version__

app = typer.Typer(cls=ByNeed, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for part in (
    agents,
    status,
    journal,
    refreshing,
    watching,
    sources,
    facts,
    finding,
    code,
    explorer,
    learning,
    knowledge,
    preferences,
    team,
    cypher,
    service,
    health,
    backups,
    tokens,
    workflows,
):
    app.add_typer(part.commands)


def _print_version(asked: bool) -> None:
    if asked:
        output.say(__version__)
        raise typer.Exit


@app.callback()
def synaptide(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """The memory that coding agents lack: code, facts and habits in one graph."""
