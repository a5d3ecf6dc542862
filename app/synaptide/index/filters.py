"""Which items a search may see."""

from synaptide.core.gate import safe_text
from synaptide.core.projects import project_named
from synaptide.core.view import View
from synaptide.index.arrays import Mask
from synaptide.index.catalogue import Catalogue
from synaptide.index.search_index import SearchIndex
from synaptide_schema.api.finding import Question
from synaptide_schema.entries import EndedOnBranch, EpisodeLine
from synaptide_schema.times import now


def allowed(view: View, request: Question, clock: float) -> Mask:
    catalogue: Catalogue = view.index(SearchIndex).catalogue
    size = catalogue.size
    kept = catalogue.live[:size].copy()
    asked = [project_named(view, name) for name in request.sources or ()]
    for sources in (asked or None, view.caller.sources):
        if sources is not None:
            kept &= catalogue.scopes.among(sources, size)
    if request.kinds:
        kept &= catalogue.kinds.among(map(str.casefold, request.kinds), size)
    is_fact, at = catalogue.is_fact[:size], catalogue.at[:size]
    if request.since is not None:
        kept &= is_fact & (at >= request.since)
    if request.until is not None:
        kept &= is_fact & (at <= request.until)
    if catalogue.facts and request.as_of is not None:
        kept &= ~is_fact | ((at <= request.as_of) & (request.as_of < catalogue.valid_until[:size]))
    elif catalogue.facts:
        # A clock in the past, given so that "last week" can be read, hides no fact that is known by now.
        has_begun = catalogue.current_from[:size] <= max(clock, now())
        holds = has_begun & (clock < catalogue.current_until[:size])
        for ending in view.all(EndedOnBranch):
            holds[view.slots[ending.ends[0]]] |= view.is_current(view.record.facts[ending.ends[0]], clock)
        kept &= ~is_fact | holds
    for id in others_work(view, request.user, getattr(request, "episode", None)):
        kept[view.slots[id]] = False
    return kept


def others_work(view: View, user: str | None, episode: str | None = None) -> set[str]:
    """Returns the ids of other users' lines of working memory and, given an `episode`, of other episodes' lines."""
    lines, owner = view.all(EpisodeLine), view.caller.owner_name(user)
    episode = episode and safe_text(view, episode)
    own = {line.ends[0] for line in lines if line.owner == owner and episode in (None, line.episode)}
    return {line.ends[0] for line in lines} - own


EVERYTHING = Question.model_construct(query="")
