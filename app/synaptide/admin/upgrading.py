"""Brings a store that an earlier release wrote up to this release's format."""

import contextlib
import logging

from synaptide.admin import merging
from synaptide_adapters.data_folder import backup_file, format_file
from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_adapters.data_folder.own_backups import OwnBackups
from synaptide_adapters.stores.base import Store, WriteConflict
from synaptide_adapters.text.stored_rows import mask_again
from synaptide_migrations.steps import FORMAT_VERSION, upgrade_record
from synaptide_schema import codec
from synaptide_schema.errors import Damaged, Unavailable
from synaptide_schema.record import Record

log = logging.getLogger(__name__)


def upgrade_store(store: Store, folder: DataFolder, backups: OwnBackups) -> None:
    """A store changes its rows and its format in one step, so after a kill it is simply upgraded again."""
    while store.format() < FORMAT_VERSION:
        with contextlib.suppress(WriteConflict):  # Another replica wrote, or has upgraded the store itself.
            _upgrade(store, folder, backups)
    format_file.mark_current(folder.path)


def _upgrade(store: Store, folder: DataFolder, backups: OwnBackups) -> None:
    version, revision, rows = store.export()
    if version == FORMAT_VERSION:
        return
    held_secrets = mask_again(rows)
    try:
        copy = backups.take(lambda: backup_file.write_plain(rows, revision, version), f"format-{version}", keep=1)
    except OSError as error:
        raise Unavailable(f"The brain was not upgraded, since no copy of it could be kept: {error}.") from None
    try:
        record = Record(map(codec.from_plain, upgrade_record(rows, version)))
    except (KeyError, TypeError, ValueError) as error:
        raise Damaged(f"A row does not fit format {version} ({type(error).__name__})") from None
    record = merging.with_validity_settled(record)
    record.revision = revision + 1
    if held_secrets:
        backups.drop_all_but(copy)
    format_file.mark_current(folder.path)  # First, or an earlier release would take the new rows for damage.
    store.replace(record)
    log.info("Upgraded the brain from format %s to %s. The copy is %s", version, FORMAT_VERSION, copy)
