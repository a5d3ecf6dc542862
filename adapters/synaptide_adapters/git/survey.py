"""What a new agent should know of a working tree: its head, its dirty files and how to test it."""

import re

from synaptide_adapters.agents.instructions import read_inside
from synaptide_adapters.git.invocation import run_git
from synaptide_adapters.git.workspace import Workspace
from synaptide_schema.errors import Unavailable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST = 20
_FIELDS_BEFORE_THE_PATH = {"1": 8, "u": 10, "?": 1}
"""The first character of a line of `git status` tells how many fields come before its path."""
_GIT_SECONDS = 3
_TEST_COMMANDS = (
    ("Makefile", r"^test *:", "make test"),
    ("justfile", r"^test\b", "just test"),
    ("package.json", r'"test" *:', "npm test"),
    ("pyproject.toml", "pytest", "pytest"),
    ("pytest.ini", ".", "pytest"),
    ("tox.ini", ".", "tox"),
    ("Cargo.toml", ".", "cargo test"),
    ("go.mod", ".", "go test ./..."),
    ("pom.xml", ".", "mvn test"),
    ("gradlew", ".", "./gradlew test"),
)


def survey(workspace: Workspace) -> "dict[str, Any]":
    status = _git_status(workspace.top) if workspace.has_git else []
    head = None
    dirty = []
    for line in status:
        if line.startswith("# branch.oid "):
            head = line.split()[-1][:12]
        elif line[:1] in _FIELDS_BEFORE_THE_PATH:
            path = line.split(" ", _FIELDS_BEFORE_THE_PATH[line[0]])[-1]
            dirty.append(path.removeprefix(f"{workspace.part}/"))
    return {"test_commands": _test_commands(workspace.top), "head": head, "dirty": dirty[:_MOST]}


def _git_status(top: str) -> list[str]:
    """Returns the lines of `git status`, or none if it fails or takes longer than a hook can wait."""
    arguments = "--no-optional-locks", "status", "--porcelain=v2", "--branch", "--no-renames", "-z", "."
    try:
        return run_git(top, *arguments, seconds=_GIT_SECONDS).decode(errors="replace").split("\0")
    except Unavailable:
        return []


def _test_commands(top: str) -> list[str]:
    commands = []
    for name, pattern, command in _TEST_COMMANDS:
        if command not in commands and re.search(pattern, read_inside(top, name), re.MULTILINE):
            commands.append(command)
    return commands
