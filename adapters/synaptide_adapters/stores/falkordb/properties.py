"""Values as FalkorDB can hold them.

It has no NUL in text and no time with microseconds, and it rounds floats in replies. So times are ISO text, and a row
that would lose something also keeps its exact values, as JSON, in one more property.
"""

from typing import Any

import orjson

from synaptide_adapters.stores import layout
from synaptide_adapters.stores.layout import Place, Values
from synaptide_schema.times import iso, parse_time

EXACT = "_exact"
_PYTHON_TYPES = {"text": (str,), "integer": (int,), "number": (float, int), "boolean": (bool,), "time": (str,)}


def names(table: str) -> list[str]:
    return [*layout.shape_of(table).columns, EXACT]


def storable(value: Any) -> Any:
    if type(value) is str and "\0" in value:
        return value.replace("\0", "␀")
    return float(f"{value:.15g}") if type(value) is float else value


def to_stored(place: Place, values: Values) -> list[Any]:
    kinds = list(layout.shape_of(place.table).columns.values())
    kinds[:0] = ["text"] * (len(values) - len(kinds))  # A relationship's ends.
    exact = [iso(v) if kind == "time" and v is not None else v for kind, v in zip(kinds, values, strict=True)]
    stored = list(map(storable, exact))
    return [*stored, None if stored == exact else orjson.dumps(exact).decode()]


def from_stored(table: str, stored: list[Any]) -> Values:
    """Raises ValueError for a value of the wrong type, which a caller's write can leave."""
    *values, exact = stored
    if exact:  # A caller's write may have changed a property since.
        values = [was if storable(was) == now else now for was, now in zip(orjson.loads(exact), values, strict=True)]
    columns = layout.shape_of(table).columns
    for place, (name, kind) in enumerate(columns.items(), len(values) - len(columns)):
        if (value := values[place]) is None:
            continue
        if type(value) not in _PYTHON_TYPES[kind]:
            raise ValueError(f"`{name}` of {table} must be {kind}")
        if kind in ("time", "number"):
            values[place] = parse_time(value) if kind == "time" else float(value)
    return values


def from_any_format(table: str, ends: list[str], stored: dict[str, Any]) -> tuple[list[str], dict[str, Any]]:
    """A row's ends and properties with their exact values. An earlier format has the first few of today's columns."""
    columns, values = layout.shape_of(table).columns, dict(stored)
    if exact := values.pop(EXACT, None):
        kept = orjson.loads(exact)
        ends, values = kept[: len(ends)], values | dict(zip(columns, kept[len(ends) :], strict=False))
    times = {name: parse_time(values[name]) for name, kind in columns.items() if kind == "time" and values.get(name)}
    return ends, values | times
