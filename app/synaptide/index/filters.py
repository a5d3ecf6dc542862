"""Which items a search may see."""

from synaptide.core.view import View
from synaptide.index.arrays import Mask
from synaptide.index.catalogue import Catalogue
from synaptide.index.search_index import SearchIndex
from synaptide_schema.api.finding import Question


def allowed(view: View, request: Question, clock: float) -> Mask:
    catalogue: Catalogue = view.index(SearchIndex).catalogue
    size = catalogue.size
    kept = catalogue.live[:size].copy()
    for sources in (request.sources or None, view.caller.sources):
        if sources is not None:
            kept &= catalogue.scopes.among(sources, size)
    if request.kinds:
        kept &= catalogue.kinds.among(map(str.casefold, request.kinds), size)
    is_fact, at = catalogue.is_fact[:size], catalogue.at[:size]
    if request.since is not None:
        kept &= is_fact & (at >= request.since)
    if request.until is not None:
        kept &= is_fact & (at <= request.until)
    if catalogue.facts:
        holds = (clock if request.as_of is None else request.as_of) < catalogue.valid_until[:size]
        kept &= ~is_fact | (holds if request.as_of is None else holds & (at <= request.as_of))
    return kept


EVERYTHING = Question.model_construct(query="")
