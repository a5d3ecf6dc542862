"""Hooks fail quietly, so this is where to see what they did."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from synaptide.cli import output
from synaptide.cli.options import with_session
from synaptide.cli.session import Session
from synaptide.code import graphify_status
from synaptide_adapters.git.workspace import INSTALLED, LAST_BRIEF, LAST_ERROR, LAST_SYNC
from synaptide_schema.errors import NotFound, SynaptideError
from synaptide_schema.times import iso

if TYPE_CHECKING:
    from synaptide_schema.api.agents import Study
    from synaptide_schema.api.operations import CheckResult

commands = typer.Typer()


@commands.command(rich_help_panel="Agents")
@with_session
def status(session: Session) -> None:
    """Show this repository's freshness, and the last sync, brief and error of its hooks."""
    workspace = session.workspace
    report: dict[str, Any] = {"service": None, "studies": [], "hooks": check_hooks(session)["detail"]}
    try:
        report["service"] = session.connection.url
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


def studies(session: Session, source: str | None) -> "list[Study]":
    """The service's word, or this machine's own where the service cannot see the files."""
    found: list[Study] = session.connection.get("study_status", source=source)["sources"]
    if session.repository and source and source == session.source() and found[0]["state"] == "unknown":
        return [graphify_status.study(source, session.repository.top)]
    return found


def check_hooks(session: Session) -> "CheckResult":
    from synaptide.local.install.parts import hooked_programs

    if not (session.workspace and session.workspace.read(INSTALLED)):
        return {"check": "hooks", "state": "ok", "detail": "None here; `synaptide init` installs them."}
    programs = hooked_programs(Path(session.workspace.top))
    if gone := [name for name, program in programs.items() if not shutil.which(program)]:
        detail = f"{', '.join(gone)} run a program that has gone. Run `synaptide init` again."
        return {"check": "hooks", "state": "fault", "detail": detail}
    if not programs:
        return {"check": "hooks", "state": "warning", "detail": "They have been removed. Run `synaptide init` again."}
    return {"check": "hooks", "state": "ok", "detail": f"In {', '.join(programs)}."}


def _show_status(report: dict[str, Any]) -> None:
    def when(name: str, wording: str) -> str:
        return f"{report[name]['at']}: {wording.format_map(report[name])}" if report[name] else "none"

    rows = [
        ["service", report.get("problem") or report["service"]],
        *([study["source"], f"{study['state']}. {study['reason']}"] for study in report["studies"]),
        ["hooks", report["hooks"]],
        ["last sync", when("last_sync", "{changed} nodes changed")],
        ["last brief", when("last_brief", "{cited} hits")],
        ["last error", when("last_error", "in {doing}, {message}")],
    ]
    output.table(["what", "state"], rows)
