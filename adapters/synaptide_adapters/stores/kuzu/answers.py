"""Runs a caller's checked Cypher, and turns what Kùzu answers into plain JSON values."""

import base64
import math
import warnings
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any, cast

from synaptide_adapters.stores import layout
from synaptide_adapters.stores.base import Query, Rows
from synaptide_adapters.stores.kuzu.database import Database
from synaptide_schema import limits
from synaptide_schema.errors import NotAllowed, QueryFailed

_ROWS_AT_ONCE = 10_000


def answer(database: Database, query: Query, write: bool) -> Rows:
    parameters = {name: _bindable(value) for name, value in query.parameters.items()}
    database.connection.set_query_timeout(limits.CYPHER_SECONDS * 1000)
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            statement = database.connection.prepare(query.text, parameters)  # This rejects a second statement.
        if not statement.is_success():
            raise RuntimeError(statement.get_error_message())
        database.run("BEGIN TRANSACTION" if write else "BEGIN TRANSACTION READ ONLY")
        try:
            result = database.run(statement, parameters)
            columns, fetched = result.get_column_names(), result.get_n(query.limit + 1)
            result.close()
        except Exception as error:
            raise _failure(error, in_transaction=True) from None
        database.run("COMMIT")
        plain = _Plain()
        rows = [[plain.value(value) for value in row] for row in fetched[: query.limit]]
        plain.name_ends(database)
        return Rows(columns, rows, len(fetched) > query.limit)
    except (RuntimeError, TypeError, ValueError) as error:
        raise _failure(error) from None
    finally:
        database.connection.set_query_timeout(0)


def _failure(error: Exception, in_transaction: bool = False) -> Exception:
    message = str(error)
    if "read-only transaction" in message:
        return NotAllowed("This query changes the graph. Pass `write: true` if you mean it.")
    if message.startswith("Interrupted"):
        return QueryFailed(f"The query ran over {limits.CYPHER_SECONDS} seconds. Narrow it, or bound its paths.")
    return QueryFailed(f"The query failed{' while it ran' if in_transaction else ''}: {message[:2000]}")


def _bindable(value: Any) -> Any:
    """Kùzu binds the dicts of a list by position, so give them all the same keys in the same order."""
    if isinstance(value, dict):
        return {key: _bindable(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        keys = {key for member in value if isinstance(member, dict) for key in member}
        return [_bindable(dict.fromkeys(keys) | member if isinstance(member, dict) else member) for member in value]
    return value


class _Plain:
    def __init__(self) -> None:
        self._unnamed: list[tuple[dict[str, Any], str, tuple[int, int]]] = []

    def value(self, value: Any) -> Any:
        match value:
            case str() | bool() | None:
                return value
            case int():
                return value if -(2**63) <= value < 2**64 else str(value)
            case float():
                return value if math.isfinite(value) else str(value).replace("inf", "Infinity").replace("nan", "NaN")
            case Decimal():
                return self.value(int(value) if value == value.to_integral_value() else float(value))
            case datetime():
                moment = value.astimezone(UTC) if value.tzinfo else value
                return moment.replace(tzinfo=None).isoformat() + "Z"
            case date():
                return value.isoformat()
            case timedelta():
                return f"{'-' * (value < timedelta())}PT{f'{abs(value).total_seconds():f}'.rstrip('0').rstrip('.')}S"
            case bytes():
                return base64.b64encode(value).decode()
            case list() | tuple():
                return [self.value(member) for member in value]
            case {"_nodes": nodes, "_rels": relationships}:
                return {"nodes": self.value(nodes), "relationships": self.value(relationships)}
            case {"_label": str(table), "_id": {"table": _}}:
                return self._element(table, cast(dict[str, Any], value))
            case dict():
                return {str(key): self.value(member) for key, member in value.items()}
        return str(value)

    def _element(self, table: str, fields: dict[str, Any]) -> dict[str, Any]:
        """A node or relationship, less the properties that other tables lend it in an unlabelled match."""
        element: dict[str, Any] = {"_type" if "_src" in fields else "_label": table}
        for key, side in (("_from", "_src"), ("_to", "_dst")):
            if fields.get(side):
                self._unnamed.append((element, key, (fields[side]["table"], fields[side]["offset"])))
        element.update({name: self.value(fields.get(name)) for name in layout.shape_of(table).columns})
        return element

    def name_ends(self, database: Database) -> None:
        """Kùzu gives a relationship's ends as internal offsets; callers need ids."""
        offsets = {offset for _, _, (_, offset) in self._unnamed}
        if not offsets:
            return
        ids = {}
        few = len(offsets) <= _ROWS_AT_ONCE
        for label in ("Node", "Fact"):
            query = f"MATCH (n:{label}) {'WHERE offset(id(n)) IN $offsets' if few else ''} RETURN id(n), n.id"
            for internal, id in database.rows(query, {"offsets": list(offsets)} if few else None):
                ids[internal["table"], internal["offset"]] = id
        for element, key, internal_id in self._unnamed:
            element[key] = ids.get(internal_id)
