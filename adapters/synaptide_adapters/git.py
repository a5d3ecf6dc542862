"""Asks git about a repository."""

import subprocess
from pathlib import Path


def ask(top: Path, *arguments: str) -> str | None:
    """What git prints, or None if it fails or is not installed."""
    try:
        done = subprocess.run(["git", *arguments], cwd=top, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    except OSError:
        return None
    return done.stdout.decode(errors="replace") if done.returncode == 0 else None


def head(top: Path) -> tuple[str | None, str | None]:
    """The commit that is checked out, and its time."""
    commit, _, at = (ask(top, "log", "-1", "--no-show-signature", "--format=%H %cI") or "").strip().partition(" ")
    return commit or None, at or None
