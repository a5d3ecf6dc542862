"""The file that holds an embedded brain's rows. A write adds a line to it, and nothing is ever changed in place."""

import contextlib
import os
import shutil
import threading
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import orjson

from synaptide_adapters.stores.base import DamagedLog, Export
from synaptide_adapters.stores.record.compactor import write_compacted
from synaptide_adapters.stores.record.row_lines import Header, Reader, line_of, sealed, unsealed, write_record
from synaptide_adapters.stores.record.salvage import salvage
from synaptide_adapters.system import durable
from synaptide_schema.errors import Damaged
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Row

NAME = "rows.log"
_REVISION_DIGITS = 20
_BUFFER_BYTES = 8 * 2**20
_LOG_SHARE = 1 / 4
_SHORT_LOG = 4 * 2**20
"""The file needs compacting once it has more than this many wasted bytes, and more than a share of the others."""
_LONG_LINE = 2**20


class Position(NamedTuple):
    """A position is the byte at which a line ends, with the revision that the record has there."""

    offset: int
    revision: int


class CompactedCopy(NamedTuple):
    """A file that has all its rows in its base, and is ready to replace the file of rows."""

    path: Path
    generation: str
    base: Position
    """The copy ends here."""
    covers: Position
    """The copy holds all that the file of rows has up to here."""


class RowFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / NAME
        self._note = folder.with_name(f"{folder.name}.revision")
        """This file has the last acknowledged revision. It lies outside the folder, to reveal the folder's loss too."""
        self._lock = threading.RLock()
        self.generation = ""
        self.base = self.end = Position(0, 0)
        """The changesets begin at `base`, and end at `end`."""
        self._wasted_bytes = 0

    @property
    def needs_compacting(self) -> bool:
        return self._wasted_bytes > max(_LOG_SHARE * (self.end.offset - self._wasted_bytes), _SHORT_LOG)

    def exists(self) -> bool:
        """Tells whether the file exists. Raises `Damaged` if it is missing although something was written to it."""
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
            self._check_read_to_the_end(reader)
            return Export(reader.header.format, reader.revision, rows)

    def load(self) -> Record:
        with self._reading() as reader:
            record = reader.base()
            base = Position(reader.position, reader.revision)
            self._wasted_bytes, line_start = 0, reader.position
            for changes in reader.changes():
                record.apply(changes)
                self._wasted_bytes += _waste_of(changes, reader.position - line_start)
                line_start = reader.position
            self._check_read_to_the_end(reader)
            if self.path.stat().st_size > reader.position:  # A write that was cut short, and never acknowledged.
                os.truncate(self.path, reader.position)
            self.generation, self.base = reader.header.generation, base
            self.end = Position(reader.position, reader.revision)
            return record

    def earlier_rows(self) -> Iterator[Row]:
        """Yields the rows that the file still holds although a changeset has changed or removed them."""
        with self.path.open("rb") as file:
            reader = Reader(file)
            reader.base()
            for changes in reader.changes():
                yield from changes.old

    def _check_read_to_the_end(self, reader: Reader) -> None:
        """Raises `Damaged` if the reader has stopped before the last acknowledged line."""
        with self.path.open("rb") as file:
            file.seek(reader.position)
            has_later_sound_line = any(map(unsealed, file))
        if has_later_sound_line:
            raise reader.damage()
        acknowledged = self._acknowledged()
        if acknowledged is None:
            raise Damaged(f"{self._note} cannot be read, so the end of {self.path} may be lost")
        if reader.revision < acknowledged:
            raise Damaged(f"{self.path} ends at revision {reader.revision}, but {acknowledged} was written")

    def check(self) -> None:
        """Raises `Damaged` unless every line is as it was written. Writes go on meanwhile."""
        with contextlib.ExitStack() as stack:
            with self._lock:
                self._check_size()
                file = stack.enter_context(self.path.open("rb", buffering=_BUFFER_BYTES))
                end = self.end.offset
                if self._acknowledged() is None:
                    raise Damaged(f"{self._note} cannot be read")
            while file.tell() < end:
                position = file.tell()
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
            self._wasted_bytes += _waste_of(changes, len(line))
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
            self._wasted_bytes = 0
            self._acknowledge()

    @contextlib.contextmanager
    def compacted(self, erasing: Changeset | None = None) -> Iterator[CompactedCopy]:
        """Writes a compacted copy, which is removed after the block unless that has passed it to `switch_to`.

        Appending may go on meanwhile, unless the copy is to have the changeset `erasing` applied.
        """
        covers = self.end
        path = self.path.with_name(f"{uuid.uuid4().hex}{durable.PARTIAL_SUFFIX}")
        try:
            path.touch(mode=0o600)
            with path.open("r+b") as file:
                write_compacted(self.path, covers.offset, erasing, file)
                size = file.tell()
                file.flush()
                os.fsync(file.fileno())  # Here, so that `switch_to` has little to sync while it holds up writes.
                file.seek(0)
                header = Reader(file).header
            yield CompactedCopy(path, header.generation, Position(size, header.revision), covers)
        finally:
            path.unlink(missing_ok=True)

    def switch_to(self, copy: CompactedCopy) -> None:
        """Replaces the file by a compacted copy, and carries over what has been appended since the copy was made."""
        with self._lock:
            self._check_size()
            with self.path.open("rb") as old, copy.path.open("ab") as new:
                old.seek(copy.covers.offset)
                shutil.copyfileobj(old, new)
                new.flush()
                os.fsync(new.fileno())
                end = Position(new.tell(), max(copy.base.revision, self.end.revision))
            copy.path.replace(self.path)
            self.generation, self.base, self.end = copy.generation, copy.base, end
            self._wasted_bytes = end.offset - copy.base.offset
            durable.sync_folder(self.path.parent)
            self._acknowledge()

    def remove_unfinished_copies(self) -> None:
        """Removes the copies that a killed service has left, since they may hold text that is erased later."""
        for path in self.path.parent.glob(f"*{durable.PARTIAL_SUFFIX}"):
            path.unlink()

    def _acknowledge(self) -> None:
        """Notes the revision in place and without a sync, so after a power cut it may be too low but is never empty."""
        with contextlib.suppress(OSError), self._note.open("r+b") as file:
            file.write(_note_of(self.end.revision))

    def _acknowledged(self) -> int | None:
        text = unsealed(self._note.read_bytes()) if self._note.exists() else None
        return int(orjson.loads(text)) if text else None


def _waste_of(changes: Changeset, line_bytes: int) -> int:
    """Returns about how many bytes compacting would spare a start because of this line.

    A long line of new rows, as a first reading writes, is read as quickly as the base. An old row is read twice in
    vain. A short line costs much for its size, and so counts whole.
    """
    return line_bytes if line_bytes < _LONG_LINE else line_bytes * 2 * len(changes.old) // len(changes)


def _note_of(revision: int) -> bytes:
    return sealed(str(revision).zfill(_REVISION_DIGITS))
