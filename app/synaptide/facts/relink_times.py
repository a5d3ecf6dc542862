"""When a fact was last re-linked, by which two brains tell whose links are the newer."""

from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide_schema.entries import RelinkTime
from synaptide_schema.rows import Fact
from synaptide_schema.times import now


def relinked_at(view: View, id: str) -> float | None:
    entry = view.get(RelinkTime, id)
    return entry.at if entry else None


def set_relinked_at(draft: Draft, id: str, at: float | None) -> None:
    """None says that its links are those that it was written with."""
    if at is None:
        draft.discard(RelinkTime, id)
    else:
        draft.put(RelinkTime((id,), at))


def note_relinking(draft: Draft, fact: Fact) -> None:
    """It must count as later than the links that it replaces, even if a teammate's clock is ahead."""
    set_relinked_at(draft, fact.id, max(now(), (relinked_at(draft.view, fact.id) or fact.at) + 1))
