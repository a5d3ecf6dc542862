"""Whether a branch's work has reached the main branch: by a merge, a rebase or a squash."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from synaptide_adapters.checkouts.rules import is_our_setting
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.workspace import Workspace

_COMMITS_COMPARED = 300
_MAKES_A_COMMIT = re.compile(r"(?:commit|cherry-pick|revert|am)\b")


def landed_branches(workspace: Workspace, names: Sequence[str], tips: Mapping[str, str]) -> list[str]:
    """`tips` has the last commit seen on each, for those that are deleted. In doubt a branch has not landed."""
    if not (main := workspace.main_branch()):
        return []
    top = Path(workspace.top)
    mains = [ref for ref in (f"refs/heads/{main}", f"refs/remotes/origin/{main}") if git.has_commit(top, ref)]
    in_use = branches_in_use(top, names, main)

    def has_landed(name: str) -> bool:
        tip = next((commit for commit in _tips_of(top, name, tips) if git.has_commit(top, commit)), None)
        return bool(tip) and any(_is_in(top, tip or "", ref) for ref in mains)

    return [name for name in names if name not in in_use and has_landed(name)]


def branches_in_use(top: Path, names: Sequence[str], main: str) -> set[str]:
    """Returns those of the branches whose work goes on in a worktree, even if git calls them merged.

    Such a worktree has unfinished changes, or its branch has no commit of its own yet.
    """
    in_use = set()
    for folder in git.worktrees(top):
        workspace = Workspace.git_around(str(folder))
        name = workspace.branch() if workspace else None
        if name and name in names and not (_has_own_commits(top, name, main) and _is_clean(folder)):
            in_use.add(name)
    return in_use


def _is_clean(folder: Path) -> bool:
    """Tells whether a worktree is on its branch and has no changes. The settings that `init` writes do not count."""
    if not git.ask(folder, "symbolic-ref", "--quiet", "HEAD"):  # A rebase or a bisection is under way.
        return False
    status = git.ask(folder, "--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "-uall")
    return status is not None and all(is_our_setting(entry[3:]) for entry in status.split("\0")[:-1])


def _has_own_commits(top: Path, name: str, main: str) -> bool:
    """Tells whether commits were made on the branch. After a fast-forward only its reflog can tell."""
    ref = f"refs/heads/{name}"
    moves = (git.ask(top, "reflog", "--format=%H %gs", ref, "--") or "").splitlines()
    was_reset = False
    for move in moves:
        commit, _, action = move.partition(" ")
        was_reset = was_reset or action.startswith(("reset", "branch"))
        if _MAKES_A_COMMIT.match(action):
            return not was_reset or git.ask(top, "merge-base", "--is-ancestor", commit, ref) is not None
    if moves and not moves[-1].endswith((f"/{name}", "FETCH_HEAD")):  # It was started here, from another branch.
        return False
    # Its commits were made in another clone, so they are its own if they lie beside the main branch's line.
    tip = (git.ask(top, "rev-parse", "--quiet", "--verify", ref) or "").strip()
    mains = f"refs/heads/{main}", f"refs/remotes/origin/{main}"
    line = git.ask(top, "rev-list", "--ignore-missing", "--first-parent", *mains, "--")
    return bool(tip and line) and tip not in (line or "")


def known_branches(top: Path) -> set[str]:
    """Returns the name of each branch that exists, or that was checked out here before it was deleted."""
    refs = git.demand(top, "for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes/origin").splitlines()
    existing = {ref.removeprefix("refs/heads/").removeprefix("refs/remotes/origin/") for ref in refs}
    return existing | set(re.findall(r" moving from (\S+) to ", _reflog(top)))


def _reflog(top: Path) -> str:
    """Returns the latest moves of HEAD, the newest first. Each line has the commit, and then what was done."""
    return git.ask(top, "reflog", "--format=%H %gs", "--max-count=5000", "HEAD", "--") or ""


def _tips_of(top: Path, name: str, seen: Mapping[str, str]) -> Iterator[str]:
    yield f"refs/heads/{name}"
    moves = _reflog(top).splitlines()
    left = (before for move, before in pairwise(moves) if f" moving from {name} to " in move)
    yield from (before.partition(" ")[0] for before in left)
    yield from [seen[name]] if name in seen else []
    yield f"refs/remotes/origin/{name}"


def _is_in(top: Path, tip: str, main: str) -> bool:
    fork = (git.ask(top, "merge-base", main, tip) or "").strip()
    if not fork:
        return False
    if "+" not in git.demand(top, "cherry", main, tip):
        return True
    options = "--no-color", "--no-ext-diff", "--no-textconv"
    whole = _patch_ids(top, "diff", *options, fork, tip, "--")
    return bool(whole & _patch_ids(top, "log", "-p", *options, f"--max-count={_COMMITS_COMPARED}", f"{fork}..{main}"))


def _patch_ids(top: Path, *arguments: str) -> set[str]:
    ids = git.demand(top, "patch-id", "--stable", given=git.demand(top, *arguments).encode())
    return {line.partition(" ")[0] for line in ids.splitlines()}
