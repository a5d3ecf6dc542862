"""The whole `synaptide` command: the command line, and the three commands that start another way in."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from synaptide.cli import output
from synaptide.cli.main import make_app
from synaptide.cli.options import DataOption, TokenOption, UrlOption
from synaptide_adapters.system.pipes import write_utf_8_to_pipes
from synaptide_schema.errors import SynaptideError

launchers = typer.Typer()


@launchers.command(rich_help_panel="The service")
def serve(
    data: DataOption = None,
    host: Annotated[str | None, typer.Option(help="Default: 127.0.0.1.")] = None,
    port: Annotated[int | None, typer.Option(help="Default: 7437.")] = None,
    root: Annotated[
        list[Path] | None,
        typer.Option(help="A folder that it may read under. Default: this one.", exists=True, file_okay=False),
    ] = None,
    store: Annotated[str | None, typer.Option(help="A shared store's URL. Default: the embedded one.")] = None,
    config: Annotated[
        Path | None, typer.Option(envvar="SYNAPTIDE_CONFIG", help="Default: synaptide.toml in the data folder.")
    ] = None,
) -> None:
    """Run the service in the foreground."""
    from synaptide.http import starting

    starting.main(config, data=data, host=host, port=port, roots=root, store=store)


@launchers.command(rich_help_panel="Agents")
def mcp(
    project: Annotated[str | None, typer.Option(help="The repository. Default: the one here.")] = None,
    tools: Annotated[
        str, typer.Option(metavar="default|all", help="Which tools to list. The others answer all the same.")
    ] = "default",
    url: UrlOption = None,
    data: DataOption = None,
    token: TokenOption = None,
) -> None:
    """Serve MCP on standard input and output."""
    from synaptide.mcp import stdio

    stdio.serve(project, tools, url=url, data=data, token=token)


@launchers.command(rich_help_panel="Agents")
def hook(
    git: Annotated[bool, typer.Option("--git", help="Start `refresh` in the background.")] = False,
    agent: Annotated[str | None, typer.Option(help="Whose hook it is. Default: Claude Code's.")] = None,
) -> None:
    """Handle an agent's hook, with its JSON from standard input. It always exits 0."""
    from synaptide.hooks import handling

    handling.main(agent, is_git=git)


def whole_app(command: str = "") -> typer.Typer:
    app = make_app(command)
    app.add_typer(launchers)
    return app


def run() -> None:
    """Turns errors into a line and an exit status."""
    write_utf_8_to_pipes()
    try:
        whole_app("".join(sys.argv[1:2]))(prog_name="synaptide")
    except (SynaptideError, OSError, UnicodeError) as error:
        output.note(f"Error: {error}")
        sys.exit(1)
