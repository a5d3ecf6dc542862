"""Runs a caller's checked Cypher, and turns what Kùzu answers into plain JSON values."""

import warnings
from collections.abc import Mapping
from typing import Any

from synaptide_adapters.stores.advice import explained
from synaptide_adapters.stores.base import TOO_SLOW, WRITE_NOT_ASKED, Query, Rows
from synaptide_adapters.stores.kuzu.database import Database
from synaptide_adapters.stores.values import PlainValues
from synaptide_schema import limits
from synaptide_schema.errors import NotAllowed, QueryFailed

_OFFSETS_IN_A_FILTER = 1000


def answer(database: Database, query: Query, write: bool) -> Rows:
    parameters = {name: _bindable(value) for name, value in query.parameters.items()}
    database.connection.set_query_timeout(limits.CYPHER_SECONDS * 1000)
    try:
        # The transaction begins first, since Ladybug refuses a write only while it prepares the statement.
        database.run("BEGIN TRANSACTION" if write else "BEGIN TRANSACTION READ ONLY")
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            statement = database.connection.prepare(query.text, parameters)  # This rejects a second statement.
        if not statement.is_success():
            raise RuntimeError(statement.get_error_message())
        with database.run(statement, parameters) as result:
            columns, fetched = result.get_column_names(), result.get_n(query.limit + 1)
        database.run("COMMIT")
        plain = PlainValues(_element)
        rows = [[plain.value(value) for value in row] for row in fetched[: query.limit]]
        plain.name_ends(lambda wanted: _ids_of(database, wanted))
        return Rows(columns, rows, len(fetched) > query.limit)
    except Exception as error:  # The binding raises many kinds for values that Python cannot hold.
        raise _failure(error, query.text) from None
    finally:
        database.connection.set_query_timeout(0)


def _failure(error: Exception, text: str) -> Exception:
    message = str(error)
    if "read-only transaction" in message:
        return NotAllowed(WRITE_NOT_ASKED)
    if message.startswith("Interrupted"):
        return QueryFailed(TOO_SLOW)
    return QueryFailed(explained(text, message))


def _bindable(value: Any) -> Any:
    """Kùzu binds the dicts of a list by position, so give them all the same keys in the same order."""
    if isinstance(value, dict):
        return {key: _bindable(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        keys = {key for member in value if isinstance(member, dict) for key in member}
        return [_bindable(dict.fromkeys(keys) | member if isinstance(member, dict) else member) for member in value]
    return value


def _element(plain: PlainValues, value: Any) -> dict[str, Any] | None:
    if isinstance(value, dict) and ("_LABEL" in value or "_NODES" in value):  # As Ladybug spells them.
        value = {name.lower() if name.startswith("_") else name: member for name, member in value.items()}
    match value:
        case {"_nodes": nodes, "_rels": relationships}:
            return plain.path(nodes, relationships)
        case {"_label": str(type), "_src": {"table": _} as start, "_dst": {"table": _} as end}:
            return plain.relationship(type, value, _internal_id(start), _internal_id(end))
        case {"_label": str(label), "_id": {"table": _}}:
            return plain.node(label, value)
    return None


def _internal_id(id: Mapping[Any, Any]) -> tuple[int, int]:
    return id["table"], id["offset"]


def _ids_of(database: Database, wanted: set[tuple[int, int]]) -> dict[tuple[int, int], str]:
    offsets = {"offsets": [offset for _, offset in wanted]} if len(wanted) <= _OFFSETS_IN_A_FILTER else None
    which = "WHERE offset(id(n)) IN $offsets" if offsets else ""
    found = (database.rows(f"MATCH (n:{label}) {which} RETURN id(n), n.id", offsets) for label in ("Node", "Fact"))
    return {_internal_id(internal): id for rows in found for internal, id in rows}
