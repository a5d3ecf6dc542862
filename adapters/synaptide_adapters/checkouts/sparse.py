"""Finds what git keeps out of a working tree on purpose, as in a sparse checkout. Nothing is ever fetched."""

import os
import posixpath
from collections.abc import Container, Iterable
from typing import NamedTuple

from synaptide_adapters.git.invocation import run_git
from synaptide_schema.errors import Unavailable

_SKIP_WORKTREE = "S"


class Tracked(NamedTuple):
    files: list[str]
    """These are the files that git expects in the working tree, and any others of its files that are there."""
    kept_out: set[str]
    """These are the files and folders that git keeps out. A folder stands for all that it holds."""


def list_index(folder: str, *options: str) -> list[str]:
    """Returns the entries that `git ls-files` prints with these options. A sparse index is not expanded."""
    try:
        listed = run_git(folder, "ls-files", "-z", "--sparse", *options)
    except Unavailable:  # The option came with git 2.35.
        listed = run_git(folder, "ls-files", "-z", *options)
    return listed.decode(errors="replace").split("\0")[:-1]


def tracked_files(folder: str) -> Tracked:
    """Lists the files that git tracks under the folder, apart from what it keeps out of the working tree."""
    entries = list_index(folder, "-t", "--cached", "--recurse-submodules")
    files = [entry[2:] for entry in entries if entry[0] != _SKIP_WORKTREE]
    skipped = [entry[2:] for entry in entries if entry[0] == _SKIP_WORKTREE]
    kept_out: set[str] = set()
    in_use = folders_above(files) if skipped else set()
    for path in skipped:
        missing = _first_missing(folder, path, in_use, kept_out)
        if missing:
            kept_out.add(missing)
        elif path.endswith("/"):  # A sparse index names a whole folder, which untracked files keep on the disk.
            kept_out.add(path.removesuffix("/"))
        else:
            files.append(path)
    return Tracked(files, kept_out - {"", "."})


def _first_missing(folder: str, path: str, in_use: set[str], kept_out: set[str]) -> str | None:
    """Returns the shortest start of the path that is not on the disk, and adds those before it to `in_use`."""
    start = ""
    for name in path.removesuffix("/").split("/"):
        start = f"{start}/{name}" if start else name
        if start in in_use:
            continue
        if start in kept_out or not os.path.lexists(os.path.join(folder, start)):
            return start
        in_use.add(start)
    return None


def folders_above(paths: Iterable[str]) -> set[str]:
    """Returns every folder that holds one of the paths, at any depth."""
    folders: set[str] = set()
    for path in paths:
        above = posixpath.dirname(path)
        while above and above not in folders:
            folders.add(above)
            above = posixpath.dirname(above)
    return folders


def is_kept_out(path: str, kept_out: Container[str]) -> bool:
    """Tells whether the path or a folder above it is among those that are kept out."""
    while path and path not in kept_out:
        path = path.rpartition("/")[0]
    return bool(path)
