"""Gathers the commands, and turns errors into a line and an exit status."""

import io
import sys
from typing import Annotated

import typer

from synaptide.cli import (
    agents,
    backups,
    checking,
    cypher,
    explorer,
    facts,
    finding,
    health,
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
)
from synaptide_schema import __version__
from synaptide_schema.errors import SynaptideError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for part in (
    agents,
    status,
    refreshing,
    watching,
    sources,
    facts,
    finding,
    explorer,
    learning,
    knowledge,
    preferences,
    team,
    checking,
    cypher,
    service,
    health,
    backups,
    tokens,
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


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A Windows pipe may not be able to spell every name.
    try:
        app(prog_name="synaptide")
    except (SynaptideError, OSError, UnicodeError) as error:
        output.note(f"Error: {error}")
        sys.exit(1)
