"""Format 1 kept the record in the engine's own database, in the folder that `current.json` names."""

import json
import time
from contextlib import closing
from pathlib import Path

from synaptide_adapters.stores.base import Export
from synaptide_adapters.stores.kuzu.child import Child, ChildDied
from synaptide_adapters.stores.kuzu.engine import KUZU, engine_name
from synaptide_schema import limits
from synaptide_schema.errors import Damaged, Unavailable

_POINTER = "current.json"
_ORPHAN_SECONDS = limits.CYPHER_SECONDS + 10


def is_in(folder: Path) -> bool:
    return (folder / _POINTER).exists() or any(folder.glob("generation-*"))


def export(folder: Path) -> Export:
    database = _database_in(folder)
    if engine_name() != KUZU:
        raise Unavailable(
            f"{folder} is in format 1, which only Kùzu reads, and Kùzu is not installed for this Python. "
            "Start this release once with Python 3.13, and it will open with any."
        )
    try:
        revision, rows = _read(database)
    except RuntimeError:
        try:  # A second failure tells a damaged file from a child that happened to be killed.
            revision, rows = _read(database)
        except RuntimeError as error:
            raise Damaged(f"{database} cannot be read: {error}") from None
    note = database.with_name("acknowledged")
    if (said := note.read_bytes() if note.exists() else b"").isdigit() and revision < int(said):
        raise Damaged(f"The log of {database} ends at revision {revision}, but {int(said)} was written")
    return Export(1, revision, rows)


def _database_in(folder: Path) -> Path:
    try:
        said = json.loads((folder / _POINTER).read_bytes())
        database, size = folder / said["generation"] / "graph.kuzu", int(said["size"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        raise Damaged(f"{folder / _POINTER} cannot be read") from None
    if not database.is_file() or database.stat().st_size < size:  # Kùzu would make an empty one.
        raise Damaged(f"{database} is missing or cut short")
    return Path(database)


def _read(database: Path) -> tuple[int, list[dict[str, object]]]:
    """The child of a service that was killed may hold the database for a moment yet."""
    deadline = time.monotonic() + _ORPHAN_SECONDS
    while True:
        with closing(Child()) as child:
            try:
                child.call("open", database)
                revision, rows = child.call("export")
            except RuntimeError as error:
                if isinstance(error, ChildDied) or "lock" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.2)
            else:
                return revision, rows
