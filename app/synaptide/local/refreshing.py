"""Brings the brain level with a repository, as `init` does once and git's hooks do after each change."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from synaptide.local.branches import release_merged_facts
from synaptide.local.bundles import BUNDLE, import_bundle
from synaptide.local.checkout import Checkout
from synaptide.local.commits import Sending
from synaptide.local.history import has_long_history, learn_history
from synaptide.local.install.wiring import Wiring
from synaptide.local.reading import read_code, summary
from synaptide.local.service_process import start_refresh
from synaptide.local.uploading import upload
from synaptide_adapters.extractors import graphify
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.repository import GRAPH_FILE
from synaptide_adapters.git.workspace import LAST_ERROR, LAST_GRAPH, LAST_HEAD
from synaptide_schema.errors import Conflict, SynaptideError

if TYPE_CHECKING:
    from synaptide_schema.api.code import Followed


def refresh(checkout: Checkout, gives_way: bool = False) -> tuple[list[str], list[str]] | None:
    """`bring_up_to_date`, one run at a time. If it `gives_way`, it returns None when another is waiting already."""
    import filelock

    if not checkout.workspace:
        checkout.make_a_project(checkout.repository.top if checkout.repository else checkout.cwd)
    assert checkout.workspace
    # A rebase fires a hook for each commit. One run goes on and one waits, which will see all that the others would.
    folder = Path(checkout.workspace.own_folder())
    waiting, running = (filelock.FileLock(folder / f"{name}.lock") for name in ("waiting", "running"))
    try:
        waiting.acquire(timeout=0 if gives_way else -1)
    except filelock.Timeout:
        return None
    with running:
        waiting.release()
        return bring_up_to_date(checkout)


def bring_up_to_date(checkout: Checkout, may_wait: bool = True) -> tuple[list[str], list[str]]:
    """What was done, and what went wrong. One step's failure does not hold up the next.

    Unless it `may_wait`, a long history and the tests and documents of a large new source are left to the background.
    """
    workspace = checkout.workspace
    assert workspace
    top = Path(workspace.top)
    followed: list[Followed] = []
    done: list[str] = []
    problems: list[str] = []
    ahead: Sending | None = None

    def prepare_commits() -> None:
        """Traces new commits while the service reads the code. If that fails, `history` meets the fault again."""
        nonlocal ahead
        ahead = Sending(checkout)

    def code() -> str:
        is_needed_whole = may_wait or (top / GRAPH_FILE).exists() or (top / BUNDLE).exists()
        is_known = checkout.source() in checkout.known_sources
        with ThreadPoolExecutor(1) as beside:
            if may_wait and is_known and checkout.folder and workspace.has_git:
                beside.submit(prepare_commits)
            followed.append(read_code(checkout, early=not is_needed_whole))
        return summary(followed[0])

    def graph() -> str:
        """A graph that graphify left here is a layer under the source. Only the main checkout's counts."""
        file, repository = top / GRAPH_FILE, checkout.repository
        if not (followed and file.is_file() and checkout.folder and repository and repository.home == top):
            return ""
        is_committed = bool(git.ask(top, "ls-files", GRAPH_FILE))  # Extracting would leave the tree unclean for ever.
        if followed[0]["has_other_code"] and not is_committed and graphify.is_installed():
            with checkout.working("Reading other languages with graphify"):
                graphify.extract(top)
        stamp = [followed[0]["source"], str(checkout.folder.path), file.stat().st_mtime_ns]
        if workspace.read(LAST_GRAPH).get("stamp") == stamp:
            return ""
        for warning in upload(checkout, top, None, None)["warnings"]:
            checkout.note(f"Warning: {warning}")
        workspace.write(LAST_GRAPH, stamp=stamp)
        return f"Took from {GRAPH_FILE}, as it is, what only graphify gives."

    def history() -> str:
        is_still_reading = any(not reply.get("is_whole", True) for reply in followed)
        if is_still_reading or (not may_wait and has_long_history(checkout)):
            start_refresh(workspace.top, is_urgent=False)
            return "The history is being learned in the background."
        with checkout.working("Reading the commits"):
            stored = (ahead or Sending(checkout)).finish() if followed else 0
        with suppress(Conflict):  # Learning is switched off, which is the user's choice and no fault.
            stored = max(stored, learn_history(checkout, top, None, checkout.user)["learned"])
        return f"Learned the history (new commits: {stored:,})."

    def branches() -> str:
        landed = release_merged_facts(checkout)
        return f"The facts of {', '.join(landed)} now hold on every branch." if landed else ""

    def bundle() -> str:
        return f"Imported {BUNDLE} (new facts: {import_bundle(checkout)['facts']:,})."

    def hooks() -> str:
        wiring = Wiring(workspace)
        wiring.update_own_files()
        return f"Updated the hooks in {', '.join(wiring.edited)}, so that rules can refuse." if wiring.edited else ""

    steps: list[Callable[[], str]] = [hooks, code, graph, *[branches, history] * workspace.has_git]
    steps += [bundle] * (top / BUNDLE).exists()
    workspace.write(LAST_HEAD, stamp=workspace.head_stamp())
    for step in steps:
        try:
            done.append(step())
        except (SynaptideError, OSError) as error:
            problems.append(str(error))
    if problems and checkout.folder and checkout.folder.stop_request.exists():
        # Being stopped is no fault. An agent's next prompt takes the work up again.
        workspace.write(LAST_HEAD, stamp="")
    elif problems:
        workspace.write(LAST_ERROR, doing="refresh", message=" ".join(dict.fromkeys(problems)))
    return list(filter(None, done)), list(dict.fromkeys(problems))
