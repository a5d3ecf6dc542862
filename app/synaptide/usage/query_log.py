"""The text of the latest queries, kept only for those who ask for it."""

import uuid
from collections import deque
from collections.abc import Sequence

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.usage.namespaces import Owner
from synaptide.usage.observing import masked
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.learning import LoggedQuery, QueryLog
from synaptide_schema.entries import StoredQuery
from synaptide_schema.times import iso, now

MOST_QUERIES = 1_000
_HITS_KEPT = 10


class UnsavedQueries(deque[StoredQuery]):
    """The queries that wait in memory until they are saved."""


def log_query(brain: Brain, user: str | None, query: str, hits: Sequence[str]) -> None:
    """It waits in memory for `save_queries`, so that a read never waits for the writer."""
    if brain.settings.learning.enabled and brain.settings.learning.query_log:
        namespace, ends = Owner.of(brain.caller, user).personal, tuple(hits[:_HITS_KEPT])
        brain.part(UnsavedQueries).append(StoredQuery(ends, namespace, uuid.uuid4().hex, masked(query), now()))


def save_queries(brain: Brain) -> None:
    def plan(draft: Draft) -> None:
        for entry in entries:
            if all(map(draft.item, entry.ends)):
                draft.put(entry)
        for entry in _newest_first([*draft.view.all(StoredQuery), *entries])[MOST_QUERIES:]:
            draft.drop(entry)

    if brain.part(UnsavedQueries):
        with brain.writer.turn():
            entries = [brain.part(UnsavedQueries).popleft() for _ in range(len(brain.part(UnsavedQueries)))]
            brain.writer.write_soon(plan)


def logged_queries(brain: Brain, request: Learner) -> QueryLog:
    save_queries(brain)
    personal = Owner.of(brain.caller, request.user).personal
    with brain.reading() as view:
        own = [entry for entry in view.all(StoredQuery) if entry.namespace == personal]
    queries = [LoggedQuery(query=entry.query, at=iso(entry.at), hits=list(entry.ends)) for entry in _newest_first(own)]
    return QueryLog(enabled=brain.settings.learning.query_log, queries=queries)


def _newest_first(entries: list[StoredQuery]) -> list[StoredQuery]:
    return sorted(entries, key=lambda entry: -entry.at)
