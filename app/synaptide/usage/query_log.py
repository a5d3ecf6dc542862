"""The text of the latest queries, kept only for those who ask for it."""

import uuid
from collections import deque
from collections.abc import Sequence

import orjson

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.usage.namespaces import Owner
from synaptide.usage.observing import masked
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.learning import LoggedQuery, QueryLog
from synaptide_schema.codec import to_json
from synaptide_schema.rows import Entry
from synaptide_schema.times import iso, now

QUERIES = "query"
MOST_QUERIES = 1_000
_HITS_KEPT = 10


class UnsavedQueries(deque[Entry]):
    """The queries that wait in memory until they are saved."""


def log_query(brain: Brain, user: str | None, query: str, hits: Sequence[str]) -> None:
    """It waits in memory for `save_queries`, so that a read never waits for the writer.

    An entry is about its hits, so it goes when one of them is forgotten.
    """
    if brain.settings.learning.enabled and brain.settings.learning.query_log:
        name = f"{Owner.of(brain.caller, user).personal}#{uuid.uuid4().hex}"
        data = to_json({"query": masked(query), "at": now()})
        brain.part(UnsavedQueries).append(Entry(QUERIES, name, tuple(hits[:_HITS_KEPT]), data))


def save_queries(brain: Brain) -> None:
    def plan(draft: Draft) -> None:
        for entry in entries:
            if all(map(draft.item, entry.ends)):
                draft.put(entry)
        for entry in _newest_first([*draft.view.shelf(QUERIES), *entries])[MOST_QUERIES:]:
            draft.drop(entry)

    if brain.part(UnsavedQueries):
        with brain.writer.turn():
            entries = [brain.part(UnsavedQueries).popleft() for _ in range(len(brain.part(UnsavedQueries)))]
            brain.writer.write_soon(plan)


def logged_queries(brain: Brain, request: Learner) -> QueryLog:
    save_queries(brain)
    personal = Owner.of(brain.caller, request.user).personal
    with brain.reading() as view:
        own = [entry for entry in view.shelf(QUERIES) if entry.name.rpartition("#")[0] == personal]
    logged = [(orjson.loads(entry.data), list(entry.ends)) for entry in _newest_first(own)]
    queries = [LoggedQuery(query=data["query"], at=iso(data["at"]), hits=hits) for data, hits in logged]
    return QueryLog(enabled=brain.settings.learning.query_log, queries=queries)


def _newest_first(entries: list[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: -orjson.loads(entry.data)["at"])
