"""`synaptide learn --git`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from synaptide.cli import output
from synaptide.cli.learners import promote_merged
from synaptide.cli.session import Session
from synaptide_adapters.git.history import History, read_history
from synaptide_adapters.git.repository import find_repository
from synaptide_schema import limits
from synaptide_schema.errors import NotFound
from synaptide_schema.ids import check_source
from synaptide_schema.times import iso

NEWEST_COMMITS = 5_000
_COMMITS_A_REQUEST = 500
_SUBJECT_CHARS = 500


def learn_history(session: Session, path: Path | None, source: str | None, user: str | None) -> dict[str, int]:
    repository = find_repository(path or Path.cwd())
    if not repository or not repository.git_dir or (path and not path.exists()):
        raise NotFound(f"{path or Path.cwd()} is not in a git repository, so it has no history to learn.")
    source = check_source(source or session.source_of(repository))
    route = f"sources/{source}/history"
    known = session.connection.get(route, user=user)["heads"]
    with output.working(f"Learning the history of {source}"):
        history = read_history(repository.top, known=known, limit=NEWEST_COMMITS)
        commits = [
            {"key": commit.key, "refs": commit.files, "at": iso(commit.at), "cue": commit.subject[:_SUBJECT_CHARS]}
            for commit in history.commits
            if commit.size <= limits.WIRED_REFS
        ]
        counts = {"learned": 0, "known": 0, "sweeping": len(history.commits) - len(commits)}
        for moves in _in_batches(history) if known else ():  # A new brain holds nothing under an old path.
            session.connection.post(route, commits=[], user=user, **moves)
        for start in range(0, len(commits) or 1, _COMMITS_A_REQUEST):
            is_last = start + _COMMITS_A_REQUEST >= len(commits)
            reply = session.connection.post(
                route,
                commits=commits[start : start + _COMMITS_A_REQUEST],
                head=(is_last and history.head) or None,
                user=user,
            )
            counts = {name: count + reply[name] for name, count in counts.items()}
    if repository == session.repository:
        for branch in promote_merged(session, source, user):
            output.note(f"Promoted what was learned on {branch}.")
    return counts


def _in_batches(history: History) -> Iterator[dict[str, Any]]:
    renames = list(history.renames.items())
    for start in range(0, max(len(renames), len(history.deleted), len(history.added)), limits.BATCH_ITEMS):
        part = slice(start, start + limits.BATCH_ITEMS)
        yield {"renames": dict(renames[part]), "deleted": history.deleted[part], "added": history.added[part]}


def show_history(counts: dict[str, int]) -> None:
    output.say(f"Learned {counts['learned']} new commit{'s' * (counts['learned'] != 1)}.")
    if counts["sweeping"]:
        output.note(f"Passed over {counts['sweeping']} that changed more than {limits.WIRED_REFS} files.")
