import contextlib
import os
import shutil
import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from synaptide.cli import output
from synaptide.cli.options import SourceOption, with_session
from synaptide.cli.session import Session
from synaptide.local.refreshing import bring_up_to_date
from synaptide_adapters.git.repository import GRAPHIFY_FOLDER
from synaptide_adapters.git.workspace import INSTALLED, Workspace
from synaptide_schema.errors import Invalid, NotAllowed, NotFound, SynaptideError
from synaptide_schema.ids import check_source

if TYPE_CHECKING:
    from synaptide.local.install.parts import Part

commands = typer.Typer()
_PANEL = "Agents"


class Agent(StrEnum):
    claude = "claude"
    cursor = "cursor"
    codex = "codex"


@commands.command(rich_help_panel=_PANEL)
@with_session
def init(
    session: Session,
    agent: Annotated[list[Agent] | None, typer.Option(case_sensitive=False, help="Default: all three.")] = None,
    instructions: Annotated[
        bool | None, typer.Option(help="Tell agents what to do, in AGENTS.md and Cursor's rules. Default: ask.")
    ] = None,
    source: SourceOption = None,
    here: Annotated[bool, typer.Option("--here", help="Make this subfolder a project by itself.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take all of this out again. The brain stays.")] = False,
) -> None:
    """Learn this repository, its history and its team's bundle, and wire up MCP and hooks."""
    from synaptide.local.install import parts

    if not remove and (here or not session.workspace):
        session.make_a_project(session.repository.top if session.repository and not here else session.cwd)
    if not (workspace := session.workspace):
        raise NotFound("`synaptide init` was not run here, so there is nothing to take out.")
    top, agents = Path(workspace.top), [chosen.value for chosen in agent or Agent]
    report: dict[str, list[str]] = {"learned": [], "edited": [], "problems": []}
    own = [part for name in agents for part in parts.agent_parts(top, name)]
    if remove:
        shared = [] if agent else [*parts.advice_parts(top, agents), *([] if workspace.part else parts.git_parts(top))]
        _apply(workspace, [*own, *shared], False, report)
        if not agent:
            for is_shared in (False, True):
                shutil.rmtree(workspace.own_folder(is_shared), ignore_errors=True)
    else:
        _note_installation(session, workspace, check_source(session.source(source) or ""))
        _apply(workspace, [*own, *parts.git_parts(top)], True, report)
        if instructions is None and sys.stdin.isatty():
            instructions = typer.confirm(
                "Add a marked block to AGENTS.md that tells agents to use memory?", True, err=True
            )
        if instructions is not None:
            _apply(workspace, parts.advice_parts(top, agents), instructions, report)
        report["learned"], problems = bring_up_to_date(session, may_wait=False)
        report["problems"] += problems
    session.show(report, lambda _: _show_report(report, remove))
    if remove and not agent and (top / GRAPHIFY_FOLDER).is_dir():
        output.note(f"The brain stays, and so does {GRAPHIFY_FOLDER}/. Delete that unless you use graphify yourself.")
    if report["problems"]:
        raise typer.Exit(1)


def _note_installation(session: Session, workspace: Workspace, source: str) -> None:
    """In the git folder, so that a token is never committed and the agents' settings are the same for everyone."""
    try:
        session.client.history_state(source)  # A wrong URL or token is refused before anything is written.
    except NotAllowed as error:
        raise NotAllowed(f"{error} This repository would be {source!r}; --source gives it another name.") from None
    brain = {"data": str(session.folder.path)} if session.folder else {"url": session.client.url}
    session.choose_source(source)
    workspace.write(INSTALLED, source=source, token=session.token, **brain)


def _apply(workspace: Workspace, parts: "Iterable[Part]", wanted: bool, report: dict[str, list[str]]) -> None:
    for path, edit in parts:
        try:
            # A cloned link may lead anywhere, and `core.hooksPath` to hooks that all repositories share.
            if not any(path.resolve().is_relative_to(folder) for folder in (workspace.top, workspace.common_dir)):
                if wanted:
                    raise Invalid(f"{path} lies outside this repository, so it was left as it is.")
            elif edit(path, wanted):
                report["edited"].append(os.path.relpath(path, workspace.top))
                if not path.is_relative_to(workspace.common_dir):
                    _drop_empty_folders(path.parent, Path(workspace.top))
        except (SynaptideError, OSError) as error:
            report["problems"].append(str(error))


def _drop_empty_folders(folder: Path, top: Path) -> None:
    """Such as `.cursor/`, once the file that it was made for has gone."""
    with contextlib.suppress(OSError):  # It holds something.
        while top in folder.parents:
            folder.rmdir()
            folder = folder.parent


def _show_report(report: dict[str, list[str]], removed: bool) -> None:
    for line in report["learned"]:
        output.say(line)
    edited = ", ".join(report["edited"])
    output.say(
        f"{'Took Synaptide out of' if removed else 'Wired up'}: {edited}." if edited else "No file had to change."
    )
    for problem in report["problems"]:
        output.note(f"Error: {problem}")
    if not removed:
        output.note('Start a new session of your agent, or ask what some part of the code does: synaptide ask "..."')
