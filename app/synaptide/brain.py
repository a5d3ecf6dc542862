"""A brain: its parts, put together, as one caller sees them. Use cases are functions that take one."""

import dataclasses
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

import filelock

from synaptide.agents.conversations import Conversations
from synaptide.core.keeper import Keeper, Plan, T
from synaptide.core.view import Index, View
from synaptide.learning.briefs import Briefs
from synaptide.learning.cue_vectors import CueTexts
from synaptide.learning.memory import Memory
from synaptide.operations.aftermath import audit_entry, reach_backups
from synaptide.retrieval.index import Indexer
from synaptide.retrieval.spreading import Neighbours
from synaptide.settings import Settings
from synaptide_adapters.audit_file import AuditFile
from synaptide_adapters.data_folder import DataFolder
from synaptide_adapters.own_backups import OwnBackups
from synaptide_adapters.stores.opening import open_store
from synaptide_migrations import ledger
from synaptide_schema.callers import LOCAL, Caller
from synaptide_schema.errors import Conflict, Damaged, NotAllowed, Unavailable
from synaptide_schema.rows import Entry


@dataclasses.dataclass(frozen=True)
class Brain:
    settings: Settings
    folder: DataFolder
    keeper: Keeper
    audit: AuditFile
    backups: OwnBackups
    caller: Caller = LOCAL
    briefs: Briefs = dataclasses.field(default_factory=Briefs)
    conversations: Conversations = dataclasses.field(default_factory=Conversations)
    cue_texts: CueTexts = dataclasses.field(default_factory=CueTexts)
    unsaved_queries: deque[Entry] = dataclasses.field(default_factory=deque)

    def acting_for(self, caller: Caller) -> "Brain":
        return self if caller == self.caller else dataclasses.replace(self, caller=caller)

    def reading(self) -> AbstractContextManager[View]:
        """The view, which stands still within the block. Neither write nor read again inside it."""
        return self.keeper.reading(self.caller)

    def write(self, action: str, plan: Plan[T], dry_run: bool = False) -> T:
        """Apply a plan durably. `action` names it in messages and in the audit log."""
        self.caller.require("write", action)
        reply, changes = self.keeper.write(plan, self.caller, dry_run)
        if changes and not dry_run:
            self.audit.append(audit_entry(self.caller, action, changes))
        if changes.erases and not dry_run:
            reach_backups(self.keeper, self.backups)
        return reply

    def write_soon(self, action: str, plan: Plan[T]) -> T:
        """Apply a learning signal: seen at once, and on disk within two seconds."""
        self.caller.require("write", action)
        return self.keeper.write_soon(plan, self.caller)

    def roots(self) -> list[Path]:
        return [*(root.resolve() for root in self.settings.roots), *self.folder.roots()]

    def under_a_root(self, path: Path) -> Path:
        """The real path, links followed, if the service may read there."""
        real = path.resolve()
        if not any(real.is_relative_to(root) for root in self.roots()):
            raise NotAllowed(f"{path} is outside the service's roots. Start it with --root, or upload the graph.")
        return real


@contextmanager
def open_brain(settings: Settings) -> Iterator[Brain]:
    folder = DataFolder(settings.data)
    with ExitStack() as stack:
        stack.enter_context(holding(folder))
        ledger.migrate(folder.path)
        backups = OwnBackups(folder.path)
        stack.enter_context(_naming_the_way_back(backups))
        indexer = Indexer(settings, folder.path)
        stack.callback(indexer.close)
        store = open_store(settings.store, folder.record)

        def make_indexes() -> list[Index]:
            return [indexer.new_index(), Memory(), Neighbours()]

        try:
            keeper = Keeper(store, make_indexes)
        except BaseException:
            store.close()
            raise
        stack.callback(keeper.close)
        yield Brain(settings, folder, keeper, AuditFile(folder.path), backups)


@contextmanager
def _naming_the_way_back(backups: OwnBackups) -> Iterator[None]:
    try:
        yield
    except Damaged as damage:
        newest = next(reversed(backups.files()), "YOUR_BACKUP")
        raise Damaged(
            f"The brain is damaged, and was left as it is: {str(damage).rstrip('.')}. "
            f"To go back to a backup, run `synaptide backup restore --force {newest}`."
        ) from None


@contextmanager
def holding(folder: DataFolder) -> Iterator[None]:
    """Keeps every other service out of the data folder."""
    lock = filelock.FileLock(folder.lock, thread_local=False)
    try:
        ledger.applied(folder.path)
        folder.create()
        lock.acquire(timeout=0)
    except filelock.Timeout:
        raise Conflict(
            f"Another Synaptide service is using {folder.path}. Run `synaptide stop`, or pass another --data."
        ) from None
    except OSError as error:
        raise Unavailable(f"{folder.path} cannot be the data folder: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()
