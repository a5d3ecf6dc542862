"""Puts Synaptide into a repository's agents, takes it out, and tells what is there."""

import contextlib
import json
import os
import re
import shlex
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from synaptide.local.install import parts
from synaptide.local.install.agents import AGENTS, OUR_HOOK, Part, agent_parts, refuses_beforehand
from synaptide.local.install.program import NAME, command_line, is_tracked, own_program
from synaptide_adapters.checkouts.links import check_inside
from synaptide_adapters.git.workspace import Workspace
from synaptide_schema.errors import NotAllowed, SynaptideError


class Wiring:
    """It goes on past a file that cannot be edited."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._top = workspace, Path(workspace.top)
        self.edited: list[str] = []
        self.problems: list[str] = []
        self.warnings: list[str] = []

    def add(self, agents: Sequence[str]) -> None:
        self._apply([*self._parts_of(agents), *parts.git_parts(self._workspace)], True)
        texts = {part.path: _text(part.path) for part in self._parts_of(AGENTS)}
        program = own_program()[0]
        in_a_hook = json.dumps(command_line([program]), ensure_ascii=False)[1:-1]
        spellings = program, in_a_hook, json.dumps(program)[1:-1]
        private = [self._named(path) for path, text in texts.items() if any(each in text for each in spellings)]
        self._apply(parts.exclusions(self._workspace, private), True)
        tracked = [self._named(path) for path, text in texts.items() if NAME in text and is_tracked(path)]
        if tracked and not shutil.which(NAME):
            self.warnings.append(
                f"Git tracks {', '.join(tracked)}, so no path of this machine went there. Put `{NAME}` on your PATH."
            )

    def advise(self, wanted: bool) -> None:
        self._apply(parts.advice_parts(self._top), wanted)

    def remove(self, agents: Sequence[str] | None) -> None:
        """With no agents named, everything goes."""
        self._apply(self._parts_of(agents or AGENTS), False)
        if not agents:
            self.advise(False)
            if not self._workspace.part:
                self._apply([*parts.git_parts(self._workspace), *parts.exclusions(self._workspace, [])], False)
            for is_shared in (False, True):
                shutil.rmtree(self._workspace.own_folder(is_shared), ignore_errors=True)

    def hooked_agents(self) -> dict[str, str]:
        """The program that each agent's hooks run."""
        found = ((agent, _program_in(_text(part.path))) for agent in AGENTS for part in self._parts_of([agent]))
        return {agent: program for agent, program in found if program}

    def outdated_agents(self) -> list[str]:
        """Returns the agents whose hooks are ours, but do not run before a command or an edit."""
        texts = ((agent, _text(part.path)) for agent in AGENTS for part in self._parts_of([agent]))
        return sorted({agent for agent, text in texts if _program_in(text) and not refuses_beforehand(agent, text)})

    def update_own_files(self) -> None:
        """Brings outdated hooks up to date, unless git tracks their file. That edit is the user's to make."""
        outdated = [part for part in self._parts_of(self.outdated_agents()) if _program_in(_text(part.path))]
        self._apply([part for part in outdated if not is_tracked(part.path)], True)

    def hooked_in_git(self) -> dict[str, str]:
        """The same for each hook that git will really run."""
        paths = (part.path for part in parts.git_parts(self._workspace) if os.access(part.path, os.X_OK))
        return {path.name: program for path in paths if (program := _program_in(_text(path)))}

    def _parts_of(self, agents: Iterable[str]) -> list[Part]:
        return [part for agent in agents for part in agent_parts(self._top, agent)]

    def _named(self, path: Path) -> str:
        return Path(os.path.relpath(path, self._top)).as_posix()

    def _apply(self, chosen: Iterable[Part], wanted: bool) -> None:
        for path, edit in chosen:
            try:
                self._check_links(path)
            except NotAllowed as error:
                if wanted:  # Nothing of ours was ever written there, so there is nothing to take out.
                    self._note_problem(error)
                continue
            try:
                if edit(path, wanted):
                    self._note_edit(path)
            except (SynaptideError, OSError) as error:
                self._note_problem(error)

    def _check_links(self, path: Path) -> None:
        """Raises `NotAllowed` if a link would carry the edit to a file that is not meant for it."""
        real = Path(os.path.realpath(path))
        if self._is_gits_own(path) and self._is_gits_own(real):
            return
        check_inside(self._top, path)
        if _kind_of(real) != _kind_of(path):
            raise NotAllowed(f"{path} is a link to {real.name}, another kind of file, so it was left as it is.")

    def _is_gits_own(self, path: Path) -> bool:
        """Tells git's hooks and its list of exclusions from the files that a clone can bring."""
        git_folder = Path(self._workspace.common_dir)
        return path.parent in (git_folder / "hooks", git_folder / "info")

    def _note_edit(self, path: Path) -> None:
        if self._named(path) not in self.edited:
            self.edited.append(self._named(path))
        if not self._is_gits_own(path):
            self._drop_empty_folders(path.parent)

    def _note_problem(self, error: Exception) -> None:
        if str(error) not in self.problems:
            self.problems.append(str(error))

    def _drop_empty_folders(self, folder: Path) -> None:
        """Such as `.cursor/`, once the file that it was made for has gone."""
        with contextlib.suppress(OSError):  # It holds something.
            while self._top in folder.parents:
                folder.rmdir()
                folder = folder.parent


def _kind_of(path: Path) -> str:
    """Returns the file's format as a suffix. AGENTS.md is often a link to another agent's file of rules."""
    if path.suffix == ".mdc" or path.name.endswith("rules"):
        return ".md"
    return ".json" if path.suffix == ".jsonc" else path.suffix.lower()


def _text(path: Path) -> str:
    return path.read_text("utf-8", errors="replace") if path.is_file() else ""


def _program_in(text: str) -> str | None:
    if in_a_plugin := re.search(r'^const PROGRAM = \["(.*?)"', text, re.MULTILINE):
        return in_a_plugin[1]
    for line in text.splitlines():
        in_json = re.search(r'"command": *("(?:[^"\\]|\\.)*")', line)
        with contextlib.suppress(ValueError):  # It is some other text, which only mentions our hook.
            command = json.loads(in_json[1]) if in_json else line
            if OUR_HOOK.search(command):
                return shlex.split(command)[0]
    return None
