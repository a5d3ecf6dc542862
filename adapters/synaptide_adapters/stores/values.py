"""What a query answers, as plain JSON values, alike on every store."""

import base64
import math
from collections.abc import Callable, Hashable, Mapping
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from synaptide_adapters.stores import layout


class PlainValues:
    """`special` converts an engine's own kinds of value, and gives None for all others."""

    def __init__(self, special: Callable[["PlainValues", Any], dict[str, Any] | None]) -> None:
        self._special = special
        self._unnamed: list[tuple[dict[str, Any], str, Hashable]] = []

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
            case date() | time():
                return value.isoformat()
            case timedelta():
                seconds = f"{abs(value).total_seconds():f}".rstrip("0").rstrip(".")
                return f"{'-' * (value < timedelta())}PT{seconds}S"
            case bytes():
                return base64.b64encode(value).decode()
            case list() | tuple():
                return [self.value(member) for member in value]
        if (converted := self._special(self, value)) is not None:
            return converted
        if isinstance(value, dict):
            return {str(key): self.value(member) for key, member in value.items()}
        return str(value)

    def node(self, label: str, properties: Mapping[str, Any]) -> dict[str, Any]:
        return {"_label": label, **self._own(label, properties)}

    def relationship(self, type: str, properties: Mapping[str, Any], start: Hashable, end: Hashable) -> dict[str, Any]:
        """The ends are the engine's internal ids, until `name_ends`."""
        element = {"_type": type, "_from": None, "_to": None, **self._own(type, properties)}
        self._unnamed += [(element, "_from", start), (element, "_to", end)]
        return element

    def path(self, nodes: Any, relationships: Any) -> dict[str, Any]:
        return {"nodes": self.value(nodes), "relationships": self.value(relationships)}

    def name_ends(self, look_up: Callable[[set[Any]], Mapping[Any, str]]) -> None:
        if self._unnamed:
            ids = look_up({internal for _, _, internal in self._unnamed})
            for element, key, internal in self._unnamed:
                element[key] = ids.get(internal)

    def _own(self, table: str, properties: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self.value(properties.get(name)) for name in layout.shape_of(table).columns}
