"""How the record keeps a symbol's lines of source."""

from typing import NamedTuple

import orjson

from synaptide.core.view import View
from synaptide_schema.codec import to_json
from synaptide_schema.record import Record
from synaptide_schema.rows import Entry

SHELF = "source-text"


class Lines(NamedTuple):
    text: str
    digest: str
    """Of all the lines, though a very long text is cut. Blank lines and trailing spaces do not count."""

    def entry(self, id: str) -> Entry:
        return Entry(SHELF, "", (id,), to_json(self._asdict()))

    @classmethod
    def from_entry(cls, entry: Entry) -> "Lines":
        return cls(**orjson.loads(entry.data))


def lines_of(view: View, id: str) -> Lines | None:
    entry = view.record.entries.get((SHELF, "", (id,)))
    return entry and Lines.from_entry(entry)


def lines_in(record: Record) -> dict[str, Lines]:
    return {entry.ends[0]: Lines.from_entry(entry) for entry in record.entries.values() if entry.shelf == SHELF}
