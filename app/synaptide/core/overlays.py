"""Shows a checkout its own files, as a layer over the view that no other checkout sees.

An overlay is planned like any write, but its changeset is never stored and never applied to the shared view. The work
is kept for as long as it stays valid, in three steps that each cost less than the one before:

1. The plan says how the checkout's code differs. It is made again only when the source's stored code changes.
2. The code layer is the view with that plan on top. It is made again after any write but learning.
3. The learning layer moves synapses and uses to the nodes that the checkout renamed, added or removed. It is made
   again after every write, and most overlays need none.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Any, NamedTuple, Self, TypeVar, get_args

from synaptide.core.draft import RELATIONS, Draft
from synaptide.core.gate import pass_gate
from synaptide.core.view import Commit, View
from synaptide_schema.callers import Caller
from synaptide_schema.entries import ErasedEdge, ErasedText, LearningProgress, LiveFile, PersonalEntry
from synaptide_schema.ids import FILES
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Erasure, Parked, Row, Synapse, Tombstone, renamed

T = TypeVar("T")
_OVERLAYS_KEPT = 24
_LEARNED = (Synapse, LearningProgress, *get_args(PersonalEntry))
"""These kinds of row change with nearly every step of an agent, and no plan for code depends on them."""
_LEARNED_RELATIONS = tuple(kind for kind in RELATIONS if kind in _LEARNED)


class Overlay(NamedTuple):
    source: str
    key: Hashable
    """Two overlays have the same key if they show the same versions of the same files."""
    paths: Collection[str]
    """The files in which the checkout differs from the source."""
    plan: Callable[[Draft], Mapping[str, str]]
    """Drafts the difference, and returns the new id of each symbol that the checkout has renamed."""


class _Plan(NamedTuple):
    changes: Changeset
    """The difference, without the learned rows."""
    renamed_symbols: Mapping[str, str]
    new_ids: Mapping[str, str]
    """The new id of everything that was renamed, including files that were known only from use."""
    moved: set[str]
    """The ids that are in use only with the overlay, or only without it."""

    def conflicts_with(self, changes: Changeset) -> bool:
        """Tells whether a write has changed a row of this plan, or has attached a row to one of the moved ids."""
        for row in (*changes.old, *changes.new):
            is_planned = any(row.identity in side.tables[type(row)] for side in (self.changes.old, self.changes.new))
            is_attached = not self.moved.isdisjoint(getattr(row, "ends", ()))
            if (is_planned or is_attached) and not _is_learned(row):
                return True
        return False


class _Layers:
    """Holds what has been worked out for one overlay. A part is None when it has to be worked out again."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.lock = threading.Lock()
        self.plan: _Plan | None = None
        self.with_code: View | None = None
        self.with_learning: View | None = None


class Overlays:
    """Keeps the layers of the overlays that were used last. It is an index, so that it hears of every write."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, _Layers] = OrderedDict()
        self._lock = threading.Lock()

    def view_through(self, view: View, overlay: Overlay) -> View:
        """Returns the view as the overlay's checkout sees it. The shared view must not change during the call."""
        return self._work_out(view, overlay)[1]

    def draft_through(
        self, view: View, overlay: Overlay, plan: Callable[[Draft], T], caller: Caller
    ) -> Callable[[Draft], T]:
        """Runs a plan on what the checkout sees, and returns a plan that makes the same change to the record.

        A link to a symbol that the checkout has renamed goes to the stored id. A link to a new symbol is parked.
        """
        overlay_plan, layer = self._work_out(view, overlay)
        draft = Draft(layer.seen_by(caller))
        reply = plan(draft)
        stored_ids = {new: old for old, new in overlay_plan.renamed_symbols.items()}

        def with_stored_ids(row: Any) -> Row:
            return renamed(row, lambda id: stored_ids.get(id, id)) if type(row) in RELATIONS else row

        dropped = [with_stored_ids(row) for row in draft.dropped_rows()]
        put = [with_stored_ids(row) for row in draft.put_rows()]

        def on_the_record(record_draft: Draft) -> T:
            for row in dropped:
                record_draft.drop(row)
            record_draft.put_all(put)
            return reply

        return on_the_record

    def _work_out(self, view: View, overlay: Overlay) -> tuple[_Plan, View]:
        with self._lock:
            layers = self._kept.setdefault(overlay.key, _Layers(overlay.source))
            self._kept.move_to_end(overlay.key)
            if len(self._kept) > _OVERLAYS_KEPT:
                self._kept.popitem(last=False)
        with layers.lock:
            if layers.plan is None:
                layers.plan = _make_plan(view, overlay)
            if layers.with_code is None:
                layers.with_code = view.layered(layers.plan.changes)
                layers.with_code.overlaid = {(overlay.source, path) for path in overlay.paths}
            if layers.with_learning is None:
                layers.with_learning = _with_learning_moved(view, layers.with_code, layers.plan)
                layers.with_learning.record.revision = view.record.revision
            return layers.plan, layers.with_learning

    def prepare(self, view: View, changes: Changeset) -> Commit:
        def commit() -> None:
            if not self._kept:
                return
            is_only_learning = all(map(_is_learned, (*changes.old, *changes.new)))
            changed_sources = _sources_with_changed_code(changes)
            forgets = changes.has(Tombstone, Erasure, ErasedEdge, ErasedText)
            for key, layers in list(self._kept.items()):
                layers.with_learning = None
                if is_only_learning:
                    continue
                layers.with_code = None
                has_changed_code = forgets or layers.source in changed_sources or FILES in changed_sources
                if has_changed_code or (layers.plan and layers.plan.conflicts_with(changes)):
                    del self._kept[key]

        return commit

    def layered(self, changes: Changeset) -> Self:
        return self


def _is_learned(row: Row) -> bool:
    return isinstance(row.row if isinstance(row, Parked) else row, _LEARNED)


def _sources_with_changed_code(changes: Changeset) -> set[str]:
    sources: set[str] = set()
    for side in (changes.old, changes.new):
        for table in (side.nodes, side.edges, side.table(LiveFile)):
            sources.update(row.source for row in table.values())
    return sources


def _make_plan(view: View, overlay: Overlay) -> _Plan:
    draft = Draft(view)
    renamed_symbols = overlay.plan(draft)
    pass_gate(draft)
    whole = draft.changeset()
    old, new = (Record(row for row in side if not _is_learned(row)) for side in (whole.old, whole.new))
    moved = (old.nodes.keys() ^ new.nodes.keys()) | draft.new_ids.keys()
    return _Plan(Changeset(old, new), renamed_symbols, draft.new_ids, moved)


def _with_learning_moved(view: View, with_code: View, plan: _Plan) -> View:
    """Returns the code layer with the learned rows of the moved ids renamed, parked or brought back."""
    parked = (each.row for each in view.at_any(Parked, plan.moved) if _is_learned(each))
    rows = {*parked, *(row for kind in _LEARNED_RELATIONS for row in view.at_any(kind, plan.moved))}
    if not rows:
        return with_code
    draft = Draft(with_code)
    draft.move(rows, plan.new_ids)
    return with_code.layered(draft.changeset())
