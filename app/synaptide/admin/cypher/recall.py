"""Runs a caller's Cypher. A write runs on a copy, and only its checked difference reaches the record."""

from collections import Counter
from itertools import islice
from threading import Event

from synaptide.admin.cypher.writes import plan_raw_write
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide.index.roles import PRODUCT, role_of
from synaptide.usage.index import UsageIndex
from synaptide.usage.namespaces import SHARED, Owner
from synaptide_adapters.stores import description, guard
from synaptide_adapters.stores.base import Query, Rows
from synaptide_schema.api.cypher import GraphSchema, Recall, Recalled
from synaptide_schema.errors import Busy, NotAllowed
from synaptide_schema.symbols import is_resolved

_SAMPLED_EDGES = 50_000


def recall(brain: Brain, request: Recall, abandoned: Event | None = None) -> Recalled:
    brain.caller.require_everything("Cypher")
    _check_sees_no_local_synapses(brain, request.query)
    query = Query(request.query, request.parameters or {}, request.limit, abandoned)
    rows = _write(brain, query) if request.write else brain.writer.query(query)
    return Recalled(columns=rows.columns, rows=rows.rows, truncated=rows.truncated)


def _check_sees_no_local_synapses(brain: Brain, query: str) -> None:
    """The graph has the team's synapses and the local user's. A token below `admin` may read only the team's."""
    if brain.caller.role == "admin":
        return
    with brain.reading() as view:
        learned = view.index(UsageIndex).namespaces
        has_local = any(Owner().spoken(name) not in (None, SHARED) and own.synapses for name, own in learned.items())
    if has_local and guard.may_see_synapses(guard.read(query)):
        raise NotAllowed(
            "This query could read the synapses of the service's local user. Give each relationship a type other "
            "than SYNAPSE. `synaptide synapses` lists your own."
        )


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
    schema = description.describe(brain.writer.store)
    with brain.reading() as view:
        own = _own_parameters(view)
    schema["examples"] = [
        example | {"parameters": {name: own.get(name, value) for name, value in example["parameters"].items()}}
        for example in schema["examples"]
    ]
    return schema


def _own_parameters(view: View) -> dict[str, str]:
    """A symbol that is much called, and a file with a decision, so that the examples give rows."""
    calls: Counter[str] = Counter()
    for edge in islice(view.record.edges.values(), _SAMPLED_EDGES):
        if edge.relation == "calls":
            calls[edge.end] += 1 if is_resolved(edge) else 0
    called = (view.record.nodes[id] for id, _ in calls.most_common())
    decided = (link.end for link in view.record.links.values() if view.record.facts[link.start].kind == "decision")
    found = {
        "label": next((node.label for node in called if role_of(node.file) == PRODUCT), ""),
        "file": next((node.file for id in decided if (node := view.record.nodes.get(id)) and node.file), ""),
    }
    return {name: value for name, value in found.items() if value}
