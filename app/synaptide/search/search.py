"""A search: the ranking, and the hits taken from it."""

from functools import partial

from synaptide.core.brain import Brain
from synaptide.core.replies import with_texts_cut
from synaptide.history.doubts import history_doubts
from synaptide.search.chance import chance_of_first_file
from synaptide.search.commits import commit_hits, wants_commits
from synaptide.search.confidence import is_confident
from synaptide.search.excerpts import best_passage
from synaptide.search.hits import add_snippets, take_hits
from synaptide.search.notices import notice
from synaptide.search.pipeline import rank
from synaptide.search.stages.matching import WORD_POINTS
from synaptide.usage.query_log import log_query
from synaptide_schema.api.finding import Found, Search


def search(brain: Brain, request: Search) -> Found:
    with brain.reading() as view:
        ranking = rank(view, brain.settings, request, by_file=request.group_by == "file")
        found = Found(
            hits=take_hits(ranking, request.limit),
            chance=0.0,
            confident=is_confident(ranking),
            notice=notice(ranking, (*brain.doubts, *(history_doubts(brain) if wants_commits(request) else ()))),
        )
        if wants_commits(request) and not ranking.by_file and (commits := commit_hits(ranking, request.limit)):
            found["hits"] = sorted([*found["hits"], *commits], key=lambda hit: -hit["score"])[: request.limit]
            found["confident"] |= commits[0]["score"] >= WORD_POINTS / 2
        found["chance"] = chance_of_first_file(ranking, found["hits"])
        if request.snippets:
            add_snippets(ranking, found["hits"])
    with_texts_cut(found["hits"], partial(best_passage, weights=ranking.query.weights))
    log_query(
        brain, request.user, request.query, [hit["id"] for hit in found["hits"] if hit["id"] in ranking.view.slots]
    )
    return found
