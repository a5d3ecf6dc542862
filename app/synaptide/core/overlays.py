"""Shows one checkout's own files in the view for as long as that checkout is asking.

An overlay is a changeset that is applied to the view and later taken back, so every index and feature sees it without
knowing of it. It costs what differs, however large the source is.
"""

from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Any, NamedTuple, TypeVar

from synaptide.core.draft import RELATIONS, Draft
from synaptide.core.gate import pass_gate
from synaptide.core.view import View
from synaptide_schema.record import Changeset
from synaptide_schema.rows import Row, renamed

T = TypeVar("T")
_KEPT = 8


class Overlay(NamedTuple):
    key: Hashable
    """The same for overlays that show the same files."""
    files: Collection[tuple[str, str]]
    """The source and path of each file that differs."""
    plan: Callable[[Draft], Mapping[str, str]]
    """Drafts the difference, and gives the new id of each item that it renames."""


class _Drafted(NamedTuple):
    changes: Changeset
    new_ids: Mapping[str, str]


class OverlayStage:
    """For the writer, which calls it in its turn and holds readers off during `switch`."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.key: Hashable = None
        """Of the overlay that is shown."""
        self._shown: _Drafted | None = None
        self._drafted: dict[Hashable, _Drafted] = {}
        """Good until the record changes. Checkouts that ask in turn then need no new plan."""

    def forget_drafts(self) -> None:
        self._drafted.clear()

    def switch(self, overlay: Overlay | None) -> None:
        view = self._view
        if self._shown:
            view.prepare(self._shown.changes.inverse())()
        self.key, self._shown, view.overlaid = None, None, ()
        if overlay:
            drafted = self._drafted.pop(overlay.key, None) or self._draft(overlay)
            self._drafted = dict([*self._drafted.items(), (overlay.key, drafted)][-_KEPT:])
            view.prepare(drafted.changes)()
            self.key, self._shown, view.overlaid = overlay.key, drafted, overlay.files

    def _draft(self, overlay: Overlay) -> _Drafted:
        new_ids = overlay.plan(draft := Draft(self._view))
        pass_gate(draft)
        changes = draft.changeset()
        changes.new.revision, changes.is_overlay = changes.old.revision, True
        return _Drafted(changes, new_ids)

    def for_the_record(self, draft: Draft, reply: T) -> Callable[[Draft], T]:
        """A plan that does to the record what this draft did to the overlay that is shown.

        A link to a symbol that the overlay renamed goes to its stored id. One to a new symbol waits for it.
        """
        stored_ids = {new: old for old, new in self._shown.new_ids.items()} if self._shown else {}

        def stored(row: Any) -> Row:
            return renamed(row, lambda id: stored_ids.get(id, id)) if type(row) in RELATIONS else row

        dropped, put = ([stored(row) for row in rows] for rows in draft.rows())

        def plan(on_record: Draft) -> T:
            for row in dropped:
                on_record.drop(row)
            on_record.put_all(put)
            return reply

        return plan
