"""The one writer. It applies changesets in turn to the store and the view, and keeps the two in step."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple, TypeVar

from synaptide.core.draft import Draft
from synaptide.core.gate import pass_gate
from synaptide.core.overlays import Overlay, OverlayStage
from synaptide.core.read_write_lock import ReadWriteLock
from synaptide.core.view import Commit, Index, View
from synaptide.core.waiting import Needs, set_aside
from synaptide_adapters.stores.base import Query, Rows, Store, WriteConflict
from synaptide_schema import limits
from synaptide_schema.callers import LOCAL, Caller
from synaptide_schema.errors import Busy, Damaged, SynaptideError, Unavailable
from synaptide_schema.ids import loosely
from synaptide_schema.record import Changeset, Record

log = logging.getLogger(__name__)

T = TypeVar("T")
Plan = Callable[[Draft], T]
"""Drafts a change and gives the reply. It does no I/O and may be run more than once."""

_ATTEMPTS = 50
_MOST_UNSAVED_PLANS = 10_000


class _Saving(NamedTuple):
    """Unsaved changes that are on their way to the store, while later ones go on to the view."""

    done: Future[None]
    changes: Changeset
    plans: list[tuple[Plan[Any], Caller]]


class Writer:
    def __init__(self, store: Store, make_indexes: Callable[[], Iterable[Index]]) -> None:
        self.store = store
        self._make_indexes = make_indexes
        self._view_lock = ReadWriteLock()
        self._turn = threading.RLock()
        self._places = threading.BoundedSemaphore(limits.QUEUED_WRITES)
        self._signal_places = threading.BoundedSemaphore(limits.QUEUED_WRITES)
        """Apart from the others, so that events which nobody waits for cannot have a fact refused."""
        self._query_places = threading.BoundedSemaphore(limits.QUEUED_QUERIES)
        self._saver = ThreadPoolExecutor(1, "store")
        self._unsaved: Changeset | None = None
        self._unsaved_plans: list[tuple[Plan[Any], Caller]] = []
        self._unsaved_since = 0.0
        self._saving: _Saving | None = None
        self._in_doubt = False
        """Set when a write failed, so that the store may or may not hold it."""
        record = store.load()
        waiting = {} if store.is_shared else set_aside(record)
        self._view = View(record, make_indexes(), waiting=waiting)
        self._saved_revision = self._view.record.revision
        self._stage = OverlayStage(self._view)

    @contextlib.contextmanager
    def reading(self, caller: Caller = LOCAL, overlay: Overlay | None = None, needs: Needs = None) -> Iterator[View]:
        """The view, which stands still within the block. Neither write nor read again inside it."""
        self.take_in(needs)
        if not self._is_current():
            with self._turn:
                self._catch_up()
        with self._view_lock.shared():
            if self._stage.key == (overlay and overlay.key):
                yield self._view.seen_by(caller)
                return
        with contextlib.ExitStack() as stack:
            with self._turn:  # Until the view is held, or another checkout could switch it again.
                self._catch_up()
                self._show(overlay)
                stack.enter_context(self._view_lock.shared())
            yield self._view.seen_by(caller)

    @contextlib.contextmanager
    def glancing(self) -> Iterator[View]:
        """The view with whatever overlay is shown, for those who read only what no overlay changes."""
        if not self._is_current():
            with self._turn:
                self._catch_up()
        with self._view_lock.shared():
            yield self._view

    def write(
        self, plan: Plan[T], caller: Caller = LOCAL, dry_run: bool = False, overlay: Overlay | None = None
    ) -> tuple[T, Changeset]:
        """Apply the plan. When this returns, the change is durable."""
        with self.turn():
            for _ in range(_ATTEMPTS):
                with contextlib.suppress(WriteConflict), self._mending():
                    self.flush()
                    reply, changes = self._draft(self._for_the_record(plan, caller, overlay), caller)
                    if not dry_run and changes:
                        self._save_and_show(changes)
                    return reply, changes
        raise Busy("Other replicas keep writing first. Try again.")

    def write_soon(
        self, plan: Plan[T], caller: Caller = LOCAL, overlay: Overlay | None = None, needs: Needs = None
    ) -> T:
        """Apply the plan to the view now, and to the store at the next flush."""
        with _queued(self._signal_places, f"{limits.QUEUED_WRITES} events"), self._turn:
            self.take_in(needs)
            if len(self._unsaved_plans) >= _MOST_UNSAVED_PLANS:
                self.flush()
            self._catch_up()
            is_first = self._unsaved is None
            reply, commit = self._defer(self._for_the_record(plan, caller, overlay), caller)
            with self._view_lock.exclusive():
                commit()
            if is_first:
                self._unsaved_since = time.monotonic()
            return reply

    def flush(self) -> None:
        """Bring the store and the view level with each other."""
        with self._turn:
            self._finish_saving()
            for _ in range(_ATTEMPTS):
                self._catch_up()
                if self._unsaved is None:
                    return
                with contextlib.suppress(WriteConflict):
                    self._save(self._unsaved)
                    self._unsaved, self._unsaved_plans = None, []
                    return
        raise Busy("Other replicas keep writing first. Try again.")

    def flush_aside(self) -> None:
        """Like `flush`, but `write_soon` goes on meanwhile. A shared store may refuse a save, so there it waits."""
        with self._turn:
            if self.store.is_shared or self._in_doubt or self._saving or self._unsaved is None:
                self.flush()
                return
            saving = _Saving(self._saver.submit(self._save, self._unsaved), self._unsaved, self._unsaved_plans)
            self._saving, self._unsaved, self._unsaved_plans = saving, None, []
        saving.done.result()
        with self._turn:
            self._finish_saving()

    def _finish_saving(self) -> None:
        """One that has failed is left for `reload`, which can tell whether it arrived."""
        if self._saving and self._saving.done.exception():
            self._in_doubt = True
        else:
            self._saving = None

    def check_ready(self) -> None:
        """Raises `Unavailable` unless the view is level with the store, or can be brought so."""
        if self._in_doubt or not self._is_current():
            with self._turn:
                self._catch_up()

    @property
    def has_unsaved(self) -> bool:
        return self._unsaved is not None or self._saving is not None

    @property
    def unsaved_seconds(self) -> float:
        """For how long the view has shown something that the store does not hold."""
        with self._turn:
            return time.monotonic() - self._unsaved_since if self.has_unsaved else 0

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        """Holds other writers off."""
        with _queued(self._places, f"{limits.QUEUED_WRITES} writes"), self._turn:
            self.take_in(None)
            yield

    @property
    def waiting(self) -> list[str]:
        """The sources that are not in the view yet."""
        return list(self._view.waiting)

    def take_in(self, needs: Needs) -> None:
        """Brings these sources into the view, if they still wait."""
        for name in self.waiting if needs is None else map(loosely, needs) if self._view.waiting else ():
            if name in self._view.waiting:
                with self._turn:
                    self._take_in(name)

    def _take_in(self, name: str) -> None:
        view = self._view
        if (part := view.waiting.get(name)) is None:
            return
        self._show(None)
        self._stage.forget_drafts()
        part.revision = view.record.revision
        commit = view.prepare(Changeset(Record(revision=part.revision), part))
        with self._view_lock.exclusive():
            view.waiting = {name: other for name, other in view.waiting.items() if other is not part}
            commit()

    def mend_store(self) -> bool:
        """If the store was damaged while the service ran, writes it anew from memory. Says whether it was."""
        try:
            self.store.check()
        except Damaged as damage:
            log.warning("%s. It is written anew from memory.", damage)
            with self.turn():
                wait([self._saving.done] if self._saving else [])
                self._show(None)
                self.store.replace(self._view.record)
                self._saving, self._unsaved, self._unsaved_plans = None, None, []
                self._saved_revision = self._view.record.revision
            return True
        return False

    def query(self, query: Query) -> Rows:
        """Run a caller's Cypher on all that has been written so far."""
        with _queued(self._query_places, f"{limits.QUEUED_QUERIES} queries"):
            with self._mending():
                return self._ask(query)
            return self._ask(query)

    def _ask(self, query: Query) -> Rows:
        if self.has_unsaved:
            self.flush()
        return self.store.query(query)

    @contextlib.contextmanager
    def _mending(self) -> Iterator[None]:
        """Swallows a failure whose cause was damage that is now mended, so that the block can be tried again."""
        try:
            yield
        except Unavailable:
            if not self.mend_store():
                raise

    def reload(self) -> None:
        """Make the view anew from the store."""
        with self._turn:
            wait([self._saving.done] if self._saving else [])
            record = self.store.load()
            view = View(record, self._make_indexes(), erases=record.erasures != self._view.record.erasures)
            with self._view_lock.exclusive():
                # What was being saved when the store failed may have arrived. Then it must not count twice.
                if self._unsaved is not None and _holds(view.record, self._unsaved):
                    self._unsaved_plans = []
                if self._saving and not _holds(view.record, self._saving.changes):
                    self._unsaved_plans = self._saving.plans + self._unsaved_plans
                self._saving = None
                self._view, self._stage, self._in_doubt = view, OverlayStage(view), False
                self._replay()

    def close(self) -> None:
        with self._turn:
            try:
                if not self.mend_store() and self.has_unsaved:
                    self.flush()
            finally:
                self._saver.shutdown()
                self.store.close()

    def _show(self, overlay: Overlay | None) -> None:
        if self._stage.key != (overlay and overlay.key):
            with self._view_lock.exclusive():
                self._stage.switch(overlay)

    def _for_the_record(self, plan: Plan[T], caller: Caller, overlay: Overlay | None) -> Plan[T]:
        """Runs the plan on the overlay, if there is one, and leaves the view without any."""
        if overlay:
            self._show(overlay)
            draft = Draft(self._view.seen_by(caller))
            plan = self._stage.for_the_record(draft, plan(draft))
        self._show(None)
        return plan

    def _draft(self, plan: Plan[T], caller: Caller) -> tuple[T, Changeset]:
        draft = Draft(self._view.seen_by(caller))
        reply = plan(draft)
        pass_gate(draft)
        if changes := draft.changeset():
            self._stage.forget_drafts()
        return reply, changes

    def _defer(self, plan: Plan[T], caller: Caller) -> tuple[T, Commit]:
        reply, changes = self._draft(plan, caller)
        if not changes:
            return reply, lambda: None
        commit = self._view.prepare(changes)
        self._unsaved_plans.append((plan, caller))
        if self._unsaved is None:
            self._unsaved = changes
        else:
            self._unsaved.absorb(changes)
        return reply, commit

    def _save(self, changes: Changeset) -> None:
        try:
            self.store.apply(changes)
            self._saved_revision = changes.new.revision
        except Unavailable:
            self._in_doubt = True
            raise

    def _save_and_show(self, changes: Changeset) -> None:
        if self.store.is_shared:  # Another replica may write first, and what was prepared cannot be taken back.
            self._save(changes)
        saved = None if self.store.is_shared else self._saver.submit(self._save, changes)
        try:
            try:
                commit = self._view.prepare(changes)
            finally:
                if saved:
                    saved.result()
            with self._view_lock.exclusive():
                commit()
        except BaseException:
            self._in_doubt = True
            raise

    def _is_current(self) -> bool:
        if not self.store.is_shared:
            return True
        revision = self.store.revision()
        return revision == self._saved_revision and self._view.record.revision >= revision

    def _catch_up(self) -> None:
        if self._in_doubt:
            self.mend_store()
            self.reload()
        if self._is_current():
            return
        news = self.store.changes_since(self._saved_revision)
        if news is None:
            self.reload()
            return
        with self._view_lock.exclusive():
            self._stage.switch(None)
            self._stage.forget_drafts()
            if self._unsaved is not None:
                self._view.prepare(self._unsaved.inverse())()
            for changes in news:
                self._view.prepare(changes.against(self._view.record))()
            self._replay()

    def _replay(self) -> None:
        """Plan the unsaved signals again, on a view that is level with the store."""
        self._saved_revision = self._view.record.revision
        plans, self._unsaved, self._unsaved_plans = self._unsaved_plans, None, []
        for plan, caller in plans:
            with contextlib.suppress(SynaptideError):  # What it was about may have gone meanwhile.
                self._defer(plan, caller)[1]()


@contextlib.contextmanager
def _queued(places: threading.BoundedSemaphore, waiting: str) -> Iterator[None]:
    if not places.acquire(blocking=False):
        raise Busy(f"{waiting} are waiting already. Try again shortly, or send fewer and larger ones.")
    try:
        yield
    finally:
        places.release()


def _holds(record: Record, changes: Changeset) -> bool:
    arrived = all(record.tables[type(row)].get(row.identity) == row for row in changes.new)
    return arrived and record.revision >= changes.new.revision
