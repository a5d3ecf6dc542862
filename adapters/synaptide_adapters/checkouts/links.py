"""Keeps a write within a checkout's own files. A clone brings its symbolic links along, and they may lead anywhere."""

import os

from synaptide_adapters.git.workspace import Workspace
from synaptide_schema.errors import NotAllowed


def check_inside(top: str | os.PathLike[str], path: str | os.PathLike[str]) -> None:
    """Raises `NotAllowed` unless the path, with its links followed, lies under `top` and in no git folder."""
    real_top, real = os.path.realpath(top), os.path.realpath(path)
    if not _is_under(real_top, real):
        raise NotAllowed(f"{path} lies outside this repository, so it was left as it is. Remove the link to it.")
    workspace = Workspace.git_around(real_top)
    git_folders = [workspace.git_dir, workspace.common_dir] if workspace else []
    # A worktree may lie within a bare repository's folder, and then that folder is no sign of harm.
    git_folders = [folder for folder in map(os.path.realpath, git_folders) if not _is_under(folder, real_top)]
    names = os.path.relpath(real, real_top).lower().split(os.sep)
    if ".git" in names or any(_is_under(folder, real) for folder in git_folders):
        raise NotAllowed(f"{path} leads into git's own folder, so it was left as it is. Remove the link.")
    if _has_a_loop(real):
        raise NotAllowed(f"{path} is a loop of links, so it was left as it is. Remove the link.")


def check_all_inside(top: str | os.PathLike[str], folder: str | os.PathLike[str]) -> None:
    """Does the same for a folder that another program is about to write in, which must hold no links at all."""
    check_inside(top, folder)
    for place, folders, files in os.walk(folder):
        for name in (*folders, *files):
            path = os.path.join(place, name)
            if os.path.islink(path):
                raise NotAllowed(f"{path} is a link, so nothing was written in its folder. Remove the link.")


def _is_under(folder: str, path: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def _has_a_loop(real: str) -> bool:
    """`realpath` gives up at a loop, and leaves the link in the path."""
    while real != os.path.dirname(real):
        if os.path.islink(real):
            return True
        real = os.path.dirname(real)
    return False
