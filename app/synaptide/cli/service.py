from pathlib import Path
from typing import Annotated

import typer

from synaptide.cli import output
from synaptide.cli.options import DataOption, with_session
from synaptide.cli.session import Session
from synaptide.local import service_process
from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_schema.errors import Conflict, Damaged

commands = typer.Typer()
_PANEL = "The service"
_IDLE_SECONDS = 4 * 3600


@commands.command(rich_help_panel=_PANEL)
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
    try:
        starting.serve(settings.model_copy(update=unset))
    except (Conflict, Damaged) as error:
        output.note(f"Error: {error}")
        raise typer.Exit(
            service_process.DAMAGED if isinstance(error, Damaged) else service_process.FOLDER_IN_USE
        ) from None


@commands.command(rich_help_panel=_PANEL)
def stop(data: DataOption = None) -> None:
    """Stop the service of a data folder."""
    stopped = service_process.stop(Session(data=data).folder or DataFolder.default())
    output.note("Stopped." if stopped else "No service was running.")


@commands.command(rich_help_panel=_PANEL)
@with_session
def stats(session: Session) -> None:
    """Count what the brain holds."""
    session.show(session.client.stats(), lambda reply: output.table(["what", "count"], reply.items()))
