from fastapi import Request

from synaptide.briefs import briefing
from synaptide.code.snapshots import file_text
from synaptide.facts import confirming
from synaptide.http.routing import BrainDep, CheckoutDep, answer_early, make_router
from synaptide.questions import differences
from synaptide.search import search as searching
from synaptide_schema.api.code import Compare
from synaptide_schema.api.finding import Brief, Confirm, Confirmed, Context, Found, Search, SourceText, TextStored
from synaptide_schema.errors import NotAsSeen

router = make_router("Finding")


@router.post("/search")
async def search(request: Search, connection: Request) -> Found:
    """Find code and facts by plain words."""
    return await answer_early(connection, lambda brain: searching.search(brain, request))


@router.post("/context")
async def context(request: Context, connection: Request) -> Brief:
    """A cited Markdown brief of what is known, within a budget."""
    return await answer_early(connection, lambda brain: briefing.brief(brain, request)[0])


@router.post("/sources/{source}/text")
def send_text(source: str, request: SourceText, brain: BrainDep) -> TextStored:
    """Give a source the text of its files, where the service cannot read them itself."""
    return file_text.receive_text(brain, source, request)


@router.post("/confirm")
def confirm(request: Confirm, brain: CheckoutDep) -> Confirmed:
    """Say that a fact still holds although its code has changed."""
    try:
        return confirming.confirm(brain, request)
    except NotAsSeen as refusal:
        shown = differences.compare(brain, Compare(ref=request.ref, source=request.source))
        raise NotAsSeen(f"{refusal} This is how it is now:\n\n{shown['markdown']}") from None
