from fastapi import Request
from starlette.concurrency import run_in_threadpool

from synaptide.code.live import folders, sent_files
from synaptide.history import storing
from synaptide.http.routing import BrainDep, CheckoutDep, in_the_checkout, make_router
from synaptide.questions import checking, differences, outlines, symbols
from synaptide_schema.api import code as api
from synaptide_schema.api.history import HistoryTaken, SentHistory

router = make_router("Code")


@router.post("/symbol")
def symbol(request: api.Explain, brain: CheckoutDep) -> api.Explained:
    """A symbol's whole code, with its callers, its callees, the tests that reach it and its facts."""
    return symbols.explain(brain, request)


@router.post("/outline")
def outline(request: api.Survey, brain: CheckoutDep) -> api.Surveyed:
    """The files and symbols of a source or a folder, the most central first, within a budget."""
    return outlines.outline(brain, request)


@router.post("/check")
def check(request: api.Check, brain: CheckoutDep) -> api.Checked:
    """The code, tests, facts and files that are affected by a diff, or by a change to some symbols."""
    return checking.check(brain, request)


@router.post("/difference")
def difference(request: api.Compare, brain: CheckoutDep) -> api.Compared:
    """How a fact's code has changed since the fact was written or confirmed."""
    return differences.compare(brain, request)


@router.post("/sources/{source}/live")
def follow_folder(source: str, request: api.Follow, brain: BrainDep) -> api.Followed:
    """Have the service read a source from a folder on its own machine, now and whenever a file changes."""
    return folders.follow(brain, source, request)


@router.post("/sources/{source}/commit")
def send_commit(source: str, request: api.SentCommit, brain: BrainDep) -> api.Followed:
    """Make a source match the files of a commit. Repeat it with the files that it wants until it wants none."""
    return sent_files.receive_commit(brain, source, request)


@router.post("/sources/{source}/checkout")
def send_checkout(source: str, request: api.SentCheckout, brain: BrainDep) -> api.Wanted:
    """Send the files in which your checkout differs. They stay in memory, and answer only your own questions."""
    return sent_files.receive_checkout(brain, source, request)


@router.post("/sources/{source}/commits")
async def send_history(source: str, request: SentHistory, connection: Request) -> HistoryTaken:
    """Say which commits a source's code descends from, and send those that the brain wants."""
    # Commits are tied to the code as it is now. To say which are wanted, it need not wait until that has been read.
    brain = await in_the_checkout(connection) if request.commits else connection.state.brain
    return await run_in_threadpool(storing.take_commits, brain, source, request)
