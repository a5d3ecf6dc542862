"""Reads every sound line of a damaged file of rows, on both sides of the damage."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from synaptide_adapters.stores.base import Remains
from synaptide_adapters.stores.record.line_repair import repaired
from synaptide_adapters.stores.record.row_lines import Header, RowDecoder, unsealed
from synaptide_migrations.steps import FORMAT_VERSION
from synaptide_schema import codec
from synaptide_schema.record import Record

_START_OF_A_LINE = re.compile(rb'(?=[0-9a-f]{8} \{"(?:format|rows|from)":)')
"""This pattern cannot occur within a sound line, where the quotes of a text are escaped."""
_KIND_OF_A_PART = re.compile(rb'\{"rows":\{"(\w+)":')


def salvage(path: Path, acknowledged: int | None) -> Remains | None:
    """Returns what can still be read, or None if the file's rows are those of another format."""
    header: Header | None = None
    decoder, remains = RowDecoder(), Remains(acknowledged)
    parts: list[type | bytes] = []  # The kind of each sound part, and the bytes of what is damaged among them.
    for line, content in _lines(path):
        if content is None:
            remains.damaged.append(line)
            if not remains.changes:
                parts.append(line)
        elif "format" in content:
            header = Header(**content)
            if header.format != FORMAT_VERSION:
                return None
        else:
            try:
                if "rows" in content:
                    decoder.put(content["rows"], remains.base)
                    parts += [codec.KINDS[name] for name in content["rows"]]
                else:
                    remains.changes.append(decoder.changeset(content))
            except KeyError:  # The header is lost, and the rows have another format's fields.
                return None

    if header:
        remains.base.revision = header.revision
        missing = header.parts - sum(isinstance(part, type) for part in parts)
        remains.lost_kinds = _kinds_of_lost_parts(parts, missing) if missing else []
    else:
        remains.base.revision = remains.changes[0].old.revision if remains.changes else (acknowledged or 0)
        is_header_alone = len(remains.damaged) == 1 and _could_be_a_header(remains.damaged[0]) and len(parts) > 1
        remains.lost_kinds = [] if is_header_alone else _kinds_of_lost_parts(parts, None)
    return remains


def _lines(path: Path) -> Iterator[tuple[bytes, dict[str, Any] | None]]:
    """Yields each line with its content, or with None if it is damaged beyond repair."""
    with path.open("rb") as file:
        for stretch in file:
            # Damage to a line break joins two lines, of which both may be sound.
            lines = [stretch] if unsealed(stretch) else filter(None, _START_OF_A_LINE.split(stretch))
            for line in lines:
                text = unsealed(line) or _without_its_line_break(line) or repaired(line)
                yield line, orjson.loads(text) if text else None


def _without_its_line_break(line: bytes) -> memoryview | None:
    """Returns the JSON of a line whose only fault is that its line break has been changed or lost."""
    return unsealed(line[:-1] + b"\n") or unsealed(line + b"\n")


def _could_be_a_header(line: bytes) -> bool:
    longest = len(orjson.dumps(Header(99, "g" * 12, 10**12, 10**6)._asdict())) + len("checksum \n")
    return len(line) <= longest


def _kinds_of_lost_parts(parts: list[type | bytes], missing: int | None) -> list[type]:
    """Returns the kinds of row that the lost parts may have held. Parts are written in the order of their kinds."""
    order = list(Record().tables)
    damaged = b"".join(part for part in parts if isinstance(part, bytes))
    labels = [label.decode() for label in _KIND_OF_A_PART.findall(damaged)]
    labelled = [codec.KINDS[label] for label in labels if label in codec.KINDS]
    if len(labelled) == missing:
        return [kind for kind in order if kind in labelled]

    suspects: set[type] = set()
    previous, is_in_a_gap = 0, False
    for part in parts:
        if isinstance(part, bytes):
            is_in_a_gap = True
            continue
        if is_in_a_gap:
            suspects.update(order[previous : order.index(part) + 1])
        previous, is_in_a_gap = order.index(part), False
    if is_in_a_gap or not suspects:  # The end of the parts is damaged, or cut off.
        suspects.update(order[previous:])
    return [kind for kind in order if kind in suspects]
