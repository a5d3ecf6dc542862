from typing import TYPE_CHECKING, Annotated

import typer

from synaptide.cli import output
from synaptide.cli.session import Session, text_or_input, with_session

if TYPE_CHECKING:
    from synaptide_schema.api.finding import Found

commands = typer.Typer()


@commands.command(rich_help_panel="Finding")
@with_session
def search(
    session: Session,
    query: Annotated[list[str], typer.Argument(help="Plain words, or - for standard input.")],
    source: Annotated[list[str] | None, typer.Option(help="Default: this repository's source.")] = None,
    everywhere: Annotated[bool, typer.Option("--everywhere", help="Search every source.")] = False,
    kind: Annotated[list[str] | None, typer.Option(help="Only this kind.")] = None,
    since: Annotated[str | None, typer.Option(help="Only facts from this time on.")] = None,
    until: Annotated[str | None, typer.Option(help="Only facts up to this time.")] = None,
    as_of: Annotated[str | None, typer.Option(help="The facts that held at this time.")] = None,
    files: Annotated[bool, typer.Option("--files", help="One hit for each file.")] = False,
    limit: Annotated[int, typer.Option(help="How many hits.")] = 10,
) -> None:
    """Find code and facts by plain words."""
    reply = session.client.search(
        text_or_input(query),
        limit=limit,
        sources=session.scope(source, everywhere),
        kinds=kind,
        since=since,
        until=until,
        as_of=as_of,
        group_by="file" if files else None,
    )
    session.show(reply, _show_hits)


def _show_hits(reply: "Found") -> None:
    rows = ([f"{h['score']:.2f}", h["label"], output.place(h["file"], h["line"]), h["id"]] for h in reply["hits"])
    output.table(["score", "what", "where", "id"], rows, "Nothing found.")
