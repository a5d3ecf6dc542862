from typing import TYPE_CHECKING, Annotated

import typer

from synaptide.cli import output
from synaptide.cli.options import text_or_input, with_session
from synaptide.cli.panels import SELDOM
from synaptide.cli.session import Session

if TYPE_CHECKING:
    from synaptide_schema.api.knowledge import Concepts, FoundTools

commands = typer.Typer()


@commands.command(rich_help_panel=SELDOM)
@with_session
def tools(
    session: Session,
    task: Annotated[list[str], typer.Argument(help="What is to be done, in plain words.")],
    source: Annotated[list[str] | None, typer.Option(help="Only this source's tools.")] = None,
    limit: Annotated[int, typer.Option(help="How many.")] = 3,
) -> None:
    """Find the best tools for a task, among the tool lists and OpenAPI documents that were learned."""
    session.show(session.client.find_tools(text_or_input(task), sources=source, limit=limit), _show_tools)


def _show_tools(reply: "FoundTools") -> None:
    rows = ([tool["source"], tool["name"], tool["description"].partition("\n")[0][:200]] for tool in reply["tools"])
    output.table(["source", "tool", "description"], rows, "No such tools. `synaptide learn openapi.yaml` adds some.")


@commands.command(rich_help_panel=SELDOM)
@with_session
def concepts(session: Session) -> None:
    """Cluster recurring findings into concepts, and list them."""
    client = session.client
    with output.working("Gathering concepts"):
        reply = client.gather_concepts()
    session.show(reply, _show_concepts)


def _show_concepts(reply: "Concepts") -> None:
    rows = ([concept["id"], concept["title"], concept["text"]] for concept in reply["concepts"])
    output.table(["id", "title", "text"], rows, "No finding recurs yet.")
    for warning in reply["warnings"]:
        output.note(f"Warning: {warning}")
