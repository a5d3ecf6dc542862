import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from synaptide.cli import output
from synaptide.cli.options import text_or_input, with_session
from synaptide.cli.session import Session
from synaptide_schema.errors import Invalid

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
    parameters = dict(map(_parameter, param or []))
    session.show(session.client.recall(text_or_input(query), parameters, limit=limit, write=write), _show_rows)


def _parameter(typed: str) -> tuple[str, Any]:
    name, equals, value = typed.partition("=")
    if not equals:
        raise Invalid(f"The parameter {typed!r} has no value. Write NAME=TEXT, or NAME:=JSON.")
    try:
        return (name[:-1], json.loads(value)) if name.endswith(":") else (name, value)
    except ValueError as error:
        raise Invalid(f"The parameter {typed!r} is not JSON after its := ({error}).") from None


def _show_rows(reply: "Recalled") -> None:
    def cell(value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    output.table(reply["columns"], ([cell(value) for value in row] for row in reply["rows"]), "No rows.")
    if reply["truncated"]:
        output.note("There are more rows. Raise --limit to see them.")
