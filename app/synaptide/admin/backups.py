"""Taking a backup, and restoring or merging one."""

import io
from collections.abc import Iterator
from pathlib import Path

from synaptide.admin import merging
from synaptide.admin.after_write import backup_of, erase_from_backups, row_counts
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide_adapters.data_folder import backup_file
from synaptide_adapters.data_folder.own_backups import OwnBackups
from synaptide_schema.api.operations import Loaded, LoadOptions, MergeConflict, RestoreOptions
from synaptide_schema.entries import ErasedEdge, ErasedText, LastReset, RunKey
from synaptide_schema.errors import NeedsForce
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Parked
from synaptide_schema.times import DAY

_BEFORE_RESTORE = "before-restore"
_OF_THIS_BRAIN = LastReset, RunKey
"""These rows are about this brain's own backups and runs, so they are never taken from a backup."""


def check_may_back_up(brain: Brain) -> None:
    brain.caller.require_whole_brain("admin", "A backup")


def backup(brain: Brain) -> Iterator[bytes]:
    check_may_back_up(brain)
    brain.writer.mend_store()
    return backup_of(brain.writer)


def restore_backup(brain: Brain, body: bytes, options: RestoreOptions) -> Loaded:
    """Make the brain what the backup holds, less what it has permanently forgotten since."""
    check_may_back_up(brain)
    theirs = merging.with_validity_settled(backup_file.read(io.BytesIO(body)))

    def plan(draft: Draft) -> tuple[Loaded, Record]:
        ours = draft.view.record
        if (ours.nodes or ours.facts or ours.tombstones) and not (options.force or options.dry_run):
            raise NeedsForce(
                f"The brain holds {len(ours.facts):,} facts and {len(ours.nodes):,} nodes, which a restore replaces. "
                "Pass force (--force in a command), or merge the backup instead."
            )
        wanted = merging.scratch(theirs)
        merging.share_erasures(ours, wanted)
        return _become(draft, wanted.record, []), Record(ours, ours.revision)

    way_back = _take(brain, _BEFORE_RESTORE) if options.force and not options.dry_run else None
    loaded, replaced = brain.write("restore_backup", plan, options.dry_run)
    if way_back and not way_back.exists():
        _take_again(brain, replaced)
    return loaded


def _take_again(brain: Brain, replaced: Record) -> None:
    """The backup's erasures took all of our own backups with them. Keep the replaced brain, less what they name."""

    def chunks() -> Iterator[bytes]:
        kept = merging.scratch(replaced)
        with brain.reading() as view:
            merging.share_erasures(view.record, kept)
        return backup_file.write(kept.record, replaced.revision)

    brain.part(OwnBackups).take(chunks, _BEFORE_RESTORE, brain.settings.backups_kept)


def merge_backup(brain: Brain, body: bytes, options: LoadOptions) -> Loaded:
    check_may_back_up(brain)
    theirs = backup_file.read(io.BytesIO(body))
    return brain.write(
        "merge", lambda draft: _become(draft, *merging.merged(draft.view.record, theirs)), options.dry_run
    )


def _become(draft: Draft, wanted: Record, conflicts: list[MergeConflict]) -> Loaded:
    wanted = Record(row for row in wanted if not isinstance(row, _OF_THIS_BRAIN))
    for kind in _OF_THIS_BRAIN:
        wanted.tables[kind].update(draft.view.record.tables[kind])
    changes = Changeset.between(draft.view.record, wanted)
    old, new = changes.old, changes.new
    for row in old:
        draft.drop(row.row if isinstance(row, Parked) else row)
    draft.put_all(new)
    draft.erases = bool(new.erasures or new.with_parked(ErasedEdge) or new.table(ErasedText))
    if draft.erases:
        draft.discard(RunKey, "")
    changed = Record(row for row in new if row.identity in old.tables[type(row)])
    added, removed = (Record(r for r in side if r.identity not in changed.tables[type(r)]) for side in (new, old))
    return Loaded(
        added=row_counts(added), changed=row_counts(changed), removed=row_counts(removed), conflicts=conflicts
    )


def keep_daily(brain: Brain) -> None:
    # Another replica, or a service that then crashed, may have erased.
    erase_from_backups(brain.writer, brain.part(OwnBackups))
    if brain.settings.backups_kept and brain.part(OwnBackups).age() > DAY:
        _take(brain, "daily")


def _take(brain: Brain, reason: str) -> Path | None:
    with brain.reading() as view:
        is_empty = not view.record
    if is_empty or not brain.settings.backups_kept:
        return None
    brain.writer.mend_store()
    return brain.part(OwnBackups).take(lambda: backup_of(brain.writer), reason, brain.settings.backups_kept)
