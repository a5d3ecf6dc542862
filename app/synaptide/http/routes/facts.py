from typing import Annotated

from fastapi import Query

from synaptide.erasing import by_text, run_key
from synaptide.erasing import forgetting as erasing
from synaptide.facts import branches, forgetting, linking, reading, remembering, retiring
from synaptide.history import refs as commits
from synaptide.http.routing import BrainDep, CheckoutDep, LevelDep, make_router
from synaptide.rules.trying import remember_and_try
from synaptide_schema.api.facts import (
    FactFilter,
    FactPage,
    Merged,
    NodeInfo,
    Relink,
    Remember,
    RememberBatch,
    Remembered,
    RememberedBatch,
    Retire,
    Retired,
    Show,
    Unmerged,
)
from synaptide_schema.api.forgetting import (
    EraseText,
    Forget,
    Forgotten,
    ForgottenPage,
    KeyOfRuns,
    Page,
    Restore,
    Restored,
    TextErased,
)

router = make_router("Facts")


@router.post("/remember")
def remember(request: Remember, brain: CheckoutDep) -> Remembered:
    """Store a fact. Sending it again stores nothing new."""
    return remember_and_try(brain, request)


@router.post("/remember/batch")
def remember_batch(request: RememberBatch, brain: CheckoutDep) -> RememberedBatch:
    """Store all of these facts, or none."""
    return remembering.remember_batch(brain, request)


@router.post("/relink")
def relink(request: Relink, brain: CheckoutDep) -> NodeInfo:
    """Replace all that a fact is about, which mends a stale one."""
    return reading.show(brain, linking.relink(brain, request), Show())


@router.post("/sources/{source}/merged")
def merge_branches(source: str, request: Merged, brain: BrainDep) -> Unmerged:
    """Say which git branches are merged, and learn which others have facts."""
    return branches.merge(brain, source, request)


@router.post("/retire")
def retire(request: Retire, brain: CheckoutDep) -> Retired:
    """End a fact now. It stays in the history, and what it superseded does not hold again."""
    return retiring.retire(brain, request)


@router.get("/facts")
def list_facts(filters: Annotated[FactFilter, Query()], brain: CheckoutDep) -> FactPage:
    """Facts, newest first, a page at a time."""
    return reading.list_facts(brain, filters)


@router.get("/nodes/{ref:text}")
def show(ref: str, options: Annotated[Show, Query()], brain: CheckoutDep) -> NodeInfo:
    """A node, a fact or a commit, with its edges."""
    return commits.show(brain, ref, options) or reading.show(brain, ref, options)


@router.post("/forget")
def forget(request: Forget, brain: LevelDep) -> Forgotten:
    """Forget a node, a fact, a commit or one edge. No sync brings it back."""
    return erasing.forget(brain, request)


@router.post("/forget/text")
def erase_text(request: EraseText, brain: LevelDep) -> TextErased:
    """Erase a string for good, wherever it stands, and keep it out from now on."""
    return by_text.erase_text(brain, request)


@router.post("/run_key")
def key_of_runs(brain: BrainDep) -> KeyOfRuns:
    """The key with which your unfinished workflow runs are encrypted. Each permanent forgetting replaces it."""
    return run_key.run_key(brain)


@router.post("/restore")
def restore(request: Restore, brain: LevelDep) -> Restored:
    """Bring back what was forgotten, with its edges, links and synapses."""
    return commits.restore(brain, request) or forgetting.restore(brain, request)


@router.get("/forgotten")
def list_forgotten(page: Annotated[Page, Query()], brain: BrainDep) -> ForgottenPage:
    """What is forgotten, newest first."""
    return forgetting.list_forgotten(brain, page)
