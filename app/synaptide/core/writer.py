"""The writer applies one changeset at a time to the store and to the view, and keeps the two the same."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple, TypeVar

from synaptide.core.draft import Draft
from synaptide.core.gate import pass_gate
from synaptide.core.overlays import Overlay, Overlays
from synaptide.core.read_write_lock import ReadWriteLock
from synaptide.core.view import Commit, Index, View
from synaptide.core.waiting import Needs, set_aside
from synaptide_adapters.stores.base import Query, Rows, Store, WriteConflict
from synaptide_schema import limits
from synaptide_schema.callers import LOCAL, Caller
from synaptide_schema.entries import ErasedText
from synaptide_schema.errors import Busy, Damaged, SynaptideError, Unavailable
from synaptide_schema.ids import loosely
from synaptide_schema.record import Changeset, Record

log = logging.getLogger(__name__)

T = TypeVar("T")
Plan = Callable[[Draft], T]
"""A plan drafts a change and returns the reply for the caller. It does no I/O, and may be run more than once."""

_ATTEMPTS = 50
_MOST_UNSAVED_PLANS = 10_000
_OTHERS_WRITE_FIRST = "Other replicas keep writing first. Try again."


class _BackgroundSave(NamedTuple):
    """Holds changes that are being written to the store by another thread."""

    done: Future[None]
    changes: Changeset
    plans: list[tuple[Plan[Any], Caller]]


class Writer:
    """Applies every change to the store and to the view, one at a time.

    There are two kinds of write. `write` is on disk when it returns. `write_soon` changes the view at once, and its
    change stays *unsaved* until the next `flush`.
    """

    def __init__(self, store: Store, make_indexes: Callable[[], Iterable[Index]]) -> None:
        self.store = store
        self._make_indexes = make_indexes
        self._view_lock = ReadWriteLock()
        """Readers share it. It is held exclusively only for the moment in which a change becomes visible."""
        self._turn = threading.RLock()
        """Only the thread that holds it may write."""
        self._write_queue = threading.BoundedSemaphore(limits.QUEUED_WRITES)
        self._event_queue = threading.BoundedSemaphore(limits.QUEUED_WRITES)
        """Events have a queue of their own, so that a flood of them cannot get a fact refused."""
        self._query_queue = threading.BoundedSemaphore(limits.QUEUED_QUERIES)
        self._saver = ThreadPoolExecutor(1, "store")
        self._unsaved: Changeset | None = None
        self._unsaved_plans: list[tuple[Plan[Any], Caller]] = []
        self._unsaved_since = 0.0
        self._background_save: _BackgroundSave | None = None
        self._in_doubt = False
        """True after a write has failed, when the store may or may not hold it."""
        record = store.load()
        self._view = self._new_view(record, waiting={} if store.is_shared else set_aside(record))
        self._saved_revision = self._view.record.revision

    def _new_view(self, record: Record, erases: bool = False, waiting: Mapping[str, Record] = {}) -> View:
        return View(record, [*self._make_indexes(), Overlays()], erases, waiting)

    @contextlib.contextmanager
    def reading(self, caller: Caller = LOCAL, overlay: Overlay | None = None, needs: Needs = None) -> Iterator[View]:
        """Yields the view, which does not change within the block. Neither write nor call this again inside it.

        Soon after a start this waits until the sources in `needs` are indexed. The default is all of them.
        """
        self.take_in(needs)
        if not self._is_current():
            with self._turn:
                self._catch_up()
        with self._view_lock.shared():
            view = self._view.index(Overlays).view_through(self._view, overlay) if overlay else self._view
            yield view.seen_by(caller)

    def write(
        self, plan: Plan[T], caller: Caller = LOCAL, dry_run: bool = False, overlay: Overlay | None = None
    ) -> tuple[T, Changeset]:
        """Applies the plan, and returns its reply and its changeset once the change is on disk."""
        with self.turn():
            for _ in range(_ATTEMPTS):
                with contextlib.suppress(WriteConflict), self._retrying_after_repair():
                    self.flush()
                    reply, changes = self._draft(self._for_the_record(plan, caller, overlay), caller)
                    if not dry_run and changes:
                        self._save_and_show(changes)
                    return reply, changes
        raise Busy(_OTHERS_WRITE_FIRST)

    def write_soon(
        self, plan: Plan[T], caller: Caller = LOCAL, overlay: Overlay | None = None, needs: Needs = None
    ) -> T:
        """Applies the plan to the view now, and leaves it for the next flush to write to the store."""
        with _queued(self._event_queue, f"{limits.QUEUED_WRITES} events"), self._turn:
            self.take_in(needs)
            if len(self._unsaved_plans) >= _MOST_UNSAVED_PLANS:
                self.flush()
            self._catch_up()
            if self._unsaved is None:
                self._unsaved_since = time.monotonic()
            reply, commit = self._add_to_unsaved(self._for_the_record(plan, caller, overlay), caller)
            with self._view_lock.exclusive():
                commit()
            return reply

    def flush(self) -> None:
        """Writes the unsaved changes to the store, and reads what other replicas have written."""
        with self._turn:
            self._finish_background_save()
            for _ in range(_ATTEMPTS):
                self._catch_up()
                if self._unsaved is None:
                    return
                with contextlib.suppress(WriteConflict):
                    self._save(self._unsaved)
                    self._unsaved, self._unsaved_plans = None, []
                    return
        raise Busy(_OTHERS_WRITE_FIRST)

    def flush_aside(self) -> None:
        """Does the same as `flush`, but lets other threads call `write_soon` while the store writes.

        A shared store may refuse the changes, and then they must be planned again. So there it is a plain flush.
        """
        with self._turn:
            if self.store.is_shared or self._in_doubt or self._background_save or self._unsaved is None:
                self.flush()
                return
            done = self._saver.submit(self._save, self._unsaved)
            self._background_save = _BackgroundSave(done, self._unsaved, self._unsaved_plans)
            self._unsaved, self._unsaved_plans = None, []
        done.result()
        with self._turn:
            self._finish_background_save()

    def _finish_background_save(self) -> None:
        """Waits for the save that is under way. One that failed is left for `reload` to check against the store."""
        if self._background_save and self._background_save.done.exception():
            self._in_doubt = True
        else:
            self._background_save = None

    def _wait_for_background_save(self) -> None:
        if self._background_save:
            wait([self._background_save.done])

    def check_ready(self) -> None:
        """Raises `Unavailable` if the view differs from the store and cannot be brought up to date."""
        if self._in_doubt or not self._is_current():
            with self._turn:
                self._catch_up()

    @property
    def has_unsaved(self) -> bool:
        return self._unsaved is not None or self._background_save is not None

    @property
    def unsaved_seconds(self) -> float:
        """How long the view has been showing a change that the store does not hold yet."""
        with self._turn:
            return time.monotonic() - self._unsaved_since if self.has_unsaved else 0

    @contextlib.contextmanager
    def turn(self, needs: Needs = None) -> Iterator[None]:
        """Keeps all other threads from writing until the block ends."""
        with _queued(self._write_queue, f"{limits.QUEUED_WRITES} writes"), self._turn:
            self.take_in(needs)
            yield

    @property
    def waiting(self) -> list[str]:
        """The names of the sources that have not been indexed yet since the start."""
        return list(self._view.waiting)

    def take_in(self, needs: Needs) -> None:
        """Indexes those of these sources that are still waiting. None stands for all sources."""
        if not self._view.waiting:
            return
        names = self.waiting if needs is None else [loosely(name) for name in needs]
        for name in names:
            if name in self._view.waiting:
                with self._turn:
                    self._take_in(name)

    def _take_in(self, name: str) -> None:
        view = self._view
        rows = view.waiting.get(name)
        if rows is None:
            return
        rows.revision = view.record.revision
        commit = view.prepare(Changeset(Record(revision=rows.revision), rows))
        with self._view_lock.exclusive():
            view.waiting = {name: other for name, other in view.waiting.items() if other is not rows}
            commit()

    def mend_store(self) -> bool:
        """Writes the store again from memory if it was damaged while the service ran. Returns whether it was."""
        try:
            self.store.check()
        except Damaged as damage:
            log.warning("%s. It is written anew from memory.", damage)
            with self.turn():
                self._wait_for_background_save()
                self.store.replace(self._view.record)
                self._background_save, self._unsaved, self._unsaved_plans = None, None, []
                self._saved_revision = self._view.record.revision
            return True
        return False

    def query(self, query: Query) -> Rows:
        """Runs a caller's Cypher on everything that has been written so far, unsaved changes included."""
        with _queued(self._query_queue, f"{limits.QUEUED_QUERIES} queries"):
            with self._retrying_after_repair():
                return self._flush_and_query(query)
            return self._flush_and_query(query)

    def _flush_and_query(self, query: Query) -> Rows:
        if self.has_unsaved:
            self.flush()
        return self.store.query(query)

    @contextlib.contextmanager
    def _retrying_after_repair(self) -> Iterator[None]:
        """If the block fails because the store is damaged, repairs the store and goes on after the block."""
        try:
            yield
        except Unavailable:
            if not self.mend_store():
                raise

    def reload(self) -> None:
        """Builds the view again from the store, and applies the unsaved plans to it again."""
        with self._turn:
            self._wait_for_background_save()
            record = self.store.load()
            view = self._new_view(record, erases=_erasures_in(record) != _erasures_in(self._view.record))
            with self._view_lock.exclusive():
                # A save that reported a failure may have reached the store all the same. It must not count twice.
                if self._unsaved is not None and _contains(view.record, self._unsaved):
                    self._unsaved_plans = []
                if self._background_save and not _contains(view.record, self._background_save.changes):
                    self._unsaved_plans = self._background_save.plans + self._unsaved_plans
                self._background_save = None
                self._view, self._in_doubt = view, False
                self._replay_unsaved_plans()

    def close(self) -> None:
        with self._turn:
            try:
                if not self.mend_store() and self.has_unsaved:
                    self.flush()
            finally:
                self._saver.shutdown()
                self.store.close()

    def _for_the_record(self, plan: Plan[T], caller: Caller, overlay: Overlay | None) -> Plan[T]:
        """Returns the plan itself or, for a caller with an overlay, a plan that does the same to the record."""
        if overlay is None:
            return plan
        return self._view.index(Overlays).draft_through(self._view, overlay, plan, caller)

    def _draft(self, plan: Plan[T], caller: Caller) -> tuple[T, Changeset]:
        draft = Draft(self._view.seen_by(caller))
        reply = plan(draft)
        pass_gate(draft)
        return reply, draft.changeset()

    def _add_to_unsaved(self, plan: Plan[T], caller: Caller) -> tuple[T, Commit]:
        """Returns the plan's reply, and the step that makes its change visible."""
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
        """Writes the changes to the store and applies them to the view.

        The embedded store writes while the indexes prepare. A shared store must write first, since it may refuse the
        changeset, and preparing cannot be undone.
        """
        saving = None
        if self.store.is_shared:
            self._save(changes)
        else:
            saving = self._saver.submit(self._save, changes)
        try:
            try:
                commit = self._view.prepare(changes)
            finally:
                if saving:
                    saving.result()
            with self._view_lock.exclusive():
                commit()
        except BaseException:
            self._in_doubt = True
            raise

    def _is_current(self) -> bool:
        """Tells whether the view has everything that other replicas have written."""
        if not self.store.is_shared:
            return True
        revision = self.store.revision()
        return revision == self._saved_revision and self._view.record.revision >= revision

    def _catch_up(self) -> None:
        """Brings the view up to date with the store, after a failed write or after another replica's write."""
        if self._in_doubt:
            self.mend_store()
            self.reload()
        if self._is_current():
            return
        deltas = self.store.changes_since(self._saved_revision)
        if deltas is None:
            self.reload()
            return
        with self._view_lock.exclusive():
            if self._unsaved is not None:
                self._view.prepare(self._unsaved.inverse())()
            for delta in deltas:
                self._view.prepare(delta.against(self._view.record))()
            self._replay_unsaved_plans()

    def _replay_unsaved_plans(self) -> None:
        """Runs the unsaved plans again. The view must hold exactly what the store holds."""
        self._saved_revision = self._view.record.revision
        plans = self._unsaved_plans
        self._unsaved, self._unsaved_plans = None, []
        for plan, caller in plans:
            with contextlib.suppress(SynaptideError):  # The item that the plan was about may be gone by now.
                _, commit = self._add_to_unsaved(plan, caller)
                commit()


@contextlib.contextmanager
def _queued(queue: threading.BoundedSemaphore, description: str) -> Iterator[None]:
    """Takes a place in the queue for the block, or refuses at once if the queue is full."""
    if not queue.acquire(blocking=False):
        raise Busy(f"{description} are waiting already. Try again shortly, or send fewer and larger ones.")
    try:
        yield
    finally:
        queue.release()


def _contains(record: Record, changes: Changeset) -> bool:
    """Tells whether the changeset has been applied to the record."""
    has_its_rows = all(record.tables[type(row)].get(row.identity) == row for row in changes.new)
    return has_its_rows and record.revision >= changes.new.revision


def _erasures_in(record: Record) -> tuple[object, ...]:
    return record.erasures, record.table(ErasedText)
