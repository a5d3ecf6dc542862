"""Hooks fail quietly, so this is where to see what they did."""

from typing import Any

import typer

from synaptide.cli import output
from synaptide.cli.options import with_session
from synaptide.cli.panels import EVERY_DAY
from synaptide.cli.session import Session
from synaptide.code.snapshots import graphify_status
from synaptide.local.status import check_hooks, studies
from synaptide_adapters.git.workspace import LAST_BRIEF, LAST_ERROR, LAST_SYNC
from synaptide_schema.errors import NotFound, SynaptideError
from synaptide_schema.times import iso

commands = typer.Typer()
_PATHS_SHOWN = 8


@commands.command(rich_help_panel=EVERY_DAY)
@with_session
def status(session: Session) -> None:
    """Show this repository's freshness, and the last sync, brief and error of its hooks."""
    workspace = session.workspace
    report: dict[str, Any] = {"service": None, "studies": [], "hooks": check_hooks(session)["detail"]}
    try:
        report["service"] = session.client.url
        report["studies"] = studies(session, session.source())
    except NotFound as error:
        report["studies"] = [graphify_status.unknown(session.source() or "", str(error))]
    except SynaptideError as error:
        report["problem"] = str(error)
    for name in (LAST_SYNC, LAST_BRIEF, LAST_ERROR):
        noted = workspace.read(name) if workspace else {}
        report[name.replace("-", "_")] = noted | {"at": iso(round(noted["at"]))} if "at" in noted else None
    session.show(report, _show_status)
    if "problem" in report:
        raise typer.Exit(1)


def _show_status(report: dict[str, Any]) -> None:
    def when(name: str, wording: str) -> str:
        return f"{report[name]['at']}: {wording.format_map(report[name])}" if report[name] else "none"

    rows = [
        ["service", report.get("problem") or report["service"]],
        *([study["source"], f"{study['state']}. {study['reason']}"] for study in report["studies"]),
        *([reason, _some(paths)] for study in report["studies"] for reason, paths in study.get("left_out", {}).items()),
        ["hooks", report["hooks"]],
        ["last sync", when("last_sync", "{changed} nodes changed")],
        ["last brief", when("last_brief", "{cited} hits")],
        ["last error", when("last_error", "in {doing}, {message}")],
    ]
    output.table(["what", "state"], rows)


def _some(paths: list[str]) -> str:
    return ", ".join(paths[:_PATHS_SHOWN]) + " and more; --json lists them" * (len(paths) > _PATHS_SHOWN)
