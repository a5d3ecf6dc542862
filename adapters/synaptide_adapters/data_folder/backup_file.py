"""The backup format: JSON Lines of a header, every row, a checksum and, optionally, a signature of that checksum.

The checksum is SHA-256 over the header and rows, each ended by one line feed. So a copy that has passed through a tool
which changes line ends, or adds empty lines or a byte-order mark, is still whole.
"""

import codecs
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import orjson
from pydantic import ConfigDict, TypeAdapter, ValidationError

from synaptide_adapters.text.stored_rows import mask_again
from synaptide_migrations.steps import FORMAT_VERSION, PlainRows, upgrade_record
from synaptide_schema import __version__, codec
from synaptide_schema.errors import Invalid
from synaptide_schema.ids import FACTS, fact_ids, make_id, source_of
from synaptide_schema.record import Record
from synaptide_schema.rows import Edge, Fact, Link, Node, Parked, Row, Supersession, Tombstone
from synaptide_schema.times import iso, now

FORMAT = "synaptide.backup"
_ROWS_A_CHUNK = 2000


class Seal(NamedTuple):
    """How a whole backup ends."""

    rows: int
    sha256: str
    signature: str | None = None


def write(rows: Iterable[Row], revision: int) -> Iterator[bytes]:
    return write_plain(map(codec.to_plain, rows), revision, FORMAT_VERSION)


def write_plain(rows: Iterable[dict[str, Any]], revision: int, version: int) -> Iterator[bytes]:
    """For rows of any format, such as those of a brain that is about to be upgraded."""
    header = {"format": FORMAT, "version": version, "by": __version__, "at": iso(now()), "revision": revision}
    checksum, count, lines = hashlib.sha256(), 0, [orjson.dumps(header)]

    def chunk() -> bytes:
        text = b"".join(line + b"\n" for line in lines)
        checksum.update(text)
        lines.clear()
        return text

    for count, row in enumerate(rows, 1):
        lines.append(orjson.dumps(row))
        if count % _ROWS_A_CHUNK == 0:
            yield chunk()
    yield chunk()
    yield orjson.dumps({"rows": count, "sha256": checksum.hexdigest()}) + b"\n"


def signature_line(signature: str) -> bytes:
    return orjson.dumps({"ed25519": signature}) + b"\n"


def check(lines: Iterable[bytes], into: Record | None = None) -> Seal:
    """Check a whole backup. With `into`, also check each row and put it there, in today's format."""
    numbered = ((n, text) for n, line in enumerate(lines, 1) if (text := line.removeprefix(codecs.BOM_UTF8).strip()))
    _, header = next(numbered, (0, b""))
    version = _check_header(header)
    older: PlainRows = []
    checksum = hashlib.sha256(header + b"\n")
    for count, (number, line) in enumerate(numbered):
        if line.startswith(b'{"rows":'):
            if _parsed(number, line) != {"rows": count, "sha256": checksum.hexdigest()}:
                raise Invalid("The backup does not match its checksum: it was changed or damaged. Use another copy.")
            if into is not None and older:
                _put_upgraded(older, version, into)
            return Seal(count, checksum.hexdigest(), _signature([_parsed(*rest) for rest in numbered]))
        checksum.update(line + b"\n")
        if into is not None and version < FORMAT_VERSION:
            older.append(_parsed(number, line))
        elif into is not None:
            into.put(_row(f"Line {number:,}", _parsed(number, line)))
    raise Invalid("The backup is cut off: it ends without a checksum. Use another copy.")


def read(lines: Iterable[bytes]) -> Record:
    check(lines, record := Record())
    return record


def _put_upgraded(rows: PlainRows, version: int, into: Record) -> None:
    try:
        rows = upgrade_record(rows, version)
        mask_again(rows)
    except (KeyError, TypeError, ValueError, AttributeError, IndexError) as error:
        raise Invalid(
            f"The backup has a row that does not fit format {version} ({error!r}). Use another copy."
        ) from None
    for row in rows:
        into.put(_row("A row", row))


def _check_header(line: bytes) -> int:
    """Gives the backup's format."""
    try:
        header = orjson.loads(line)
        is_ours, version = header["format"] == FORMAT, int(header["version"])
    except (ValueError, KeyError, TypeError):
        is_ours = False
    if not is_ours:
        raise Invalid("This is no Synaptide backup: its first line is not a backup's header.")
    if version > FORMAT_VERSION:
        raise Invalid(f"The backup is in format {version}, from a newer Synaptide. Upgrade Synaptide.")
    return version


def _signature(rest: list[Any]) -> str | None:
    match rest:
        case []:
            return None
        case [{"ed25519": str(signature)}]:
            return signature
    raise Invalid("The backup has lines after its checksum that are no signature. Use another copy.")


def _parsed(number: int, line: bytes) -> Any:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise Invalid(f"The backup is damaged or cut off at line {number:,}: {error.msg}. Use another copy.") from None


@cache
def _validator(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(codec.KINDS[kind], config=ConfigDict(strict=True))


def _row(place: str, plain: Any) -> Row:
    try:
        row = codec.from_plain(plain)
        _validate(row)
    except ValidationError as error:
        raise Invalid(f"{place} of the backup has a wrong value: {error.errors()[0]['msg']}.") from None
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise Invalid(f"{place} of the backup is no row ({error!r}). Use another copy.") from None
    return row


def _validate(row: Row) -> None:
    if isinstance(row, Parked):
        _validate(row.row)
        return
    if isinstance(row, Tombstone) and row.item:
        _validate(row.item)
        row = row._replace(item=None)
    _validator(type(row).__name__.lower()).validate_python(row)
    match row:
        case Node():
            is_sound = row.id == make_id(row.source, row.gid) and source_of(row.id) == row.source != FACTS
        case Fact():
            is_sound = row.id in fact_ids(row.key, row.project)
        case Edge():
            is_sound = FACTS not in map(source_of, row.ends)
        case Link() | Supersession():
            is_sound = source_of(row.start) == FACTS and (isinstance(row, Link) or source_of(row.end) == FACTS)
        case _:
            is_sound = True
    if not is_sound:
        raise ValueError("its ids do not fit its kind")
