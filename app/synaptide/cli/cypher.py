import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from synaptide.cli import output
from synaptide.cli.options import named_value, text_or_input, with_session
from synaptide.cli.session import Session

if TYPE_CHECKING:
    from synaptide_schema.api.cypher import Recalled

commands = typer.Typer()


@commands.command(rich_help_panel="Finding")
@with_session
def recall(
    session: Session,
    query: Annotated[str, typer.Argument(help="One Cypher statement, or - for standard input.")],
    param: Annotated[list[str] | None, typer.Option("--param", "-p", help="NAME=TEXT, or NAME:=JSON.")] = None,
    limit: Annotated[int, typer.Option(help="The most rows.")] = 1000,
    write: Annotated[bool, typer.Option("--write", help="Let it change the graph.")] = False,
) -> None:
    """Query the graph in Cypher."""
    parameters = dict(map(named_value, param or []))
    session.show(session.client.recall(text_or_input(query), parameters, limit=limit, write=write), _show_rows)


def _show_rows(reply: "Recalled") -> None:
    def cell(value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    output.table(reply["columns"], ([cell(value) for value in row] for row in reply["rows"]), "No rows.")
    if reply["truncated"]:
        output.note("There are more rows. Raise --limit to see them.")
