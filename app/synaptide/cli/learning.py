from typing import TYPE_CHECKING, Annotated

import typer

from synaptide.cli import output
from synaptide.cli.session import Session, SourceOption, with_session
from synaptide_schema.errors import NotFound

if TYPE_CHECKING:
    from synaptide_schema.api.learning import Activated

commands = typer.Typer()


@commands.command(rich_help_panel="Finding")
@with_session
def activate(
    session: Session,
    seeds: Annotated[list[str], typer.Argument(help="Ids, gids or files' paths.")],
    depth: Annotated[int, typer.Option(help="How many steps to spread.")] = 2,
    limit: Annotated[int, typer.Option(help="How many results.")] = 10,
    source: SourceOption = None,
) -> None:
    """List what goes with these things, by structure and by use."""
    refs = {session.ref(seed) for seed in seeds}
    reply = session.client.activate(sorted(refs), limit=limit, depth=depth, source=session.source(source))
    if refs <= set(reply["unknown"]):
        raise NotFound(f"Nothing is named {', '.join(seeds)}. Use an id, a gid or a file's path; search finds ids.")
    session.show(reply, _show_activated)


def _show_activated(reply: "Activated") -> None:
    rows = ([f"{r['activation']:.2f}", r["label"], r["file"], " > ".join(r["path"][1:])] for r in reply["results"])
    output.table(["activation", "what", "file", "path"], rows, "Nothing goes with that yet.")
    for ref in reply["unknown"]:
        output.note(f"Warning: nothing is named {ref}.")
