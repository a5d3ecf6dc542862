"""Reads commits whole: their messages, and the lines of code that they changed."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from synaptide_adapters.extractors.languages import LANGUAGES
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.diffs import file_patches
from synaptide_adapters.git.history import COMMIT_MARK, names_log, note_renames
from synaptide_schema import limits

if TYPE_CHECKING:
    import unidiff.patch

_AT_ONCE = 250
_ATTRIBUTES = Path(__file__).with_name("function_names.gitattributes")
_CODE = [f"*.{extension}" for language in LANGUAGES.values() for extension in language.extensions.split()]
_CODE += ["*.vue", "*.svelte"]
_START_OF_A_COMMIT = re.compile("^\0", re.MULTILINE)
"""A NUL can occur within a line of a diff, but never at its start."""


class Hunk(NamedTuple):
    heading: str
    """This is the nearest line above the hunk that git takes for the start of a function."""
    removed: list[str]
    added: list[str]


class Patch(NamedTuple):
    sha: str
    at: float
    author: str
    message: str
    files: dict[str, list[Hunk] | None]
    """Each file is under its latest path. It has None if it is no code, or if the clone lacks its old versions."""
    deleted: dict[str, list[Hunk]]
    """These are the lines of the files of code that it deleted. In `files` they have None."""


def newest_commits(folder: Path, head: str, is_whole: bool = True) -> list[str]:
    """Returns the latest commits, newest first and without merges.

    If the folder is not the whole repository, only the commits that changed it are returned. They are in git's default
    order, since any other makes it read the whole history first.
    """
    paths = [] if is_whole else ["."]
    options = "--no-merges", f"--max-count={limits.COMMITS}"
    shas = git.demand(folder, "rev-list", *options, head, "--", *paths)
    boundary = git.shallow_boundary(folder)
    return [sha for sha in shas.split() if sha not in boundary]


def read_patches(folder: Path, shas: Sequence[str]) -> Iterator[Patch]:
    """Yields these commits, which must be given newest first. One that changed very many files lists none."""
    now_called: dict[str, str] = {}
    is_partial = bool(shas) and git.is_partial(folder)
    for start in range(0, len(shas), _AT_ONCE):
        asked = "--no-walk=unsorted", "--stdin", f"--format={COMMIT_MARK}%H %at %aN%n%B"
        logged = list(names_log(folder, *asked, given="\n".join(shas[start : start + _AT_ONCE]).encode()))
        small = [header.partition(" ")[0] for header, changes in logged if len(changes) <= limits.WIRED_REFS]
        hunks = _hunks_of(folder, small) if small and not is_partial else {}
        for header, changes in logged:
            first, _, message = header.partition("\n")
            sha, seconds, author = first.split(" ", 2)
            edited = [paths[-1] for status, paths in changes if status != "R100"] if sha in small else []
            own = hunks.get(sha, {})
            deleted = {paths[0]: own.pop(paths[0]) for status, paths in changes if status == "D" and paths[0] in own}
            files = {now_called.get(path, path): own.get(path) for path in edited}
            yield Patch(sha, float(seconds or 0), author, message.strip(), files, deleted)
            note_renames(now_called, changes)


def _hunks_of(folder: Path, shas: list[str]) -> dict[str, dict[str, list[Hunk]]]:
    """Returns the hunks of these commits in files of code, by commit and by path."""
    log = git.demand(
        folder,
        *("-c", f"core.attributesFile={_ATTRIBUTES}", "-c", "core.bigFileThreshold=2m"),
        *("log", "--no-walk=unsorted", "--stdin", "--root", "--relative", "--find-renames", "--format=%x00%H"),
        *("--patch", "--unified=0", "--no-ext-diff", "--no-textconv"),
        *("--", *_CODE),
        given="\n".join(shas).encode(),
    )
    found: dict[str, dict[str, list[Hunk]]] = {}
    for commit in _START_OF_A_COMMIT.split(log)[1:]:
        sha, _, diff = commit.partition("\n")
        for patch in file_patches(diff):
            path = patch.after or patch.before
            if path and patch.hunks:
                found.setdefault(sha, {})[path] = [_hunk(hunk) for hunk in patch.hunks]
    return found


def _hunk(hunk: "unidiff.patch.Hunk") -> Hunk:
    removed = [line.value.removesuffix("\n") for line in hunk if line.is_removed]
    added = [line.value.removesuffix("\n") for line in hunk if line.is_added]
    return Hunk(hunk.section_header, removed, added)
