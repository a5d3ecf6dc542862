"""Runs a caller's Cypher. A write runs on a copy, and only its checked difference reaches the record."""

from synaptide.admin.cypher.writes import plan_raw_write
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide_adapters.stores import description
from synaptide_adapters.stores.base import Query, Rows
from synaptide_schema.api.cypher import GraphSchema, Recall, Recalled
from synaptide_schema.errors import Busy


def recall(brain: Brain, request: Recall) -> Recalled:
    brain.caller.require_everything("Cypher")
    query = Query(request.query, request.parameters or {}, request.limit)
    rows = _write(brain, query) if request.write else brain.writer.query(query)
    return Recalled(columns=rows.columns, rows=rows.rows, truncated=rows.truncated)


def _write(brain: Brain, query: Query) -> Rows:
    brain.caller.require("admin", "Writing with Cypher")

    def plan(draft: Draft) -> Rows:
        rows, after = brain.writer.store.rehearse(query)
        if after.revision != draft.view.record.revision and brain.writer.store.is_shared:
            raise Busy("Another replica wrote while the query ran. Try again.")
        plan_raw_write(draft, after)
        return rows

    return brain.write("cypher", plan)


def graph_schema(brain: Brain) -> GraphSchema:
    brain.caller.require_everything("The schema")
    return description.describe(brain.writer.store)
