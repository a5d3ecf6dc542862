"""The text of the latest queries, kept only for those who ask for it."""

from collections.abc import Sequence

import orjson

from synaptide.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide.learning.namespaces import Owner
from synaptide.learning.observing import masked
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.learning import LoggedQuery, QueryLog
from synaptide_schema.codec import to_json
from synaptide_schema.rows import Entry
from synaptide_schema.times import iso, now

QUERIES = "query"
MOST_QUERIES = 1_000
_HITS_KEPT = 10


def log_query(brain: Brain, user: str | None, query: str, hits: Sequence[str]) -> None:
    """An entry is about its hits, so it goes when one of them is forgotten."""
    if not (brain.settings.learning.enabled and brain.settings.learning.query_log):
        return
    owner, data = Owner.of(brain.caller, user), to_json({"query": masked(query), "at": now()})

    def plan(draft: Draft) -> None:
        for entry in _newest_first(draft.view, owner)[MOST_QUERIES - 1 :]:
            draft.drop(entry)
        draft.put(Entry(QUERIES, f"{owner.personal}#{draft.view.record.revision}", tuple(hits[:_HITS_KEPT]), data))

    brain.keeper.write_soon(plan, brain.caller)  # Those who may only read are logged too.


def logged_queries(brain: Brain, request: Learner) -> QueryLog:
    with brain.reading() as view:
        entries = _newest_first(view, Owner.of(brain.caller, request.user))
    logged = [(orjson.loads(entry.data), list(entry.ends)) for entry in entries]
    queries = [LoggedQuery(query=data["query"], at=iso(data["at"]), hits=hits) for data, hits in logged]
    return QueryLog(enabled=brain.settings.learning.query_log, queries=queries)


def _newest_first(view: View, owner: Owner) -> list[Entry]:
    own = (entry for entry in view.shelf(QUERIES) if entry.name.rpartition("#")[0] == owner.personal)
    return sorted(own, key=lambda entry: -int(entry.name.rpartition("#")[2]))
