"""Has the service read a checkout's code: from its own disk, or from the files that it is sent."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from synaptide.local.checkout import Checkout
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.workspace import LAST_SYNC
from synaptide_schema.errors import Invalid

if TYPE_CHECKING:
    from synaptide_schema.api.code import Followed


def read_code(checkout: Checkout, dry_run: bool = False, early: bool = False) -> "Followed":
    assert checkout.repository
    source, top = checkout.source_of(checkout.repository), checkout.repository.top
    with checkout.working(f"Reading the code of {source}"):
        if checkout.folder:
            reply = checkout.client.follow(source, top, dry_run=dry_run, early=early)
        elif dry_run:
            raise Invalid("A live source on a team's service has no dry run. `git diff` shows what differs.")
        else:
            reply = _send_shared_commit(checkout, source, top)
    if checkout.workspace and not dry_run:
        nodes = reply["nodes"]
        changed = nodes["created"] + nodes["updated"] + nodes["renamed"] + nodes["deleted"]
        checkout.workspace.write(LAST_SYNC, changed=changed, is_whole=reply.get("is_whole", True))
    return reply


def _send_shared_commit(checkout: Checkout, source: str, top: Path) -> "Followed":
    """Unfinished work stays out of a team's source. A folder without git has no commits, so it is sent as it is."""
    from synaptide.local.sending import OwnFiles, send_files
    from synaptide_adapters.checkouts.commit_files import CommitFiles

    workspace = checkout.workspace
    assert workspace
    if not workspace.has_git:
        return cast("Followed", OwnFiles(workspace, source).send(checkout.post, "commit"))
    commit = workspace.shared_commit()
    files = CommitFiles(str(top), commit)
    at = commit and git.demand(top, "log", "-1", "--format=%cI", commit, "--").strip()
    said = {"commit": commit, "at": at} if commit else {"at": "1970-01-02"}
    return cast("Followed", send_files(checkout.post, f"sources/{source}/commit", files.manifest(), files.read, **said))


def summary(reply: "Followed") -> str:
    counts = ", ".join(f"{count:,} {verb}" for verb, count in reply["nodes"].items() if count)
    what = "the code" if reply.get("is_whole", True) else "the main symbols"
    said = f"Read {what} of {reply['source']} (files: {reply['files']:,}; nodes: {counts or 'none'})."
    left_out = ", ".join(f"{len(paths):,} {reason}" for reason, paths in reply["left_out"].items())
    sentences = [said, *reply["warnings"]]
    if not reply.get("is_whole", True):
        sentences.append("Its calls, tests and documents are being read in the background.")
    if left_out:
        sentences.append(f"Not read whole: {left_out}; `synaptide status` names them.")
    return " ".join(sentences)
