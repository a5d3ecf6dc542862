"""The whole `synaptide` command: the command line, and the three commands that start another way in."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from synaptide.cli import output
from synaptide.cli.main import app
from synaptide.cli.options import DataOption, TokenOption, UrlOption
from synaptide.local import service_process
from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_adapters.system.pipes import write_utf_8_to_pipes
from synaptide_schema.errors import Conflict, Damaged, SynaptideError

launchers = typer.Typer()
app.add_typer(launchers)
_IDLE_SECONDS = 4 * 3600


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
    background: Annotated[bool, typer.Option(hidden=True)] = False,
) -> None:
    """Run the service in the foreground."""
    from synaptide.http import starting
    from synaptide.service.settings import load_settings

    settings = load_settings(config, data=data, host=host, port=port, roots=root, store=store)
    # Started by a client, it takes any port, has only the roots that clients add, and goes when it is not needed.
    defaults = {"port": 0, "idle_seconds": _IDLE_SECONDS} if background else {"roots": [Path.cwd()]}
    unset = {name: value for name, value in defaults.items() if name not in settings.model_fields_set}
    if not background:  # The client that starts one in the background has done this, and a later `stop` must hold.
        service_process.allow_start(DataFolder(settings.data))
    try:
        starting.serve(settings.model_copy(update=unset))
    except (Conflict, Damaged) as error:
        output.note(f"Error: {error}")
        raise typer.Exit(
            service_process.DAMAGED if isinstance(error, Damaged) else service_process.FOLDER_IN_USE
        ) from None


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


def run() -> None:
    """Turns errors into a line and an exit status."""
    write_utf_8_to_pipes()
    try:
        app(prog_name="synaptide")
    except (SynaptideError, OSError, UnicodeError) as error:
        output.note(f"Error: {error}")
        sys.exit(1)
