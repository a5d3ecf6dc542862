"""Hooks fail quietly, so this is where to see what they did."""

from typing import Any

import typer

from synaptide.cli import output
from synaptide.cli.options import with_session
from synaptide.cli.panels import EVERY_DAY
from synaptide.cli.session import Session
from synaptide.code.snapshots import graphify_status
from synaptide.local.status import check_hooks, studies, where_rules_are_not_enforced
from synaptide_adapters.git.workspace import LAST_BRIEF, LAST_ERROR, LAST_SYNC, TALLY
from synaptide_schema.errors import NotFound, SynaptideError
from synaptide_schema.times import iso

commands = typer.Typer()
_PATHS_SHOWN = 8
_CHARS_A_TOKEN = 4


@commands.command(rich_help_panel=EVERY_DAY)
@with_session
def status(session: Session) -> None:
    """Show this repository's freshness, what its hooks have caught and cost, and their last error."""
    workspace = session.workspace
    report: dict[str, Any] = {"service": None, "studies": [], "hooks": check_hooks(session)["detail"]}
    try:
        report["service"] = session.client.url
        rules = session.client.facts(within=session.source(), rules=True, limit=1)["total"]
        report["rules"] = {"count": rules, "not_enforced": where_rules_are_not_enforced(session) if rules else []}
        report["studies"] = studies(session, session.source())
    except NotFound as error:
        report["studies"] = [graphify_status.unknown(session.source() or "", str(error))]
    except SynaptideError as error:
        report["problem"] = str(error)
    for name in (LAST_SYNC, LAST_BRIEF, LAST_ERROR):
        noted = workspace.read(name) if workspace else {}
        report[name.replace("-", "_")] = noted | {"at": iso(round(noted["at"]))} if "at" in noted else None
    tally = workspace.read(TALLY) if workspace else {}
    report["caught"], report["tokens"] = tally.get("caught", {}), tally.get("chars", 0) // _CHARS_A_TOKEN
    report["counted_since"] = iso(round(tally["since"])) if tally else None
    session.show(report, _show_status)
    if "problem" in report:
        raise typer.Exit(1)


def _show_status(report: dict[str, Any]) -> None:
    def when(name: str, wording: str) -> str:
        return f"{report[name]['at']}: {wording.format_map(report[name])}" if report[name] else "none"

    rules, since = report.get("rules"), f" since {report['counted_since'][:10]}" if report["counted_since"] else ""
    rows = [
        ["service", report.get("problem") or report["service"]],
        *([study["source"], f"{study['state']}. {study['reason']}"] for study in report["studies"]),
        *([reason, _some(paths)] for study in report["studies"] for reason, paths in study.get("left_out", {}).items()),
        ["hooks", report["hooks"]],
        *([["rules", " ".join([f"{rules['count']:,}.", *rules["not_enforced"]])]] if rules else ()),
        [
            "caught",
            ", ".join(f"{kind}: {count:,}" for kind, count in sorted(report["caught"].items())) or "nothing yet",
        ],
        ["hooks said", f"about {report['tokens']:,} tokens{since}"],
        ["last sync", when("last_sync", "{changed} nodes changed")],
        ["last brief", when("last_brief", "{cited} hits")],
        ["last error", when("last_error", "in {doing}, {message}")],
    ]
    output.table(["what", "state"], rows)


def _some(paths: list[str]) -> str:
    return ", ".join(paths[:_PATHS_SHOWN]) + " and more; --json lists them" * (len(paths) > _PATHS_SHOWN)
