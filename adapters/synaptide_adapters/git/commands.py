"""Asks git about a repository."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from synaptide_adapters.git.invocation import git_command, git_environment
from synaptide_schema import limits
from synaptide_schema.errors import Invalid, NotFound


def ask(top: Path, *arguments: str, given: bytes = b"") -> str | None:
    """What git prints, or None if it fails or is not installed."""
    try:
        return demand(top, *arguments, given=given)
    except Invalid:
        return None


def demand(top: Path, *arguments: str, given: bytes = b"") -> str:
    """What git prints. If it fails, the error says why."""
    # With no protocol allowed, a partial clone cannot fetch what it lacks.
    environment = git_environment() | {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1"}
    try:
        done = subprocess.run(
            git_command(*arguments),
            cwd=top,
            env=environment,
            capture_output=True,
            input=given,
            timeout=limits.GIT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Invalid(f"git took over {limits.GIT_SECONDS} seconds in {top}, and was stopped.") from None
    except OSError as error:
        raise Invalid(f"git cannot be run in {top} ({error}). Is it installed?") from None
    if done.returncode:
        raise Invalid(f"git cannot read {top}: {done.stderr.decode(errors='replace').strip()[:500]}")
    return done.stdout.decode(errors="replace")


def head(top: Path) -> tuple[str | None, str | None]:
    """The commit that is checked out, and its time."""
    commit, _, at = (ask(top, "log", "-1", "--format=%H %cI") or "").strip().partition(" ")
    return commit or None, at or None


def has_commit(top: Path, commit: str) -> bool:
    return ask(top, "rev-parse", "--quiet", "--verify", "--end-of-options", f"{commit}^{{commit}}") is not None


def changed_since(top: Path, base: str) -> dict[str, str | None]:
    """Each file that differs from where the work left `base`, by its path there, with its path now or None."""
    if not (fork := ask(top, "merge-base", "--end-of-options", base, "HEAD")):
        raise NotFound(f"git finds no commit that {base!r} and HEAD share. In CI, fetch the whole history.")
    fields = iter(
        (ask(top, "diff", "--name-status", "--find-renames", "--relative", "-z", fork.strip(), "--") or "").split("\0")[
            :-1
        ]
    )
    changed: dict[str, str | None] = {}
    for status in fields:
        old = next(fields)
        changed[old] = next(fields) if status[0] == "R" else None if status == "D" else old
    return changed


def worktrees(top: Path) -> list[Path]:
    """Returns the top folder of each working tree of the repository. Outside a repository there are none."""
    lines = (ask(top, "worktree", "list", "--porcelain") or "").split("\n")
    return [Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")]


def is_partial(top: Path) -> bool:
    """Whether the clone was made with a filter, and so lacks old versions of its files."""
    return bool(ask(top, "config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"))


def shallow_boundary(top: Path) -> set[str]:
    """The commits whose parents a shallow clone lacks. Each seems to add every file."""
    file = top / demand(top, "rev-parse", "--git-path", "shallow").strip()
    return set(file.read_text("ascii").split()) if file.is_file() else set()


def ignored(top: Path, paths: Iterable[Path]) -> set[Path]:
    listed = ask(top, "check-ignore", "-z", "--stdin", given=b"\0".join(map(os.fsencode, paths)))
    return {Path(path) for path in (listed or "").split("\0") if path}
