"""Sends a repository's new commits to the brain, and promotes what was learned on branches that are merged."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from synaptide.local.checkout import Checkout
from synaptide_adapters.git import commands as git
from synaptide_adapters.git import history
from synaptide_adapters.git.history import History, read_history
from synaptide_adapters.git.repository import find_repository
from synaptide_schema import limits
from synaptide_schema.errors import NotFound
from synaptide_schema.ids import check_source
from synaptide_schema.times import iso

_SUBJECT_CHARS = 500
SHALLOW = "shallow-boundary"
_LONG_HISTORY = 500


def has_long_history(checkout: Checkout) -> bool:
    """Whether learning it would keep somebody waiting for seconds."""
    assert checkout.repository
    known = checkout.client.history_state(checkout.source_of(checkout.repository), user=checkout.user)["heads"]
    counting = "rev-list", "--count", "--no-merges", "--ignore-missing", f"--max-count={_LONG_HISTORY}", "HEAD"
    count = git.ask(checkout.repository.top, *counting, *(f"^{commit}" for commit in known), "--")
    return int(count or 0) == _LONG_HISTORY


def learn_history(checkout: Checkout, path: Path | None, source: str | None, user: str | None) -> dict[str, int]:
    repository = find_repository(path or checkout.cwd)
    if not repository or not repository.git_dir or (path and not path.exists()):
        raise NotFound(f"{path or checkout.cwd} is not in a git repository, so it has no history to learn.")
    source = check_source(source or checkout.source_of(repository))
    known = checkout.client.history_state(source, user=user)["heads"]
    boundary = sorted(git.shallow_boundary(repository.top))
    workspace = checkout.workspace if repository == checkout.repository else None
    if workspace and workspace.read(SHALLOW).get("boundary", []) != boundary:
        known = []  # Older commits may have arrived. Those that are known by their keys are not learned twice.
    with checkout.working(f"Learning the history of {source}"):
        history = read_history(repository.top, known=known, limit=limits.COMMITS)
        commits = [
            {"key": commit.key, "refs": commit.files, "at": iso(commit.at), "cue": commit.subject[:_SUBJECT_CHARS]}
            | {"commit": commit.sha}
            for commit in history.commits
            if commit.size <= limits.WIRED_REFS
        ]
        counts = {"learned": 0, "known": 0, "sweeping": len(history.commits) - len(commits)}
        for moves in _in_batches(history) if known else ():  # A new brain holds nothing under an old path.
            checkout.client.learn_commits(source, [], user=user, **moves)
        for batch in (batches := _within_the_limit(commits)):
            head = history.head if batch is batches[-1] else None
            reply = checkout.client.learn_commits(source, batch, head=head or None, user=user)
            counts = {name: count + cast(dict[str, int], reply)[name] for name, count in counts.items()}
    if workspace:
        workspace.write(SHALLOW, boundary=boundary)
        for branch in promote_merged(checkout, source, user):
            checkout.note(f"Promoted what was learned on {branch}.")
    return counts


def _within_the_limit(commits: list[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    """As few batches as will do, since each costs the store a write."""
    batches: list[list[dict[str, Any]]] = [[]]
    pairs = 0
    for commit in commits:
        own = len(commit["refs"]) ** 2 // 2
        if (pairs := pairs + own) > limits.OBSERVED_PAIRS:
            batches.append([])
            pairs = own
        batches[-1].append(commit)
    return batches


def _in_batches(history: History) -> Iterator[dict[str, Any]]:
    renames = list(history.renames.items())
    for start in range(0, max(len(renames), len(history.deleted), len(history.added)), limits.BATCH_ITEMS):
        part = slice(start, start + limits.BATCH_ITEMS)
        yield {"renames": dict(renames[part]), "deleted": history.deleted[part], "added": history.added[part]}


def promote_merged(checkout: Checkout, source: str | None, user: str | None) -> list[str]:
    """Promotes the namespaces of this repository's branches whose work is over, and gives those branches."""
    if not (checkout.workspace and checkout.workspace.has_git):
        return []
    held = checkout.client.namespaces(source=source, user=user, branches_only=True)["namespaces"]
    branches = [info["namespace"].removeprefix("branch:") for info in held]
    merged = history.merged_branches(checkout.workspace, branches) if branches else []
    for branch in merged:
        checkout.client.promote_namespace(f"branch:{branch}", source=source, user=user)
    return merged
