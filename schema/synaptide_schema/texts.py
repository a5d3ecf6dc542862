"""Which fields of a row hold text from outside, and how to rewrite that text.

The fields are known by their names alone, so the same code serves today's rows and the plain rows of any format.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

import orjson

from synaptide_schema.entries import LiveSource
from synaptide_schema.ids import gid_of
from synaptide_schema.record import Record
from synaptide_schema.rows import Parked, Row, Source, Tombstone
from synaptide_schema.symbols import SymbolProps

R = TypeVar("R", bound=Row)
Rewrite = Callable[[str], str]

ERASED = "[erased]"
"""What stands in the place of an erased string."""
PROSE_FIELDS = frozenset(
    """text title label kind topic author episode branch asked summary corrections fixes message subject query needs
    paths never_write never_import never_run also_change
    """.split()
)
JSON_FIELDS = frozenset(("props", "profile", "declarations", "data"))
"""Their text is JSON, so only the strings within it may be rewritten."""
_ID_FIELDS = ("id", "start", "end", "ends")
_NAME_FIELDS = ("file", "path", "qualified", "relation")
_OWN_KEYS = frozenset(("_origin", *SymbolProps._fields))


TEXT_FIELDS: dict[type, tuple[str, ...]] = {
    kind: tuple(name for name in kind._fields if name in PROSE_FIELDS | JSON_FIELDS) for kind in Record().tables
}
"""For each kind of row, the names of the fields in which it holds text."""


def content_of(row: Row) -> Row:
    """Returns the item inside a tombstone or the relation inside a parked row, and any other row itself."""
    if isinstance(row, Parked):
        return row.row
    return row.item if isinstance(row, Tombstone) and row.item else row


def texts_of(row: Row) -> Iterator[str]:
    """Yields all the text of a row. JSON is given as one text, with its quotes and line ends unescaped."""
    content = content_of(row)
    for name in TEXT_FIELDS[type(content)]:
        yield from texts_in(name, getattr(content, name))


def texts_in(field: str, value: Any) -> Iterator[str]:
    """Yields the texts in the value of one field."""
    if isinstance(value, tuple | list):
        for member in value:
            yield from texts_in(field, member)
    elif value and field in JSON_FIELDS:
        yield value.replace('\\"', '"').replace("\\n", "\n").replace("\\t", "\t")
    elif value:
        yield value


def names_of(row: Row) -> Iterator[str]:
    """Yields the ids, paths and names in a row. They cannot be rewritten, since other rows depend on them."""
    content = content_of(row)
    if isinstance(content, Source | LiveSource):
        return
    for name in _ID_FIELDS:
        yield from map(gid_of, texts_in(name, getattr(content, name, None)))
    for name in _NAME_FIELDS:
        yield from texts_in(name, getattr(content, name, None))
    yield getattr(content, "namespace", "").partition("branch:")[2]


def rewritten(row: R, rewrite: Rewrite) -> R:
    """Returns the row with each of its texts passed through the function."""
    changed: dict[str, Any]
    if isinstance(row, Parked):
        changed = {"row": rewritten(row.row, rewrite)}
    elif isinstance(row, Tombstone):
        changed = {"item": row.item and rewritten(row.item, rewrite)}
    else:
        changed = {name: rewritten_field(name, getattr(row, name), rewrite) for name in TEXT_FIELDS[type(row)]}
    return type(row)(**row._asdict() | changed)


def rewritten_field(field: str, value: Any, rewrite: Rewrite) -> Any:
    """Returns the value of one field with each of its texts passed through the function."""
    if isinstance(value, tuple | list):
        return type(value)(rewritten_field(field, member, rewrite) for member in value)
    if not value:
        return value
    if field not in JSON_FIELDS:
        return rewrite(value)
    before = orjson.loads(value)
    after = _rewritten_json(before, partial(_without_new_brackets, rewrite) if field == "profile" else rewrite)
    return value if after == before else orjson.dumps(after).decode()


def _without_new_brackets(rewrite: Rewrite, text: str) -> str:
    """The names in a profile of preferences may have no square brackets, which a mask has."""
    changed = rewrite(text)
    return text if changed == text else changed.replace("[", "(").replace("]", ")")


def _rewritten_json(value: Any, rewrite: Rewrite) -> Any:
    if isinstance(value, list):
        return [_rewritten_json(member, rewrite) for member in value]
    if isinstance(value, dict):
        return dict(_rewritten_pair(key, member, rewrite) for key, member in value.items())
    return rewrite(value) if isinstance(value, str) else value


def _rewritten_pair(key: str, value: Any, rewrite: Rewrite) -> tuple[str, Any]:
    """A value is read together with its key, since only the key tells that `hunter2` is a password."""
    value = _rewritten_json(value, rewrite)
    if key in _OWN_KEYS:
        return key, value
    key = rewrite(key)
    if isinstance(value, str):
        opening = f'"{key}": "'
        pair = rewrite(f'{opening}{value}"')
        if pair.startswith(opening) and pair.endswith('"'):
            value = pair[len(opening) : -1]
    return key, value
