"""How the MCP server learns that its agent has gone into another checkout.

The server stays where it was started, but a hook is told where the agent is just before each call of our tools.
It leaves a note under the call's own name and arguments, so that agents in several worktrees do not mix.
"""

import json
import os
import time
import zlib

from synaptide_adapters.git.workspace import Workspace

_NOTE_SECONDS = 600


def note_call(here: Workspace, tool: str, arguments: object) -> None:
    home, name = _home(here), _name(tool, arguments)
    home.write(name, top=here.top)
    for entry in os.scandir(os.path.dirname(home.file(name))):
        if entry.stat().st_mtime < time.time() - _NOTE_SECONDS:
            os.unlink(entry.path)


def folder_of_call(started_in: Workspace, tool: str, arguments: object) -> str | None:
    """None if no hook has told of this call."""
    home, name = _home(started_in), _name(tool, arguments)
    note = home.read(name)
    return str(note["top"]) if note.get("at", 0) > time.time() - _NOTE_SECONDS else None


def _home(workspace: Workspace) -> Workspace:
    """What a repository's worktrees and submodules have in common."""
    while outer := workspace.superproject():
        workspace = outer
    return Workspace(workspace.top, workspace.common_dir, has_git=workspace.has_git)


def _name(tool: str, arguments: object) -> str:
    return f"calls/{zlib.crc32(json.dumps([tool, arguments or {}], sort_keys=True).encode()):08x}"
