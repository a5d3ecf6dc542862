"""Reads what a git repository's commits changed, and which of its branches are merged."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from synaptide_adapters.git import commands as git
from synaptide_adapters.git.merges import branches_in_use
from synaptide_adapters.git.workspace import Workspace
from synaptide_schema.errors import Invalid, Unavailable
from synaptide_schema.ids import digest

COMMIT_MARK = "\x01"
_KEY_CHARS = 12

Change = tuple[str, list[str]]
"""git's status letter, and the path; for a rename, both paths."""


class Commit(NamedTuple):
    key: str
    """The same for a commit and its copy after a rebase or a cherry-pick."""
    at: float
    subject: str
    files: list[str]
    """What it changed and HEAD still has, by the paths at HEAD."""
    size: int
    """How many files it changed."""
    sha: str


class History(NamedTuple):
    head: str
    commits: list[Commit]
    """Oldest first."""
    renames: dict[str, str]
    """From a path before these commits, or at the last known one, to the path at HEAD."""
    deleted: list[str]
    added: list[str]


def read_history(folder: Path, *, known: Sequence[str] = (), limit: int) -> History:
    """The newest `limit` commits under `folder` that none of the `known` commits leads to. Merges are left out."""
    try:
        git.demand(folder, "rev-parse", "--git-dir")
    except Unavailable as error:  # Asking again would not help, since the folder is no repository.
        raise Invalid(str(error)) from None
    head = (git.ask(folder, "rev-parse", "--quiet", "--verify", "HEAD") or "").strip()
    if not head:
        return History("", [], {}, [], [])
    present = set(git.demand(folder, "ls-tree", "-r", "-z", "--name-only", head).split("\0"))
    now_called: dict[str, str] = {}
    commits = []
    removed: set[str] = set()
    for header, changes in _log(folder, head, known, limit):
        sha, _, header = header.partition(" ")
        seconds, _, subject = header.partition(" ")
        # Moving a file without editing it says nothing of what it is used with.
        edited = [now_called.get(paths[-1], paths[-1]) for status, paths in changes if status != "R100"]
        note_renames(now_called, changes)
        removed.update(paths[0] for status, paths in changes if status[0] in "DR")
        if files := sorted(present.intersection(edited)):
            key = digest(header, *(paths[-1] for _, paths in changes))[:_KEY_CHARS]
            commits.append(Commit(key, float(seconds or 0), subject, files, len(edited), sha))
    # A checkout of an older commit or another branch moves files too, with no new commit to tell of it.
    differences = _differences(folder, known[-1], head) if known else []
    left = {paths[0] for status, paths in differences if status[0] in "DR"}
    if left:
        now_called |= {paths[0]: paths[1] for status, paths in differences if status[0] == "R"}
        followed = _renames_between(folder, known[-1], head, limit)
        now_called |= {old: new for old, new in followed.items() if new in present}
    renames = {old: new for old, new in now_called.items() if new in present and old not in present}
    added = [paths[-1] for status, paths in differences if status[0] in "AR"]
    return History(head, commits[::-1], renames, sorted((removed | left) - present - renames.keys()), added)


def _log(folder: Path, head: str, known: Sequence[str], limit: int) -> Iterator[tuple[str, list[Change]]]:
    """Newest first."""
    log = names_log(
        folder,
        *("--no-merges", "--date-order"),
        *("--ignore-missing", f"--max-count={limit}"),
        f"--format={COMMIT_MARK}%H %at %s",
        head,
        *(f"^{commit}" for commit in (*known, *git.shallow_boundary(folder))),
    )
    return ((header, changes) for header, changes in log if changes)


def names_log(folder: Path, *options: str, given: bytes = b"") -> Iterator[tuple[str, list[Change]]]:
    """Each commit's header, and the files that it changed as far as the clone can tell without fetching."""
    log = "log", "-z", "--relative", "--root", *options
    if not git.is_partial(folder):
        return _entries(git.demand(folder, *log, "--name-status", "--find-renames", "--", given=given))
    with_names = git.ask(folder, *log, "--name-status", "--find-renames=100%", "--", given=given)
    return _entries(with_names or git.demand(folder, *log, "--", given=given))


def note_renames(now_called: dict[str, str], changes: Iterable[Change]) -> None:
    """Takes in a commit that is earlier than those so far."""
    now_called |= {paths[0]: now_called.get(paths[1], paths[1]) for status, paths in changes if status[0] == "R"}


def _differences(folder: Path, before: str, after: str) -> list[Change]:
    """There are none to tell if git has dropped the earlier commit."""
    listed = git.ask(folder, "diff", "-z", "--name-status", "--find-renames", "--relative", before, after, "--")
    return [change for _, changes in _entries(listed or "") for change in changes]


def _renames_between(folder: Path, before: str, after: str, limit: int) -> dict[str, str]:
    """Back to the fork and on from there, commit by commit: a diff misses a file that was renamed and rewritten."""
    undone = [(status, paths[::-1]) for _, changes in _log(folder, before, [after], limit) for status, paths in changes]
    now_called: dict[str, str] = {}
    for _, changes in _log(folder, after, [before], limit):
        note_renames(now_called, changes)
    for change in reversed(undone):
        note_renames(now_called, [change])
    return now_called


def _entries(log: str) -> Iterator[tuple[str, list[Change]]]:
    """Each commit's header, and its changes."""
    fields = iter(log.split("\0"))
    header, changes = "", list[Change]()
    for field in fields:
        field = field.lstrip("\n")
        if field.startswith(COMMIT_MARK):
            if header or changes:
                yield header, changes
            header, changes = field[1:], []
        elif field:
            changes.append((field, [next(fields) for _ in range(2 if field[0] in "RC" else 1)]))
    if header or changes:
        yield header, changes


def merged_branches(workspace: Workspace, names: Sequence[str]) -> list[str]:
    """Those of these branches whose work is over: merged into the main branch, or deleted, as after a squash."""
    if not (main := workspace.main_branch()):
        return []
    top = Path(workspace.top)
    unmerged = git.demand(
        top, "for-each-ref", "--format=%(refname:lstrip=2)", f"--no-merged=refs/heads/{main}", "refs/heads"
    )
    going_on = {*unmerged.splitlines(), *branches_in_use(top, names, main)}
    return [name for name in names if name not in going_on]
