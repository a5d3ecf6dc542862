import sys
from concurrent.futures import Future, ThreadPoolExecutor
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from synaptide.cli import output
from synaptide.cli.options import SourceOption, with_session
from synaptide.cli.panels import EVERY_DAY
from synaptide.cli.session import Session
from synaptide.local.refreshing import bring_up_to_date
from synaptide_adapters.agents.instructions import read_inside
from synaptide_adapters.git.repository import GRAPHIFY_FOLDER
from synaptide_adapters.git.workspace import INSTALLED, LAST_SYNC, Workspace
from synaptide_schema.advice import BLOCK_END, BLOCK_START, RULES_FROM_INSTRUCTIONS
from synaptide_schema.errors import NotAllowed, NotFound
from synaptide_schema.ids import check_source

commands = typer.Typer()
_PANEL = "Agents"
_JOURNAL_QUESTION = "Keep a private journal of each task: what was asked, what changed, and the agent's summary?"
_NEXT_STEPS = {
    "codex": "Codex asks you once to trust this project, and each hook under /hooks.",
    "copilot": "Copilot CLI asks you once to trust this folder.",
    "gemini": "Gemini CLI asks you once to trust this folder.",
}


class Agent(StrEnum):
    claude = "claude"
    cursor = "cursor"
    codex = "codex"
    copilot = "copilot"
    gemini = "gemini"
    vscode = "vscode"
    opencode = "opencode"
    none = "none"


@commands.command(rich_help_panel=EVERY_DAY)
@with_session
def init(
    session: Session,
    agent: Annotated[
        list[Agent] | None, typer.Option(case_sensitive=False, help="Default: those that are installed.")
    ] = None,
    instructions: Annotated[
        bool | None, typer.Option(help="Tell agents what to do, in AGENTS.md. Default: ask.")
    ] = None,
    journal: Annotated[bool | None, typer.Option(help="Keep a short record of each task. Default: ask.")] = None,
    source: SourceOption = None,
    here: Annotated[bool, typer.Option("--here", help="Make this subfolder a project by itself.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take all of this out again. The brain stays.")] = False,
) -> None:
    """Learn this repository, its history and its team's bundle, and wire up MCP and hooks."""
    from synaptide.local.install.agents import USUAL_AGENTS, installed_agents
    from synaptide.local.install.wiring import Wiring

    if not remove and (here or not session.workspace):
        session.make_a_project(session.repository.top if session.repository and not here else session.cwd)
    if not (workspace := session.workspace):
        raise NotFound("`synaptide init` was not run here, so there is nothing to take out.")
    wiring, named = Wiring(workspace), [chosen.value for chosen in agent or ()]
    report = {"learned": [], "edited": wiring.edited, "problems": wiring.problems, "warnings": wiring.warnings}
    agents = [] if remove else [name for name in named or installed_agents() or USUAL_AGENTS if name != Agent.none]
    if remove:
        wiring.remove(named)
    else:
        found = _found_meanwhile(session)
        _note_installation(session, workspace, check_source(session.source(source) or ""), bool(agents), journal)
        wiring.add(agents)
        if instructions is None:
            instructions = _consent("Add a marked block to AGENTS.md that tells agents to use memory?")
        if instructions is not None:
            wiring.advise(instructions)
        _learn(session, report, found)
    session.show(report, lambda _: _show_report(report, remove, agents))
    instruction_files = [name for name in ("AGENTS.md", "CLAUDE.md") if _has_instructions(workspace, name)]
    if agents and instruction_files:
        prompt = RULES_FROM_INSTRUCTIONS.format(files=" and ".join(instruction_files))
        output.note(f"To have your instructions enforced, give your agent this prompt:\n  {prompt}")
    if remove and not agent and Path(workspace.top, GRAPHIFY_FOLDER).is_dir():
        output.note(f"The brain stays, and so does {GRAPHIFY_FOLDER}/. Delete that unless you use graphify yourself.")
    if report["problems"]:
        raise typer.Exit(1)


def _has_instructions(workspace: Workspace, name: str) -> bool:
    """Our own block does not count."""
    before, _, rest = read_inside(workspace.top, name).partition(BLOCK_START)
    return bool((before + rest.partition(BLOCK_END)[2]).strip())


def _consent(question: str, default: bool = True) -> bool | None:
    return typer.confirm(question, default, err=True) if sys.stdin.isatty() else None


def _note_installation(session: Session, workspace: Workspace, source: str, agents: bool, journal: bool | None) -> None:
    """In the git folder, so that a token is never committed and the agents' settings are the same for everyone."""
    try:
        if session.token or not session.folder:  # A wrong URL or token is refused before anything is written.
            session.client.history_state(source)
    except NotAllowed as error:
        raise NotAllowed(f"{error} This repository would be {source!r}; --source gives it another name.") from None
    brain, before = (
        {"data": str(session.folder.path)} if session.folder else {"url": session.client.url},
        workspace.read(INSTALLED),
    )
    if journal is None and before.get("url") == brain.get("url"):  # Consent was for the place where it is kept.
        journal = before.get("journal")
    if journal is None:
        journal = _consent(_JOURNAL_QUESTION, default=False)
    session.choose_source(source)
    workspace.write(INSTALLED, source=source, token=session.token, agents=agents, journal=journal, **brain)


def _found_meanwhile(session: Session) -> Future[tuple[str, list[str]]]:
    """Looks for the repository's rules and decisions while the service starts."""

    def find() -> tuple[str, list[str]]:
        from synaptide.local.day_one import what_it_says

        return what_it_says(session)

    return ThreadPoolExecutor(1).submit(find)


def _learn(session: Session, report: dict[str, list[str]], finding: Future[tuple[str, list[str]]]) -> None:
    report["learned"], problems = bring_up_to_date(session, may_wait=False)
    report["problems"] += problems
    if not problems:
        found, warnings = finding.result()
        report["learned"].append(found)
        report["warnings"] += warnings
        report["learned"] += _what_is_pending(session)


def _what_is_pending(session: Session) -> list[str]:
    assert session.workspace
    if not session.workspace.read(LAST_SYNC).get("is_whole", True):
        return ["You can search already. `synaptide refresh` returns when all of it is read."]
    try:
        pending = session.client.stats()["pending_embeddings"]
    except NotAllowed:  # A limited token may not count what the whole brain holds.
        return []
    meanwhile = " Until they are made, those texts are found by their words." * bool(pending)
    return [f"Vectors pending: {pending:,}.{meanwhile}"]


def _show_report(report: dict[str, list[str]], removed: bool, agents: list[str]) -> None:
    for line in report["learned"]:
        output.say(line)
    edited = ", ".join(report["edited"])
    output.say(
        f"{'Took Synaptide out of' if removed else 'Wired up'}: {edited}." if edited else "No file had to change."
    )
    for warning in report["warnings"]:
        output.note(f"Warning: {warning}")
    for problem in report["problems"]:
        output.note(f"Error: {problem}")
    for step in filter(None, map(_NEXT_STEPS.get, agents)):
        output.note(step)
    if not removed:
        output.note('Start a new session of your agent, or ask what some part of the code does: synaptide ask "..."')
