"""Lists the files of a folder that git does not ignore, with git or without."""

import os
import posixpath
import subprocess
from itertools import islice
from typing import NamedTuple

from synaptide_adapters.checkouts.rules import spec_of
from synaptide_adapters.git.invocation import git_command, git_environment
from synaptide_adapters.git.workspace import Workspace
from synaptide_schema import limits
from synaptide_schema.errors import TooLarge, Unavailable

_GIT_SECONDS = 120
_NEW_FOLDERS_WATCHED = 1000
_NOT_PROJECTS = (".git", "node_modules", "__pycache__", ".venv", ".tox", ".mypy_cache", ".pytest_cache", ".ruff_cache")


class Listing(NamedTuple):
    files: list[str]
    """With slashes, from the folder. Some may have been deleted."""
    watched: set[str]
    """While none of these paths changes, the list stays the same."""


def list_files(folder: str) -> Listing:
    workspace = Workspace.git_around(folder)
    listing = _by_git(folder, workspace) if workspace else _by_walking(folder)
    _check_count(folder, listing.files)
    listing.watched.update(path for path in listing.files if path.endswith(".gitignore"))
    for above in {posixpath.dirname(path) for path in listing.files}:
        while above:
            listing.watched.add(above)
            above = posixpath.dirname(above)
    return listing


def _check_count(folder: str, files: list[str]) -> None:
    if len(files) > limits.LIVE_FILES:
        raise TooLarge(
            f"{folder} has over {limits.LIVE_FILES:,} files. Have git ignore some, or run `synaptide init --here` "
            "in the part that you work on."
        )


def run_git(folder: str, *arguments: str, given: bytes = b"") -> bytes:
    command = git_command(*arguments)
    try:
        done = subprocess.run(
            command, cwd=folder, env=git_environment(), input=given, capture_output=True, timeout=_GIT_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unavailable(f"git cannot be run in {folder}: {error}.") from None
    if done.returncode:
        raise Unavailable(f"git cannot read {folder}: {done.stderr.decode(errors='replace').strip()[:300]}")
    return done.stdout


def _by_git(folder: str, workspace: Workspace) -> Listing:
    def listed(*options: str) -> list[str]:
        return run_git(folder, "ls-files", "-z", "--exclude-standard", *options).decode(errors="replace").split("\0")

    files = dict.fromkeys(listed("--cached", "--recurse-submodules"))
    untracked = listed("--others", "--directory")
    new_folders = [path for path in untracked if path.endswith("/")]
    files.update(dict.fromkeys(listed("--others") if new_folders else untracked))
    watched = {"", os.path.join(workspace.git_dir, "index"), os.path.join(workspace.common_dir, "info", "exclude")}
    for new in new_folders:  # An empty one may get its first file at any time.
        watched.update(place for place, _, _ in islice(os.walk(os.path.join(folder, new)), _NEW_FOLDERS_WATCHED))
    return Listing([path for path in files if path and not path.endswith("/")], watched)


def _by_walking(folder: str) -> Listing:
    listing, pending = Listing([], set()), [("", [("", spec_of([f"{name}/" for name in _NOT_PROJECTS]))])]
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
        if place and ("pyvenv.cfg" in entries or ".git" in entries):
            continue
        for name, entry in entries.items():
            path = place + name + "/" * entry.is_dir(follow_symlinks=False)
            answers = (spec.check_file(path[len(above) :]).include for above, spec in specs)
            if name.isprintable() and not next((answer for answer in answers if answer is not None), False):
                pending.append((path, specs)) if path.endswith("/") else listing.files.append(path)
        _check_count(folder, listing.files)
    return listing
