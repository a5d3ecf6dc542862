"""Asks git about a repository."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from synaptide_schema.errors import NotFound


def ask(top: Path, *arguments: str, given: bytes = b"") -> str | None:
    """What git prints, or None if it fails or is not installed."""
    try:
        done = subprocess.run(["git", *arguments], cwd=top, capture_output=True, input=given, check=False)
    except OSError:
        return None
    return done.stdout.decode(errors="replace") if done.returncode == 0 else None


def head(top: Path) -> tuple[str | None, str | None]:
    """The commit that is checked out, and its time."""
    commit, _, at = (ask(top, "log", "-1", "--no-show-signature", "--format=%H %cI") or "").strip().partition(" ")
    return commit or None, at or None


def changed_since(top: Path, base: str) -> dict[str, str | None]:
    """Each file that differs from where the work left `base`, by its path there, with its path now or None."""
    if not (fork := ask(top, "merge-base", "--end-of-options", base, "HEAD")):
        raise NotFound(f"git finds no commit that {base!r} and HEAD share. In CI, fetch the whole history.")
    fields = iter(
        (ask(top, "diff", "--name-status", "--find-renames", "-z", fork.strip(), "--") or "").split("\0")[:-1]
    )
    changed: dict[str, str | None] = {}
    for status in fields:
        old = next(fields)
        changed[old] = next(fields) if status[0] == "R" else None if status == "D" else old
    return changed


def ignored(top: Path, paths: Iterable[Path]) -> set[Path]:
    listed = ask(top, "check-ignore", "-z", "--stdin", given=b"\0".join(map(os.fsencode, paths)))
    return {Path(path) for path in (listed or "").split("\0") if path}
