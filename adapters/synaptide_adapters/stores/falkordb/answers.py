"""Runs a caller's Cypher on FalkorDB."""

from typing import Any

import redis
from falkordb import Edge, Node, Path

from synaptide_adapters.stores import guard, layout
from synaptide_adapters.stores.advice import explained, unknown_name
from synaptide_adapters.stores.base import TOO_SLOW, WRITE_NOT_ASKED, Query, Rows
from synaptide_adapters.stores.falkordb import properties
from synaptide_adapters.stores.falkordb.graph import RecordGraph
from synaptide_adapters.stores.values import PlainValues
from synaptide_schema import limits
from synaptide_schema.errors import NotAllowed, QueryFailed

_PROCEDURES = ("DB.LABELS", "DB.RELATIONSHIPTYPES", "DB.PROPERTYKEYS")


def checked(query: Query, write: bool) -> Query:
    statement = guard.check(query.text, _PROCEDURES)
    if not write and (advice := unknown_name(statement)):  # This engine would answer with nothing, or with nulls.
        raise QueryFailed(advice)
    words = [token.text for token in statement.tokens]
    # The server builds a whole reply before it sends any, so have it stop at the limit where that is simple to say.
    last_return = max((place for place, word in enumerate(words) if word == "RETURN"), default=None)
    can_limit = not write and last_return is not None and "LIMIT" not in words[last_return:] and "UNION" not in words
    text = f"{statement.text} LIMIT {query.limit + 1}" if can_limit else statement.text
    return Query(
        text, {name: _bindable(value) for name, value in statement.used(query.parameters).items()}, query.limit
    )


def _bindable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _bindable(member) for key, member in value.items()}
    return list(map(_bindable, value)) if isinstance(value, list) else properties.storable(value)


def answer(graph: RecordGraph, query: Query, write: bool) -> Rows:
    run = graph.graph.query if write else graph.graph.ro_query
    try:
        result = run(query.text, query.parameters, timeout=graph.timeout(limits.CYPHER_SECONDS * 1000))
    except redis.BusyLoadingError:
        raise
    except (redis.ResponseError, ValueError, OverflowError) as error:
        message = str(error)
        if "read-only" in message:
            raise NotAllowed(WRITE_NOT_ASKED) from None
        raise QueryFailed(TOO_SLOW if "timed out" in message else explained(query.text, message)) from None
    plain = PlainValues(_element)
    rows = [plain.value(row) for row in result.result_set[: query.limit]]
    find = "UNWIND $wanted AS w MATCH (n) WHERE id(n) = w RETURN collect([w, n.id])"
    plain.name_ends(lambda wanted: dict(graph.read(find, {"wanted": list(wanted)})[0][0]))
    return Rows([name for _, name in result.header], rows, len(result.result_set) > query.limit)


def _element(plain: PlainValues, value: Any) -> dict[str, Any] | None:
    if isinstance(value, Node):
        return plain.node((value.labels or ["Node"])[0], value.properties)
    if isinstance(value, Edge):
        start, end = (getattr(node, "id", node) for node in (value.src_node, value.dest_node))
        return plain.relationship(value.relation, value.properties, start, end)
    return plain.path(value.nodes(), value.edges()) if isinstance(value, Path) else None


def check_layout(graph: RecordGraph) -> None:
    """FalkorDB has no schema, so a write may have made what the record has no place for. Raises ValueError."""
    for labels, keys in graph.read("MATCH (x) RETURN DISTINCT labels(x), keys(x)"):
        if len(labels) != 1 or labels[0] not in layout.LABELS:
            raise ValueError(f"a node has the labels {labels}, where it needs one of Node and Fact")
        if labels[0] != layout.BOOKKEEPING:
            _check_keys(labels[0], keys)
    joins = "MATCH (a)-[x]->(b) RETURN DISTINCT type(x), labels(a)[0], labels(b)[0], keys(x)"
    for type, start, end, keys in graph.read(joins):
        if (start, end) not in layout.shape_of(type).pairs or type in layout.LABELS:
            raise ValueError(f"{type} cannot join {start} to {end}")
        _check_keys(type, keys)


def _check_keys(table: str, keys: list[str]) -> None:
    if unknown := set(keys) - set(properties.names(table)):
        raise ValueError(f"{table} has no property `{min(unknown)}`; put it in `props`")
