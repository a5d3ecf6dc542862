"""Finds the repository around a folder from its files alone, which is quicker than asking git."""

from pathlib import Path
from typing import NamedTuple


class Repository(NamedTuple):
    top: Path
    """The top of the working tree."""
    home: Path
    """The top of the main working tree, which all its worktrees share."""
    git_dir: Path | None = None

    def branch(self) -> str | None:
        head = (self.git_dir / "HEAD").read_text(errors="replace").strip() if self.git_dir else ""
        return head.removeprefix("ref: refs/heads/") if head.startswith("ref: refs/heads/") else None


def find_repository(folder: Path) -> Repository | None:
    """The git repository around the folder; without one, the nearest folder that graphify has been run in."""
    folder = folder.resolve()
    for top in (folder, *folder.parents):
        marker = top / ".git"
        if (marker / "HEAD").is_file():
            return Repository(top, top, marker)
        if marker.is_file():
            git_dir = (top / marker.read_text(errors="replace").removeprefix("gitdir:").strip()).resolve()
            if (git_dir / "HEAD").is_file():
                return Repository(top, _home(git_dir) or top, git_dir)
    return next((Repository(top, top) for top in (folder, *folder.parents) if (top / "graphify-out").is_dir()), None)


def _home(git_dir: Path) -> Path | None:
    """A worktree's git folder points at the shared one. A submodule's does not."""
    if not (git_dir / "commondir").is_file():
        return None
    common = (git_dir / (git_dir / "commondir").read_text(errors="replace").strip()).resolve()
    return common.parent if common.name.startswith(".") else common.with_name(common.name.removesuffix(".git"))
