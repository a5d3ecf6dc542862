"""Asks git about a repository."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from synaptide_adapters.git.invocation import run_git
from synaptide_schema.errors import NotFound, Unavailable


def demand(top: Path, *arguments: str, given: bytes = b"") -> str:
    """Returns what git prints, as text. If it fails, `Unavailable` says why."""
    return run_git(top, *arguments, given=given).decode(errors="replace")


def ask(top: Path, *arguments: str, given: bytes = b"") -> str | None:
    """Returns what git prints, as text, or None if it fails or is not installed."""
    try:
        return demand(top, *arguments, given=given)
    except Unavailable:
        return None


def head(top: Path) -> tuple[str | None, str | None]:
    """Returns the commit that is checked out and its time, or two Nones if there is none."""
    line = ask(top, "log", "-1", "--format=%H %cI") or ""
    commit, _, at = line.strip().partition(" ")
    return commit or None, at or None


def has_commit(top: Path, commit: str) -> bool:
    return ask(top, "rev-parse", "--quiet", "--verify", "--end-of-options", f"{commit}^{{commit}}") is not None


def fork_point(top: Path, base: str) -> str:
    """Returns the latest commit that `base` and HEAD share."""
    fork = ask(top, "merge-base", "--end-of-options", base, "HEAD")
    if not fork and not has_commit(top, base):
        raise NotFound(
            f"This repository has no branch or commit {base!r}. `git branch --all` lists its branches. "
            "In CI, fetch the whole history."
        )
    if not fork:
        raise NotFound(f"git finds no commit that {base!r} and HEAD share. In CI, fetch the whole history.")
    return fork.strip()


def worktrees(top: Path) -> list[Path]:
    """Returns the top folder of each working tree of the repository. Outside a repository there are none."""
    lines = (ask(top, "worktree", "list", "--porcelain") or "").split("\n")
    return [Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")]


def is_partial(top: Path) -> bool:
    """Tells whether the clone was made with a filter, and so lacks old versions of its files."""
    return bool(ask(top, "config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"))


def shallow_boundary(top: Path) -> set[str]:
    """Returns the commits whose parents a shallow clone lacks. Each seems to add every file."""
    file = top / demand(top, "rev-parse", "--git-path", "shallow").strip()
    return set(file.read_text("ascii").split()) if file.is_file() else set()


def ignored(top: Path, paths: Iterable[Path]) -> set[Path]:
    listed = ask(top, "check-ignore", "-z", "--stdin", given=b"\0".join(map(os.fsencode, paths)))
    return {Path(path) for path in (listed or "").split("\0") if path}


def last_changes(top: Path, file: Path) -> list[tuple[str, str]]:
    """Returns each line of a tracked file with the commit that last changed it, which is 40 zeros if none has yet.

    A line is left out if it is as old as a shallow clone's first commit, since it may be older still.
    """
    blame = ask(top, "blame", "-w", "--line-porcelain", "--", str(file.absolute()))
    boundary = shallow_boundary(top) if blame else set()
    lines = re.findall(r"^([0-9a-f]{40,64}) .*?^\t([^\n]*)", blame or "", re.MULTILINE | re.DOTALL)
    return [(commit if commit.strip("0") else "0" * 40, line) for commit, line in lines if commit not in boundary]
