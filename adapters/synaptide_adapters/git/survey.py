"""What a new agent should know of a working tree: its head, its dirty files, its docs' headings and how to test it."""

import os
import re
import subprocess

from synaptide_adapters.agents.instructions import read_inside
from synaptide_adapters.git.invocation import git_command, git_environment
from synaptide_adapters.git.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST = 20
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
    top = workspace.top
    if not workspace.has_git:
        return _read_files(top) | {"head": None, "dirty": []}
    status = git_command("--no-optional-locks", "status", "--porcelain=v2", "--branch", "--no-renames", "-z", ".")
    environment = git_environment()
    with subprocess.Popen(status, cwd=top, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as git:
        found = _read_files(top)  # While git runs.
        try:
            lines = git.communicate(timeout=_GIT_SECONDS)[0].decode(errors="replace").split("\0")
        except subprocess.TimeoutExpired:
            git.kill()
            lines = []
    fields_before_the_path = {"1": 8, "u": 10, "?": 1}
    dirty = [
        line.split(" ", count)[-1].removeprefix(workspace.part and f"{workspace.part}/")
        for line in lines
        if (count := fields_before_the_path.get(line[:1]))
    ]
    head = next((line.split()[-1][:12] for line in lines if line.startswith("# branch.oid ")), None)
    return found | {"head": head, "dirty": dirty[:_MOST]}


def _read_files(top: str) -> "dict[str, Any]":
    return {"headings": _headings(top), "test_commands": _test_commands(top)}


def _headings(top: str) -> list[str]:
    names = [name for name in sorted(os.listdir(top)) if name.lower() in _DOCS]
    headings = [f"{name}: {'; '.join(titles[:10])}" for name in names if (titles := _titles(top, name))]
    docs = os.path.join(top, "docs")
    pages = sorted(name for name in os.listdir(docs) if name.lower().endswith(".md")) if os.path.isdir(docs) else []
    headings += [f"docs/{name}: {titles[0]}" for name in pages[:_MOST] if (titles := _titles(top, f"docs/{name}"))]
    return headings


def _titles(top: str, name: str) -> list[str]:
    return [title.strip() for title in _HEADING.findall(_FENCED.sub("", read_inside(top, name)))]


def _test_commands(top: str) -> list[str]:
    texts = ((read_inside(top, name), pattern, command) for name, pattern, command in _TEST_COMMANDS)
    return list(dict.fromkeys(command for text, pattern, command in texts if text and re.search(pattern, text, re.M)))
