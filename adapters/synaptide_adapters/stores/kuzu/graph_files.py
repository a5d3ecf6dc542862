"""The engine's files, with a note of their checksums. They are made from the rows, so damage costs only time."""

import zlib
from functools import partial
from pathlib import Path
from typing import NamedTuple

import orjson

from synaptide_adapters.stores.kuzu.engine import engine_name
from synaptide_adapters.stores.kuzu.row_file import Position
from synaptide_adapters.stores.kuzu.row_lines import sealed, unsealed

_CHUNK_BYTES = 2**20


class Note(NamedTuple):
    engine: str
    database: int
    log: int
    """The checksums of the two files."""
    level: Position
    """How far into the file of rows they reach together. The database alone has its base."""
    transactions: int = 0


class GraphFiles:
    def __init__(self, record_folder: Path, generation: str) -> None:
        self.folder = record_folder / f"graph-{generation}"
        self.database = self.folder / "graph.kuzu"
        self._log = self.folder / "graph.kuzu.wal"
        self._note_file = self.folder / "note"
        self.note = self._read_note()
        """None if there is no graph that this engine can open."""

    def _read_note(self) -> Note | None:
        if not (text := unsealed(self._note_file.read_bytes()) if self._note_file.exists() else None):
            return None
        note = Note(**orjson.loads(text))
        return note._replace(level=Position(*note.level)) if note.engine == engine_name() else None

    def _write_note(self, note: Note) -> None:
        self._note_file.write_bytes(sealed(note._asdict() | {"level": tuple(note.level)}))
        self.note = note

    def note_filled(self, base: Position) -> None:
        self._write_note(Note(engine_name(), _checksum(self.database), _checksum(self._log), base))

    def note_changed(self, level: Position) -> None:
        assert self.note
        self._write_note(
            self.note._replace(log=_checksum(self._log), level=level, transactions=self.note.transactions + 1)
        )

    def check(self, base: Position) -> None:
        """Drops whatever is not as it was written. No engine may have the files open."""
        if self.note and _checksum(self.database) != self.note.database:
            self.drop()
        elif self.note and _checksum(self._log) != self.note.log:
            self._log.unlink(missing_ok=True)
            self._write_note(self.note._replace(log=0, level=base, transactions=0))

    def drop(self) -> None:
        self.note = None
        self._note_file.unlink(missing_ok=True)

    def stamp(self) -> object:
        """It changes when something writes to the files."""
        found = (path.stat() for path in (self.database, self._log) if path.exists())
        return [(status.st_size, status.st_mtime_ns) for status in found]


def _checksum(path: Path) -> int:
    total = 0
    if path.exists():
        with path.open("rb") as file:
            for chunk in iter(partial(file.read, _CHUNK_BYTES), b""):
                total = zlib.crc32(chunk, total)
    return total
