import webbrowser
from typing import Annotated
from urllib.parse import urlencode

import typer

from synaptide.cli import output
from synaptide.cli.learners import UserOption
from synaptide.cli.options import with_session
from synaptide.cli.panels import EVERY_DAY
from synaptide.cli.session import Session
from synaptide.local.connection import given
from synaptide_schema.errors import Unauthenticated

commands = typer.Typer()


@commands.command("open", rich_help_panel=EVERY_DAY)
@with_session
def open_explorer(
    session: Session,
    browser: Annotated[bool, typer.Option(help="Open a browser, as well as printing the address.")] = True,
    user: UserOption = None,
) -> None:
    """Review the facts and explore the code in a browser."""
    try:
        source = session.source()
        source = source if source in session.known_sources else None
    except Unauthenticated:
        source = None
        output.note("The page will ask you to sign in with your token.")
    whose = urlencode(given({"source": source, "user": user}))
    url = f"{session.client.url}/{'?' if whose else ''}{whose}"
    session.show({"url": url}, lambda _: output.say(url))
    if browser and not webbrowser.open(url):
        output.note("No browser was found. Open that address yourself.")
