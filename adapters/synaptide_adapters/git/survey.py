"""What a new agent should know of a working tree: its head, its dirty files, its docs' headings and how to test it."""

import os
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
_DOCS = ("readme.md", "agents.md", "contributing.md", "architecture.md")
_FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r"^#{1,2} +(.{1,100})", re.MULTILINE)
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
    top = workspace.top
    return {"headings": _headings(top), "test_commands": _test_commands(top), "head": head, "dirty": dirty[:_MOST]}


def _git_status(top: str) -> list[str]:
    """Returns the lines of `git status`, or none if it fails or takes longer than a hook can wait."""
    arguments = "--no-optional-locks", "status", "--porcelain=v2", "--branch", "--no-renames", "-z", "."
    try:
        return run_git(top, *arguments, seconds=_GIT_SECONDS).decode(errors="replace").split("\0")
    except Unavailable:
        return []


def _headings(top: str) -> list[str]:
    """Returns a line for each main document with its first headings, and for each page of `docs` with its title."""
    headings = []
    for name in sorted(os.listdir(top)):
        titles = _titles(top, name) if name.lower() in _DOCS else []
        if titles:
            headings.append(f"{name}: {'; '.join(titles[:10])}")
    docs = os.path.join(top, "docs")
    pages = sorted(name for name in os.listdir(docs) if name.lower().endswith(".md")) if os.path.isdir(docs) else []
    for name in pages[:_MOST]:
        titles = _titles(top, f"docs/{name}")
        if titles:
            headings.append(f"docs/{name}: {titles[0]}")
    return headings


def _titles(top: str, name: str) -> list[str]:
    return [title.strip() for title in _HEADING.findall(_FENCED.sub("", read_inside(top, name)))]


def _test_commands(top: str) -> list[str]:
    commands = []
    for name, pattern, command in _TEST_COMMANDS:
        if command not in commands and re.search(pattern, read_inside(top, name), re.MULTILINE):
            commands.append(command)
    return commands
