"""`synaptide refresh`."""

from typing import Annotated

import typer

from synaptide.cli import output
from synaptide.cli.options import with_session
from synaptide.cli.session import Session
from synaptide.local import refreshing, service_process
from synaptide_schema.errors import SynaptideError

commands = typer.Typer()


@commands.command(rich_help_panel="Agents")
@with_session
def refresh(session: Session, background: Annotated[bool, typer.Option(hidden=True)] = False) -> None:
    """Read the code that changed, and learn new commits and the team's bundle. Git's hooks run this."""
    if session.folder and not background:
        service_process.allow_start(session.folder)
    session.heed_stop()
    outcome = refreshing.refresh(session, gives_way=background)
    if not outcome:
        output.note("Another refresh is about to run.")
        return
    done, problems = outcome
    session.show({"learned": done, "problems": problems}, lambda _: output.say("\n".join(done)))
    if problems:
        raise SynaptideError(" ".join(problems))
