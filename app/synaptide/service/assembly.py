"""Opens a brain: its folder, store, indexes and the state that features keep in memory."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import filelock

from synaptide.admin.after_write import after_write
from synaptide.admin.upgrading import upgrade_store
from synaptide.admin.way_back import with_way_back
from synaptide.briefs.conversations import Conversations
from synaptide.briefs.review import KnownRivals
from synaptide.code.evidence.places import PlaceIndex
from synaptide.code.live.earlier_texts import EarlierTexts
from synaptide.code.live.folders import Folders
from synaptide.code.live.index import LiveIndex
from synaptide.code.live.sent_files import SentFiles
from synaptide.core.brain import Brain
from synaptide.core.view import Index
from synaptide.core.writer import Writer
from synaptide.facts.seen import ShownStates
from synaptide.history.index import HistoryIndex
from synaptide.index.search_index import Indexer
from synaptide.search.spreading import Neighbours
from synaptide.service.settings import Settings
from synaptide.usage.beliefs.recent_briefs import RecentBriefs
from synaptide.usage.cues.vectors import CueTexts
from synaptide.usage.index import UsageIndex
from synaptide.usage.query_log import UnsavedQueries
from synaptide_adapters.data_folder import format_file
from synaptide_adapters.data_folder.audit_file import AuditFile
from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_adapters.data_folder.own_backups import OwnBackups
from synaptide_adapters.stores.opening import open_store
from synaptide_schema.errors import Conflict, Damaged, Unavailable


@contextmanager
def open_brain(settings: Settings) -> Iterator[Brain]:
    folder = DataFolder(settings.data)
    with ExitStack() as stack:
        stack.enter_context(holding(folder))
        backups = OwnBackups(folder.path)
        stack.enter_context(_naming_the_way_back(folder))
        indexer = Indexer(settings, folder.path, is_shared=bool(settings.store))
        stack.callback(indexer.close)
        _check_has_its_record(folder, settings)
        store = open_store(settings.store, folder.record)

        def make_indexes() -> list[Index]:
            return [
                indexer.new_index(),
                UsageIndex(),
                Neighbours(),
                LiveIndex(),
                PlaceIndex(),
                EarlierTexts(),
                HistoryIndex(),
            ]

        try:
            upgrade_store(store, folder, backups)
            writer = Writer(store, make_indexes)
        except BaseException:
            store.close()
            raise
        stack.callback(writer.close)
        parts = [backups, AuditFile(folder.path), RecentBriefs(), Conversations(), CueTexts(), UnsavedQueries()]
        parts += [Folders(), SentFiles(), KnownRivals(), ShownStates()]
        yield Brain(settings, folder, writer, {type(part): part for part in parts}, after_write)


def _check_has_its_record(folder: DataFolder, settings: Settings) -> None:
    """A folder that has been opened before has a record, unless that was with a shared store."""
    if settings.store:
        folder.shared_store.touch()
    elif format_file.check(folder.path) and not (folder.record.exists() or folder.shared_store.exists()):
        raise Damaged(f"{folder.record} is missing")


@contextmanager
def _naming_the_way_back(folder: DataFolder) -> Iterator[None]:
    try:
        yield
    except Damaged as damage:
        raise with_way_back(damage, folder.path) from None


@contextmanager
def holding(folder: DataFolder) -> Iterator[None]:
    """Keeps every other service out of the data folder."""
    lock = filelock.FileLock(folder.lock, thread_local=False)
    try:
        format_file.check(folder.path)
        folder.create()
        lock.acquire(timeout=0.2)  # A client may be looking whether it is held.
    except filelock.Timeout:
        folder.announcement_request.touch()  # A hook may have started this service because it cannot find the other.
        raise Conflict(
            f"Another Synaptide service is using {folder.path}. Run `synaptide stop`, or pass another --data."
        ) from None
    except OSError as error:
        raise Unavailable(f"{folder.path} cannot be the data folder: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()
