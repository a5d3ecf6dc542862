"""Lists the files of a folder that git does not ignore, with git or without."""

import os
from itertools import islice
from typing import NamedTuple

from synaptide_adapters.checkouts.rules import spec_of
from synaptide_adapters.checkouts.sparse import folders_above, list_index, tracked_files
from synaptide_adapters.git.workspace import Workspace
from synaptide_schema import limits
from synaptide_schema.errors import TooLarge

_NEW_FOLDERS_WATCHED = 1000
_NOT_PROJECTS = (".git", "node_modules", "__pycache__", ".venv", ".tox", ".mypy_cache", ".pytest_cache", ".ruff_cache")


class Listing(NamedTuple):
    files: list[str]
    """The paths are relative to the folder, and written with slashes. Some of the files may have been deleted.

    A path may also be that of a repository within this one.
    """
    watched: set[str]
    """While none of these paths changes, the list stays the same."""
    kept_out: set[str]
    """These are the files and folders that git keeps out of the working tree. They are not among the `files`."""


def list_files(folder: str) -> Listing:
    workspace = Workspace.git_around(folder)
    listing = _by_git(folder, workspace) if workspace else _by_walking(folder)
    _check_count(folder, listing.files)
    listing.watched.update(path for path in listing.files if path.endswith(".gitignore"))
    listing.watched.update(folders_above([*listing.files, *listing.kept_out]))
    return listing


def _check_count(folder: str, files: list[str]) -> None:
    if len(files) > limits.LIVE_FILES:
        raise TooLarge(
            f"{folder} has over {limits.LIVE_FILES:,} files. Have git ignore some, or run `synaptide init --here` "
            "in the part that you work on."
        )


def _by_git(folder: str, workspace: Workspace) -> Listing:
    def listed(*options: str) -> list[str]:
        return list_index(folder, "--exclude-standard", *options)

    tracked = tracked_files(folder)
    files = dict.fromkeys(tracked.files)
    untracked = listed("--others", "--directory")
    new_folders = [path for path in untracked if path.endswith("/")]
    files.update(dict.fromkeys(listed("--others") if new_folders else untracked))
    watched = {"", os.path.join(workspace.git_dir, "index"), os.path.join(workspace.common_dir, "info", "exclude")}
    for new in new_folders:  # An empty one may get its first file at any time.
        watched.update(place for place, _, _ in islice(os.walk(os.path.join(folder, new)), _NEW_FOLDERS_WATCHED))
    return Listing([path for path in files if path], watched, tracked.kept_out)


def _by_walking(folder: str) -> Listing:
    listing = Listing([], set(), set())
    always_ignored = spec_of([f"{name}/" for name in _NOT_PROJECTS])
    pending = [("", [("", always_ignored)])]  # Each folder comes with the rules that hold in it, the nearest first.
    while pending:
        place, specs = pending.pop()
        listing.watched.add(place)
        try:
            entries = {entry.name: entry for entry in os.scandir(os.path.join(folder, place))}
            if ".gitignore" in entries:
                with open(entries[".gitignore"].path, encoding="utf-8-sig", errors="replace") as file:
                    specs = [(place, spec_of(file.read().splitlines())), *specs]
        except OSError:
            continue
        if place and ".git" in entries:
            listing.files.append(place)
            continue
        if place and "pyvenv.cfg" in entries:
            continue
        for name, entry in entries.items():
            is_folder = entry.is_dir(follow_symlinks=False)
            path = f"{place}{name}/" if is_folder else place + name
            answers = (spec.check_file(path[len(above) :]).include for above, spec in specs)
            is_ignored = next((answer for answer in answers if answer is not None), False)
            if is_ignored or not name.isprintable():
                continue
            if is_folder:
                pending.append((path, specs))
            else:
                listing.files.append(path)
        _check_count(folder, listing.files)
    return listing
