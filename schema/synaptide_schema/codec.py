"""Rows as plain JSON values, for backups, for migrations, and for where a store has no columns for them."""

from typing import Any

import orjson

from synaptide_schema.record import Record
from synaptide_schema.rows import Parked, Row, Tombstone

KINDS: dict[str, type[Row]] = {kind.__name__.lower(): kind for kind in Record().tables}


def to_plain(row: Row) -> dict[str, Any]:
    plain = {"type": type(row).__name__.lower(), **row._asdict()}
    if isinstance(row, Parked):
        plain["row"] = to_plain(row.row)
    elif isinstance(row, Tombstone) and row.item:
        plain["item"] = to_plain(row.item)
    return plain


def from_plain(plain: dict[str, Any]) -> Row:
    fields = dict(plain)
    kind = KINDS[fields.pop("type")]
    fields.update({name: as_tuples(value) for name, value in fields.items() if isinstance(value, list)})
    for nested in ("row", "item"):
        if fields.get(nested):
            fields[nested] = from_plain(fields[nested])
    return kind(**fields)


def as_tuples(value: Any) -> Any:
    """JSON has only lists, and rows must be hashable."""
    return tuple(map(as_tuples, value)) if isinstance(value, list) else value


def to_json(value: Any) -> str:
    """Canonical JSON text: equal values give equal text."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()


def encode(row: Row) -> str:
    return orjson.dumps(to_plain(row)).decode()


def decode(text: str | bytes) -> Row:
    return from_plain(orjson.loads(text))
