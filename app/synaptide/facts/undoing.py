"""Keeps what confirming or re-linking a fact has replaced, so that the last of those can be taken back."""

from typing import Any, cast

import orjson

from synaptide.core.draft import Draft
from synaptide.facts.change_marks import later_than
from synaptide.facts.relink_times import note_relinking
from synaptide_schema.codec import as_tuples
from synaptide_schema.entries import Compatible, Evidence, Excerpt, OnBranch, Replaced, Rule
from synaptide_schema.errors import Conflict
from synaptide_schema.rows import Fact, Link

Settled = Link | Evidence | Excerpt | OnBranch | Compatible | Rule
_KINDS: dict[str, Any] = {kind.__name__: kind for kind in (Link, Evidence, Excerpt, OnBranch, Compatible, Rule)}
_ENDS = ("start", "end", "ends")


def note_for_undoing(draft: Draft, fact: Fact, action: str) -> None:
    """Call this when the draft has all the changes of the action. One that changes nothing leaves the last in place."""
    touched = [cast(Settled, row) for row in (*draft.put_rows(), *draft.dropped_rows()) if type(row).__name__ in _KINDS]
    notes = []
    for row in touched:
        before = draft.view.stored(type(row), row.identity)
        if before != draft.get(type(row), row.identity):
            fields = {name: value for name, value in before._asdict().items() if name not in _ENDS} if before else None
            data = "" if fields is None else orjson.dumps(fields).decode()
            notes.append(Replaced((fact.id, *row.ends), action, type(row).__name__, data))
    if notes:
        drop_notes(draft, fact.id)
        draft.put_all(notes)


def drop_notes(draft: Draft, id: str) -> None:
    """Call this when a fact's links or evidence are set in a way that cannot be undone."""
    for note in _notes(draft, id):
        draft.drop(note)


def undo(draft: Draft, fact: Fact, action: str) -> None:
    """What is brought back counts as the newest, so that the next `publish` undoes the action for teammates too."""
    notes = _notes(draft, fact.id)
    if not notes or notes[0].action != action:
        raise Conflict(f"There is no `{action}` to undo for {fact.id}. Only the last `confirm` or `relink` can be.")
    drop_notes(draft, fact.id)
    for note in notes:
        kind, ends = _KINDS[note.table], note.ends[1:]
        if not note.data:
            draft.discard(kind, ends[0] if kind is OnBranch else ends)
            continue
        fields = {name: as_tuples(value) for name, value in orjson.loads(note.data).items()}
        row: Settled = Link(*ends) if kind is Link else kind(ends, **fields)
        if isinstance(row, Evidence):
            row = row._replace(confirmed_at=later_than(draft.get(Evidence, ends)))
        draft.put(row)
    if any(note.table == Link.__name__ for note in notes):
        note_relinking(draft, fact)


def _notes(draft: Draft, id: str) -> list[Replaced]:
    return [note for note in draft.attached(id, [Replaced]) if note.ends[0] == id]
