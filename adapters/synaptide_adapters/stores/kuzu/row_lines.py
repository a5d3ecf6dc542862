"""The lines of the file of rows: a header, the record in parts, and then one changeset a line.

A line is JSON, with its CRC-32 in front. Rows are written by column, under the names of their fields.
"""

import uuid
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from operator import attrgetter, itemgetter
from typing import Any, BinaryIO, NamedTuple

import orjson

from synaptide_migrations.steps import FORMAT_VERSION
from synaptide_schema import codec
from synaptide_schema.errors import Damaged
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Edge, Node, Parked, Tombstone

_CHECKSUM_CHARS = 9
_ROWS_A_PART = 20_000
_NESTED = {Parked: "row", Tombstone: "item"}
"""The fields that hold a row."""
_REPEATED = frozenset(("id", "source", "kind", "file", "start", "end", "relation", "namespace"))
"""Equal texts in these fields share one string in memory."""
_IDENTITIES: dict[type, Any] = {Node: itemgetter(0), Edge: itemgetter(0, 1, 2)}
"""The same as their `identity`, but much quicker."""
Tables = dict[str, dict[str, list[Any]]]


class Header(NamedTuple):
    format: int
    generation: str
    """A new name each time that the file is written anew."""
    revision: int
    parts: int


def sealed(value: object) -> bytes:
    text = orjson.dumps(value)
    return b"%08x %b\n" % (zlib.crc32(text), text)


def unsealed(line: bytes) -> memoryview | None:
    """The line's JSON, if it is as it was written."""
    text = memoryview(line)[_CHECKSUM_CHARS:-1]
    return text if line.endswith(b"\n") and line[:_CHECKSUM_CHARS] == b"%08x " % zlib.crc32(text) else None


def line_of(changes: Changeset) -> bytes:
    sides = {"old": changes.old, "new": changes.new}
    tables = {
        name: {kind.__name__.lower(): _columns(kind, rows.values()) for kind, rows in side.tables.items() if rows}
        for name, side in sides.items()
    }
    return sealed({"from": changes.old.revision, "to": changes.new.revision, **tables})


def write_record(file: BinaryIO, record: Record) -> Header:
    counts = {kind: -(-len(table) // _ROWS_A_PART) for kind, table in record.tables.items()}
    header = Header(FORMAT_VERSION, uuid.uuid4().hex[:12], record.revision, sum(counts.values()))
    file.write(sealed(header._asdict()))
    for kind, table in record.tables.items():
        rows = iter(table.values())
        for _ in range(counts[kind]):
            file.write(sealed({"rows": {kind.__name__.lower(): _columns(kind, islice(rows, _ROWS_A_PART))}}))
    return header


def _columns(kind: Any, rows: Iterable[Any]) -> dict[str, Any]:
    columns: dict[str, Any] = dict(zip(kind._fields, zip(*rows, strict=True), strict=True))
    if name := _NESTED.get(kind):
        columns[name] = [row and codec.to_plain(row) for row in columns[name]]
    return columns


class Reader:
    """Reads a file from its header on, and stops at the first line that is not as it was written."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._decoder = RowDecoder()
        self.position = 0
        """Where the last sound line ends."""
        if not (said := self._next()):
            raise Damaged(f"The first line of {file.name} cannot be read")
        self.header = Header(**said)
        self.revision = self.header.revision

    def _next(self) -> Any:
        if (text := unsealed(line := self._file.readline())) is None:
            return None
        self.position += len(line)
        return orjson.loads(text)

    def _parts(self) -> Iterator[Tables]:
        for _ in range(self.header.parts):
            if not (said := self._next()) or "rows" not in said:
                raise self.damage()
            yield said["rows"]

    def _changesets(self, end: int | None) -> Iterator[dict[str, Any]]:
        while self.position != end:
            if not (said := self._next()) and end is None:
                return
            if not said or said.get("from") != self.revision:
                raise self.damage()
            self.revision = said["to"]
            yield said

    def damage(self) -> Damaged:
        return Damaged(f"{self._file.name} is changed or cut short after byte {self.position:,}")

    def base(self) -> Record:
        """The record as it was when the file was written."""
        record = Record(revision=self.revision)
        for tables in self._parts():
            self._decoder.put(tables, record)
        return record

    def skip_to(self, position: int, revision: int) -> None:
        self.position, self.revision = self._file.seek(position), revision

    def changes(self, end: int | None = None) -> Iterator[Changeset]:
        """Up to `end`, all must be sound. Without one, they go on for as long as they are."""
        for said in self._changesets(end):
            yield self._decoder.changeset(said)

    def plain_rows(self) -> list[dict[str, Any]]:
        """The rows after the last sound line, with the fields that they were stored with, whatever the format."""

        def texts(tables: Tables) -> Iterator[str]:
            for kind, columns in tables.items():
                for values in zip(*columns.values(), strict=True):
                    row = {"type": kind, **dict(zip(columns, values, strict=True))}
                    yield codec.to_json(row)

        rows = Counter(text for tables in self._parts() for text in texts(tables))
        for said in self._changesets(None):
            rows.subtract(texts(said["old"]))
            rows.update(texts(said["new"]))
        return [orjson.loads(text) for text in +rows]


class RowDecoder:
    """Turns the JSON of one file's lines into rows."""

    def __init__(self) -> None:
        self._shared: dict[str, str] = {}

    def changeset(self, said: dict[str, Any]) -> Changeset:
        changes = Changeset(Record(revision=said["from"]), Record(revision=said["to"]))
        self.put(said["old"], changes.old)
        self.put(said["new"], changes.new)
        return changes

    def put(self, tables: Tables, into: Record) -> None:
        for name, stored in tables.items():
            kind: Any = codec.KINDS[name]
            columns = (self._column(kind, field, stored[field]) for field in kind._fields)
            rows = list(map(partial(tuple.__new__, kind), zip(*columns, strict=True)))
            into.tables[kind].update(zip(map(_IDENTITIES.get(kind, attrgetter("identity")), rows), rows, strict=True))

    def _column(self, kind: type, field: str, values: list[Any]) -> Iterable[Any]:
        if field == _NESTED.get(kind):
            return (value and codec.from_plain(value) for value in values)
        if kind not in _IDENTITIES and list in set(map(type, values)):
            return map(codec.as_tuples, values)
        if field in _REPEATED or (kind, field) == (Edge, "props"):
            return map(self._shared.setdefault, values, values)
        return values
