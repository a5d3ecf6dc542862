"""Gathers the commands."""

import importlib
from typing import Annotated

import typer

from synaptide.cli import output
from synaptide.cli.panels import ByNeed
from synaptide_schema import __version__

_MODULES = (
    "agents status journal refreshing watching sources facts finding code explorer learning knowledge preferences "
    "team cypher service health backups tokens workflows"
).split()
"""The modules that have commands, in the order of the help."""
_FREQUENT = {
    "agents": ("init",),
    "refreshing": ("refresh",),
    "finding": ("ask", "search"),
    "code": ("symbol", "outline", "check"),
    "facts": ("remember", "facts"),
}
"""For one of these commands only its own module is loaded. Loading them all takes longer than most answers do."""


def make_app(command: str = "") -> typer.Typer:
    """Returns an application that has at least this command. By default it has all."""
    app = typer.Typer(cls=ByNeed, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(synaptide)
    needed = [module for module, commands in _FREQUENT.items() if command in commands]
    for module in needed or _MODULES:
        app.add_typer(importlib.import_module(f"synaptide.cli.{module}").commands)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        output.say(__version__)
        raise typer.Exit


def synaptide(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """The memory that coding agents lack: code, facts and habits in one graph."""
