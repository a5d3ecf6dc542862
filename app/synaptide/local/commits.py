"""Sends the brain the commits that it lacks, each with the symbols that it changed."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from synaptide.history.fixes import is_fix
from synaptide.history.reverts import is_revert
from synaptide.local.checkout import Checkout
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.patches import newest_commits, read_patches
from synaptide_schema import limits
from synaptide_schema.ids import KEY_CHARS
from synaptide_schema.times import iso

_AT_ONCE = 1000
_LONG_AGO = 100
"""Among this many commits, some are old enough for their lines to have moved to other files."""


class Sending:
    """Sends the commits of the source's own code: none of a worktree or, for a team, of work that is not shared yet."""

    def __init__(self, checkout: Checkout) -> None:
        """Asks which commits the brain lacks, and traces them if they are few. The code may still be being read."""
        self._checkout, self._route = checkout, f"sources/{checkout.source()}/commits"
        top, shas = self._wanted()
        self._commits = traced_commits(top, shas) if shas else iter(())
        if len(shas) < _LONG_AGO:
            self._commits = iter(list(self._commits))

    def _wanted(self) -> tuple[Path, list[str]]:
        checkout = self._checkout
        workspace, repository = checkout.workspace, checkout.repository
        assert workspace and repository
        top = Path(workspace.top)
        head = git.head(top)[0] if checkout.folder else workspace.shared_commit()
        if not head or (checkout.folder and repository.home != top):
            return top, []
        shas = {sha[:KEY_CHARS]: sha for sha in newest_commits(top, head, is_whole=not workspace.part)}
        # A teammate's clone may be behind or shallow, so it drops nothing.
        offer = {"keys": list(shas), "is_whole": bool(checkout.folder), "can_update": True}
        wanted = checkout.post(self._route, offer)["wanted"]
        return top, [shas[key] for key in wanted]

    def finish(self) -> int:
        """Returns how many commits were new to the brain."""
        stored = 0
        while batch := list(islice(self._commits, _AT_ONCE)):
            stored += self._checkout.post(self._route, {"commits": batch})["stored"]
        return stored


def traced_commits(top: Path, shas: Sequence[str]) -> Iterator[dict[str, Any]]:
    from synaptide_adapters.git.edit_marks import sample_edits  # Most refreshes have no commit to trace.
    from synaptide_adapters.git.tracing import Tracer

    tracer = Tracer(str(top), set(git.demand(top, "ls-files", "-z").split("\0")), len(shas) >= _LONG_AGO)
    for patch in read_patches(top, shas):
        changed = [{"path": path, "name": name, "lines": lines} for (path, name), lines in tracer.trace(patch).items()]
        edits = sample_edits(patch) if is_revert(patch.message) or is_fix(patch.message) else []
        yield {
            "key": patch.sha[:KEY_CHARS],
            "at": iso(patch.at),
            "author": patch.author[: limits.COMMIT_CHARS],
            "message": patch.message[: 2 * limits.COMMIT_CHARS],  # It is cut shorter after masking.
            "changed": changed[: limits.LINKS],
            "rest_of_hash": patch.sha[KEY_CHARS:],
            "edits": [edit._asdict() for edit in edits],
        }
