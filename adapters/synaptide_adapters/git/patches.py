"""Reads commits whole: their messages, and the lines of code that they changed."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from synaptide_adapters.extractors.languages import LANGUAGES
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.history import COMMIT_MARK, names_log, note_renames
from synaptide_adapters.git.quoting import unquote
from synaptide_schema import limits

_AT_ONCE = 250
_ATTRIBUTES = Path(__file__).with_name("function_names.gitattributes")
_CODE = [f"*.{extension}" for language in LANGUAGES.values() for extension in language.extensions.split()]
_FILE = re.compile(r'^\+\+\+ ("?b/.*?)\t?$', re.MULTILINE)
_HUNK = re.compile(r"\n@@ [^@]*@@ ?")


class Hunk(NamedTuple):
    heading: str
    """The nearest line above it that git takes for the start of a function."""
    removed: list[str]
    added: list[str]


class Patch(NamedTuple):
    sha: str
    at: float
    author: str
    message: str
    files: dict[str, list[Hunk] | None]
    """By their latest paths. None for a file that is no code, or whose old versions the clone lacks."""


def newest_commits(folder: Path, head: str, is_whole: bool = True) -> list[str]:
    """Newest first, without merges. Unless the folder `is_whole` repository, only those that changed it."""
    listing = "rev-list", "--no-merges", "--date-order", f"--max-count={limits.COMMITS}", head, "--"
    boundary = git.shallow_boundary(folder)
    return [sha for sha in git.demand(folder, *listing, *["."] * (not is_whole)).split() if sha not in boundary]


def read_patches(folder: Path, shas: Sequence[str]) -> Iterator[Patch]:
    """Takes and gives them newest first. A sweeping commit gets no files."""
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
            files = {now_called.get(path, path): hunks.get(sha, {}).get(path) for path in edited}
            yield Patch(sha, float(seconds or 0), author, message.strip(), files)
            note_renames(now_called, changes)


def _hunks_of(folder: Path, shas: list[str]) -> dict[str, dict[str, list[Hunk]]]:
    log = git.demand(
        folder,
        *("-c", f"core.attributesFile={_ATTRIBUTES}", "-c", "core.bigFileThreshold=2m"),
        *("log", "--no-walk=unsorted", "--stdin", "--root", "--relative", "--find-renames", "--format=%x00%H"),
        *("--patch", "--unified=0", "--no-ext-diff", "--no-textconv"),
        *("--", *_CODE),
        given="\n".join(shas).encode(),
    )
    found: dict[str, dict[str, list[Hunk]]] = {}
    for commit in log.split("\0")[1:]:
        sha, *files = commit.split("\ndiff --git ")
        for head, *hunks in map(_HUNK.split, files):
            if path := _FILE.search(head):
                found.setdefault(sha.strip(), {})[unquote(path[1]).removeprefix("b/")] = list(map(_hunk, hunks))
    return found


def _hunk(text: str) -> Hunk:
    heading, *lines = text.split("\n")
    return Hunk(heading, *([line[1:] for line in lines if line.startswith(sign)] for sign in "-+"))
