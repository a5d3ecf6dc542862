"""Puts Synaptide into a repository's agents, takes it out, and tells what is there."""

import contextlib
import os
import re
import shlex
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from synaptide.local.install import parts
from synaptide.local.install.agents import AGENTS, OUR_HOOK, Part, agent_parts
from synaptide.local.install.program import NAME, is_tracked, own_program
from synaptide_adapters.git.workspace import Workspace
from synaptide_schema.errors import Invalid, SynaptideError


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
        private = [self._named(path) for path, text in texts.items() if own_program()[0] in text]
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
                # A cloned link may lead anywhere.
                if not any(path.resolve().is_relative_to(own) for own in (self._top, self._workspace.common_dir)):
                    if wanted:
                        raise Invalid(f"{path} lies outside this repository, so it was left as it is.")
                elif edit(path, wanted):
                    self.edited += {self._named(path)}.difference(self.edited)
                    if not path.is_relative_to(self._workspace.common_dir):
                        self._drop_empty_folders(path.parent)
            except (SynaptideError, OSError) as error:
                self.problems += {str(error)}.difference(self.problems)

    def _drop_empty_folders(self, folder: Path) -> None:
        """Such as `.cursor/`, once the file that it was made for has gone."""
        with contextlib.suppress(OSError):  # It holds something.
            while self._top in folder.parents:
                folder.rmdir()
                folder = folder.parent


def _text(path: Path) -> str:
    return path.read_text(errors="replace") if path.is_file() else ""


def _program_in(text: str) -> str | None:
    if in_a_plugin := re.search(r'^const PROGRAM = \["(.*?)"', text, re.MULTILINE):
        return in_a_plugin[1]
    lines = (line.replace('\\"', "'") for line in text.splitlines() if OUR_HOOK.search(line))
    call = re.search(r"""(?:^|": ")([^"]*synaptide\S*) hook\b""", next(lines, ""))
    return shlex.split(call[1])[0] if call else None
