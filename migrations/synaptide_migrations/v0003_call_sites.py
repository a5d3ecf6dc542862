"""Format 3: a live file's declarations have its package, its manifest and the lines of its references."""

import json
from typing import Any

Row = dict[str, Any]
_READ_AGAIN = "~"


def upgrade(rows: list[Row]) -> list[Row]:
    return [_with_empty_fields(row) if row["type"] == "livefile" else row for row in rows]


def _with_empty_fields(file: Row) -> Row:
    """The file's edges stay as they are, until the next `refresh` reads it again and fills these fields."""
    file = file | {"version": file["version"] and file["version"].removesuffix(_READ_AGAIN) + _READ_AGAIN}
    if file.get("declarations"):
        imports, symbols = json.loads(file["declarations"])
        declarations: list[Any] = [imports, [[*symbol, "", "", -1] for symbol in symbols], "", {}]
        file["declarations"] = json.dumps(declarations, separators=(",", ":"), ensure_ascii=False)
    return file
