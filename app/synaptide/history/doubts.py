"""Why the commits that are told may not be those of the asker's checkout."""

from pathlib import Path

from synaptide.core.brain import Brain
from synaptide_adapters.git.workspace import LAST_HEAD, Workspace


def history_doubts(brain: Brain) -> list[str]:
    """The code is read when it is asked about, but commits only by a `refresh`."""
    if not (brain.checkout and (workspace := Workspace.around(brain.checkout)) and workspace.has_git):
        return []
    doubts = []
    if workspace.read(LAST_HEAD).get("stamp") not in (None, workspace.head_stamp()):
        doubts.append(
            "The commits have not been read since HEAD moved, so some may be missing, or not be in this checkout. "
            "`synaptide refresh` reads them."
        )
    if Path(workspace.common_dir, "shallow").exists():
        doubts.append("The clone is shallow, so its older commits are missing.")
    return doubts
