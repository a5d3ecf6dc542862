"""The lines of the file of rows: a header, the record in parts, and then one changeset a line.

A line is JSON, with its CRC-32 in front. Rows are written by column, under the names of their fields.
"""

import math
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
"""For these kinds of row, the named field holds another row."""
_REPEATED = frozenset(("id", "source", "kind", "file", "start", "end", "relation", "namespace"))
"""Equal texts in these fields share one string in memory."""
_IDENTITIES: dict[type, Any] = {Node: itemgetter(0), Edge: itemgetter(0, 1, 2)}
"""These give the same as a row's `identity` property, but much more quickly."""
Tables = dict[str, dict[str, list[Any]]]


class Header(NamedTuple):
    format: int
    generation: str
    """The file gets a new generation each time that it is written anew."""
    revision: int
    parts: int
    """This many lines after the header hold the base: the record as it was when the file was written."""


def sealed(value: object) -> bytes:
    """Returns the value as a line of JSON with its checksum in front."""
    text = orjson.dumps(value)
    return b"%08x %b\n" % (zlib.crc32(text), text)


def unsealed(line: bytes) -> memoryview | None:
    """Returns the line's JSON, or None if the line is not as it was written."""
    text = memoryview(line)[_CHECKSUM_CHARS:-1]
    is_sound = line.endswith(b"\n") and line[:_CHECKSUM_CHARS] == b"%08x " % zlib.crc32(text)
    return text if is_sound else None


def line_of(changes: Changeset) -> bytes:
    revisions = {"from": changes.old.revision, "to": changes.new.revision}
    return sealed(revisions | {"old": _tables(changes.old), "new": _tables(changes.new)})


def _tables(record: Record) -> Tables:
    return {kind.__name__.lower(): _columns(kind, rows.values()) for kind, rows in record.tables.items() if rows}


def write_record(file: BinaryIO, record: Record) -> Header:
    """Writes a whole file of rows, of a new generation, that has this record as its base."""
    counts = {kind: math.ceil(len(table) / _ROWS_A_PART) for kind, table in record.tables.items()}
    header = Header(FORMAT_VERSION, uuid.uuid4().hex[:12], record.revision, sum(counts.values()))
    file.write(sealed(header._asdict()))
    for kind, table in record.tables.items():
        rows = iter(table.values())
        for _ in range(counts[kind]):
            columns = _columns(kind, islice(rows, _ROWS_A_PART))
            file.write(sealed({"rows": {kind.__name__.lower(): columns}}))
    return header


def _columns(kind: Any, rows: Iterable[Any]) -> dict[str, Any]:
    columns: dict[str, Any] = dict(zip(kind._fields, zip(*rows, strict=True), strict=True))
    if kind in _NESTED:
        name = _NESTED[kind]
        columns[name] = [row and codec.to_plain(row) for row in columns[name]]
    return columns


class Reader:
    """Reads a file from its header on, and stops at the first line that is not as it was written."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._decoder = RowDecoder()
        self.position = 0
        """The last sound line that has been read ends at this byte."""
        content = self._next_line()
        if not content:
            raise Damaged(f"The first line of {file.name} cannot be read")
        self.header = Header(**content)
        self.revision = self.header.revision

    def _next_line(self) -> Any:
        """Returns the content of the next line, or None if there is no sound one."""
        line = self._file.readline()
        text = unsealed(line)
        if text is None:
            return None
        self.position += len(line)
        return orjson.loads(text)

    def _parts(self) -> Iterator[Tables]:
        for _ in range(self.header.parts):
            content = self._next_line()
            if not content or "rows" not in content:
                raise self.damage()
            yield content["rows"]

    def _changesets(self, end: int | None) -> Iterator[dict[str, Any]]:
        while self.position != end:
            content = self._next_line()
            if not content and end is None:
                return
            # A line that is lost, repeated or out of order has a sound checksum, but breaks the chain of revisions.
            if not content or content.get("from") != self.revision:
                raise self.damage()
            self.revision = content["to"]
            yield content

    def damage(self) -> Damaged:
        return Damaged(f"{self._file.name} is changed or cut short after byte {self.position:,}")

    def base(self) -> Record:
        """Reads the record as it was when the file was written."""
        record = Record(revision=self.revision)
        for tables in self._parts():
            self._decoder.put(tables, record)
        return record

    def record(self, end: int) -> Record:
        """Reads the base, and applies the changesets up to the byte `end`."""
        record = self.base()
        for changes in self.changes(end):
            record.apply(changes)
        return record

    def skip_to(self, position: int, revision: int) -> None:
        self.position, self.revision = self._file.seek(position), revision

    def changes(self, end: int | None = None) -> Iterator[Changeset]:
        """Yields the changesets up to the byte `end`, which must all be sound, or else up to the first unsound one."""
        for content in self._changesets(end):
            yield self._decoder.changeset(content)

    def plain_rows(self) -> list[dict[str, Any]]:
        """Returns the rows that the sound lines add up to, with the fields that they were stored with in any format."""

        def texts(tables: Tables) -> Iterator[str]:
            for kind, columns in tables.items():
                for values in zip(*columns.values(), strict=True):
                    row = {"type": kind, **dict(zip(columns, values, strict=True))}
                    yield codec.to_json(row)

        rows = Counter(text for tables in self._parts() for text in texts(tables))
        for content in self._changesets(None):
            rows.subtract(texts(content["old"]))
            rows.update(texts(content["new"]))
        return [orjson.loads(text) for text in +rows]


class RowDecoder:
    """Turns the JSON of one file's lines into rows."""

    def __init__(self) -> None:
        self._shared: dict[str, str] = {}
        self._shared_numbers: dict[float, float] = {}

    def changeset(self, content: dict[str, Any]) -> Changeset:
        changes = Changeset(Record(revision=content["from"]), Record(revision=content["to"]))
        self.put(content["old"], changes.old)
        self.put(content["new"], changes.new)
        return changes

    def put(self, tables: Tables, into: Record) -> None:
        for name, stored in tables.items():
            kind: Any = codec.KINDS[name]
            columns = (self._column(kind, field, stored[field]) for field in kind._fields)
            rows = list(map(partial(tuple.__new__, kind), zip(*columns, strict=True)))
            identities = map(_IDENTITIES.get(kind, attrgetter("identity")), rows)
            into.tables[kind].update(zip(identities, rows, strict=True))

    def _column(self, kind: type, field: str, values: list[Any]) -> Iterable[Any]:
        if field == _NESTED.get(kind):
            return (value and codec.from_plain(value) for value in values)
        if kind not in _IDENTITIES and list in set(map(type, values)):
            return map(codec.as_tuples, values)
        if kind is Edge and field in ("weight", "trust"):
            return map(self._shared_numbers.setdefault, values, values)
        if field in _REPEATED or (kind, field) == (Edge, "props"):
            return map(self._shared.setdefault, values, values)
        return values
