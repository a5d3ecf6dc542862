"""The file that holds an embedded brain's rows. A write adds a line to it, and nothing is ever changed in place."""

import contextlib
import os
import shutil
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import orjson

from synaptide_adapters.stores.base import DamagedLog, Export
from synaptide_adapters.stores.kuzu.row_lines import Header, Reader, line_of, sealed, unsealed, write_record
from synaptide_adapters.stores.kuzu.salvage import salvage
from synaptide_adapters.system import durable
from synaptide_schema.errors import Damaged
from synaptide_schema.record import Changeset, Record

NAME = "rows.log"
_REVISION_DIGITS = 20
_BUFFER_BYTES = 8 * 2**20


class Position(NamedTuple):
    """The end of a line, and the revision that the record has there."""

    offset: int
    revision: int


class RowFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / NAME
        self._note = folder.with_name(f"{folder.name}.revision")
        """The last revision that was acknowledged. It lies outside the folder, so that it tells of its loss too."""
        self._lock = threading.RLock()
        self.generation = ""
        self.base = self.end = Position(0, 0)
        """Where the changesets begin, and where they end."""

    def exists(self) -> bool:
        """Raises `Damaged` if it should, and does not."""
        if not self.path.exists() and self._note.exists() and self._acknowledged() != 0:
            raise Damaged(f"{self.path} is missing")
        return self.path.exists()

    @contextlib.contextmanager
    def _reading(self) -> Iterator[Reader]:
        with self._lock:
            if not self.path.exists():
                raise Damaged(f"{self.path} is missing")
            with self.path.open("rb", buffering=_BUFFER_BYTES) as file:
                try:
                    yield Reader(file)
                except Damaged as damage:
                    raise DamagedLog(str(damage), salvage(self.path, self._acknowledged())) from None

    def header(self) -> Header:
        with self._reading() as reader:
            return reader.header

    def export(self) -> Export:
        with self._reading() as reader:
            rows = reader.plain_rows()
            if fault := self._fault_after(reader):
                raise Damaged(fault)
            return Export(reader.header.format, reader.revision, rows)

    def load(self) -> Record:
        with self._reading() as reader:
            record = reader.base()
            base = Position(reader.position, reader.revision)
            for changes in reader.changes():
                record.apply(changes)
            if fault := self._fault_after(reader):
                raise Damaged(fault)
            if self.path.stat().st_size > reader.position:  # A write that was cut short, and never acknowledged.
                os.truncate(self.path, reader.position)
            self.generation, self.base = reader.header.generation, base
            self.end = Position(reader.position, reader.revision)
            return record

    def _fault_after(self, reader: Reader) -> str | None:
        with self.path.open("rb") as file:
            file.seek(reader.position)
            goes_on = any(map(unsealed, file))
        if goes_on:
            return str(reader.damage())
        if (acknowledged := self._acknowledged()) is None:
            return f"{self._note} cannot be read, so the end of {self.path} may be lost"
        if reader.revision < acknowledged:
            return f"{self.path} ends at revision {reader.revision}, but {acknowledged} was written"
        return None

    def check(self) -> None:
        """Raises `Damaged` unless every line is as it was written. Writes go on meanwhile."""
        with contextlib.ExitStack() as stack:
            with self._lock:
                self._check_size()
                file, end = stack.enter_context(self.path.open("rb", buffering=_BUFFER_BYTES)), self.end.offset
                if self._acknowledged() is None:
                    raise Damaged(f"{self._note} cannot be read")
            while (position := file.tell()) < end:
                if not unsealed(file.readline()):
                    raise Damaged(f"{self.path} is changed after byte {position:,}")

    def _check_size(self) -> None:
        if not self.path.exists() or self.path.stat().st_size != self.end.offset:
            raise Damaged(f"{self.path} was removed or changed by another program")

    def append(self, changes: Changeset) -> None:
        line = line_of(changes)
        with self._lock:
            self._check_size()
            try:
                with self.path.open("ab") as file:
                    file.write(line)
                    file.flush()
                    os.fsync(file.fileno())
            except OSError:
                os.truncate(self.path, self.end.offset)
                raise
            self.end = Position(self.end.offset + len(line), changes.new.revision)
            self._acknowledge()

    def replace(self, record: Record) -> None:
        with self._lock:
            self.path.parent.mkdir(exist_ok=True)
            if self._acknowledged() is None:
                durable.write(self._note, _note_of(0))
            with durable.replacing(self.path) as file:
                header = write_record(file, record)
                end = Position(file.tell(), record.revision)
            self.generation, self.base, self.end = header.generation, end, end
            self._acknowledge()

    def switch_to(self, folded: Path, upto: Position) -> None:
        """`folded` holds the record that this file has at `upto`. What was written since is carried over."""
        with self._lock:
            self._check_size()
            with self.path.open("rb") as old, folded.open("r+b") as new:
                header = Reader(new).header
                base = Position(new.seek(0, os.SEEK_END), header.revision)
                old.seek(upto.offset)
                shutil.copyfileobj(old, new)
                new.flush()
                os.fsync(new.fileno())
                end = Position(new.tell(), max(base.revision, self.end.revision))
            folded.replace(self.path)
            self.generation, self.base, self.end = header.generation, base, end
            durable.sync_folder(self.path.parent)
            self._acknowledge()

    def _acknowledge(self) -> None:
        """In place and not synced: after a power cut the note may be too low, but is never empty."""
        with contextlib.suppress(OSError), self._note.open("r+b") as file:
            file.write(_note_of(self.end.revision))

    def _acknowledged(self) -> int | None:
        text = unsealed(self._note.read_bytes()) if self._note.exists() else None
        return int(orjson.loads(text)) if text else None


def _note_of(revision: int) -> bytes:
    return sealed(str(revision).zfill(_REVISION_DIGITS))
