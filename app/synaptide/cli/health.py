from typing import TYPE_CHECKING, Annotated

import typer

from synaptide.cli import output
from synaptide.cli.options import with_session
from synaptide.cli.session import Session
from synaptide.local.status import check_hooks
from synaptide_schema.errors import Unavailable

if TYPE_CHECKING:
    from synaptide_schema.api.operations import Audit, Examined

commands = typer.Typer()
_PANEL = "The service"


@commands.command(rich_help_panel=_PANEL)
@with_session
def doctor(
    session: Session,
    fix: Annotated[
        bool, typer.Option("--fix", help="Rebuild what is derived, and compact. No fact is dropped.")
    ] = False,
) -> None:
    """Check the record, the view, Cypher, the model, the hooks and the disk."""
    reply: Examined
    try:
        client = session.client
        with output.working("Examining"):
            reply = client.doctor(fix=fix)
    except Unavailable as error:
        reply = {"findings": [{"check": "service", "state": "fault", "detail": str(error)}]}
    reply["findings"].append(check_hooks(session))
    session.show(reply, _show_findings)
    if any(finding["state"] == "fault" for finding in reply["findings"]):
        raise typer.Exit(1)


def _show_findings(reply: "Examined") -> None:
    output.table(["check", "state", ""], ([f["check"], f["state"], f["detail"]] for f in reply["findings"]))


@commands.command(rich_help_panel=_PANEL)
@with_session
def audit(
    session: Session,
    id: Annotated[str | None, typer.Argument(help="Only writes that touched this id.")] = None,
    who: Annotated[str | None, typer.Option(help="Only this token's.")] = None,
    limit: Annotated[int, typer.Option(help="How many.")] = 30,
) -> None:
    """List who wrote or forgot what."""
    session.show(session.client.audit(ref=id, who=who, limit=limit), _show_audit)


def _show_audit(reply: "Audit") -> None:
    rows = (
        [
            e["at"][:19],
            e["who"],
            e["action"],
            ", ".join(f"{n} {kind}" for kind, n in e["rows"].items()),
            " ".join(e["ids"][:2]),
        ]
        for e in reply["entries"]
    )
    output.table(["when (UTC)", "who", "action", "rows", "about"], rows, "No such write is logged.")
