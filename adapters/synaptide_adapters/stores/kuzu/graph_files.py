"""The engine's files, with a note of their checksums. They are made from the rows, so damage costs only time."""

import shutil
import zlib
from functools import partial
from pathlib import Path
from typing import NamedTuple

import orjson

from synaptide_adapters.stores.kuzu.engine import engine_name
from synaptide_adapters.stores.record.row_file import Position
from synaptide_adapters.stores.record.row_lines import sealed, unsealed

_CHUNK_BYTES = 2**20


class Note(NamedTuple):
    engine: str
    database: int
    """The checksum of the engine's database file."""
    log: int
    """The checksum of the engine's write-ahead log."""
    level: Position
    """The graph holds the record as the file of rows has it up to here."""
    transactions: int = 0


class GraphFiles:
    def __init__(self, record_folder: Path, generation: str) -> None:
        self.folder = record_folder / f"graph-{generation}"
        self.database = self.folder / "graph.kuzu"
        self._log = self.folder / "graph.kuzu.wal"
        self._note_file = self.folder / "note"
        self.note = self._read_note()
        """It is None if there is no graph that the installed engine can open."""

    def _read_note(self) -> Note | None:
        try:
            text = unsealed(self._note_file.read_bytes())
        except OSError:
            return None
        if not text:
            return None
        note = Note(**orjson.loads(text))
        return note._replace(level=Position(*note.level)) if note.engine == engine_name() else None

    def _write_note(self, note: Note) -> None:
        self._note_file.write_bytes(sealed(note._asdict() | {"level": tuple(note.level)}))
        self.note = note

    def note_filled(self, level: Position) -> None:
        """Notes that the graph has just been built from the file of rows up to `level`."""
        self._write_note(Note(engine_name(), _checksum(self.database), _checksum(self._log), level))

    def note_changed(self, level: Position) -> None:
        """Notes that the graph has taken in the changes up to `level`, in one transaction."""
        assert self.note
        transactions = self.note.transactions + 1
        self._write_note(self.note._replace(log=_checksum(self._log), level=level, transactions=transactions))

    def drop_if_damaged(self) -> None:
        """Drops the graph unless its files are as they were written. No engine may have them open."""
        if self.note and (_checksum(self.database), _checksum(self._log)) != (self.note.database, self.note.log):
            self.drop()

    def drop(self) -> None:
        """Marks the graph as one that must be built anew."""
        self.note = None
        self._note_file.unlink(missing_ok=True)

    def remove(self) -> None:
        self.note = None
        remove(self.folder)

    def stamp(self) -> object:
        """Returns a value that changes whenever something writes to the engine's files."""
        statuses = [path.stat() for path in (self.database, self._log) if path.exists()]
        return [(status.st_size, status.st_mtime_ns) for status in statuses]


def remove(path: Path) -> None:
    """Removes a file, or a folder with all that is in it, if it exists."""
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _checksum(path: Path) -> int:
    total = 0
    if path.exists():
        with path.open("rb") as file:
            for chunk in iter(partial(file.read, _CHUNK_BYTES), b""):
                total = zlib.crc32(chunk, total)
    return total
