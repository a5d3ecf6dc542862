"""When a fact was last re-linked, by which two brains tell whose links are the newer."""

from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide_schema.rows import Entry

SHELF = "relinked"


def relinked_at(view: View, id: str) -> float | None:
    entry = view.record.entries.get((SHELF, "", (id,)))
    return float(entry.data) if entry else None


def set_relinked_at(draft: Draft, id: str, at: float | None) -> None:
    """None says that its links are those that it was written with."""
    entry = Entry(SHELF, "", (id,), str(at))
    if at is not None:
        draft.put(entry)
    elif draft.get(Entry, entry.identity):
        draft.drop(entry)
