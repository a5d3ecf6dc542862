"""`synaptide refresh`."""

import typer

from synaptide.cli import output
from synaptide.cli.options import with_session
from synaptide.cli.session import Session
from synaptide.local import refreshing
from synaptide_schema.errors import SynaptideError

commands = typer.Typer()


@commands.command(rich_help_panel="Agents")
@with_session
def refresh(session: Session) -> None:
    """Read the code that changed, and learn new commits and the team's bundle. Git's hooks run this."""
    if not (outcome := refreshing.refresh(session)):
        output.note("Another refresh is about to run.")
        return
    done, problems = outcome
    session.show({"learned": done, "problems": problems}, lambda _: output.say("\n".join(done)))
    if problems:
        raise SynaptideError(" ".join(problems))
