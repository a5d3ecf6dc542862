from synaptide.http.routing import BrainDep, make_router
from synaptide.retrieval import search as searching
from synaptide_schema.api.finding import Found, Search

router = make_router("Finding")


@router.post("/search")
def search(request: Search, brain: BrainDep) -> Found:
    """Find code and facts by plain words."""
    return searching.search(brain, request)
