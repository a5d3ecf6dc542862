import typer

from synaptide.cli import output
from synaptide.cli.options import DataOption, with_session
from synaptide.cli.session import Session
from synaptide.local import service_process
from synaptide_adapters.data_folder.folder import DataFolder

commands = typer.Typer()
_PANEL = "The service"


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
