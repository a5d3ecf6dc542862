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

from synaptide_migrations.ledger import FORMAT_VERSION
from synaptide_schema import __version__, codec
from synaptide_schema.errors import Invalid
from synaptide_schema.ids import FACTS, make_id, source_of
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
    header = {"format": FORMAT, "version": FORMAT_VERSION, "by": __version__, "at": iso(now()), "revision": revision}
    checksum, count, lines = hashlib.sha256(), 0, [orjson.dumps(header)]

    def chunk() -> bytes:
        text = b"".join(line + b"\n" for line in lines)
        checksum.update(text)
        lines.clear()
        return text

    for count, row in enumerate(rows, 1):
        lines.append(orjson.dumps(codec.to_plain(row)))
        if count % _ROWS_A_CHUNK == 0:
            yield chunk()
    yield chunk()
    yield orjson.dumps({"rows": count, "sha256": checksum.hexdigest()}) + b"\n"


def signature_line(signature: str) -> bytes:
    return orjson.dumps({"ed25519": signature}) + b"\n"


def check(lines: Iterable[bytes], into: Record | None = None) -> Seal:
    """Check a whole backup. With `into`, also check each row and put it there."""
    numbered = ((n, text) for n, line in enumerate(lines, 1) if (text := line.removeprefix(codecs.BOM_UTF8).strip()))
    _, header = next(numbered, (0, b""))
    _check_header(header)
    checksum = hashlib.sha256(header + b"\n")
    for count, (number, line) in enumerate(numbered):
        if line.startswith(b'{"rows":'):
            if _parsed(number, line) != {"rows": count, "sha256": checksum.hexdigest()}:
                raise Invalid("The backup does not match its checksum: it was changed or damaged. Use another copy.")
            return Seal(count, checksum.hexdigest(), _signature([_parsed(*rest) for rest in numbered]))
        checksum.update(line + b"\n")
        if into is not None:
            into.put(_row(number, line))
    raise Invalid("The backup is cut off: it ends without a checksum. Use another copy.")


def read(lines: Iterable[bytes]) -> Record:
    check(lines, record := Record())
    return record


def _check_header(line: bytes) -> None:
    try:
        header = orjson.loads(line)
        is_ours, version = header["format"] == FORMAT, int(header["version"])
    except (ValueError, KeyError, TypeError):
        is_ours = False
    if not is_ours:
        raise Invalid("This is no Synaptide backup: its first line is not a backup's header.")
    if version > FORMAT_VERSION:
        raise Invalid(f"The backup is in format {version}, from a newer Synaptide. Upgrade Synaptide.")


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


def _row(number: int, line: bytes) -> Row:
    try:
        row = codec.from_plain(_parsed(number, line))
        _validate(row)
    except ValidationError as error:
        raise Invalid(f"Line {number:,} of the backup has a wrong value: {error.errors()[0]['msg']}.") from None
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise Invalid(f"Line {number:,} of the backup is no row ({error!r}). Use another copy.") from None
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
            is_sound = row.id == make_id(FACTS, row.key)
        case Edge():
            is_sound = FACTS not in map(source_of, row.ends)
        case Link() | Supersession():
            is_sound = source_of(row.start) == FACTS and (isinstance(row, Link) or source_of(row.end) == FACTS)
        case _:
            is_sound = True
    if not is_sound:
        raise ValueError("its ids do not fit its kind")
