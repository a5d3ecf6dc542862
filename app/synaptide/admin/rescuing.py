"""Makes a consistent record of what remains of a damaged log, and of the newest sound backup."""

from dataclasses import dataclass, field

from synaptide.admin import merging
from synaptide.admin.after_write import erasure_times
from synaptide.code.erasing import read_again
from synaptide.core.draft import Draft
from synaptide_adapters.stores.base import Remains
from synaptide_schema.entries import LiveSource
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Fact, Source
from synaptide_schema.times import now


@dataclass
class Rescue:
    """A record that was put together after damage, and what it lacks."""

    record: Record
    lost_revisions: list[int] = field(default_factory=list)
    lost_kinds: list[type] = field(default_factory=list)
    """The kinds of row of which some may be missing, or older than they were."""


def rescue(remains: Remains, backup: Record | None, erased_at: set[float]) -> Rescue:
    """Applies every sound changeset to the best start. `erased_at` has the erasures that backups must know of."""
    if backup and not _knows_erasures(backup, remains, erased_at):
        backup = None
    if backup and backup.revision >= remains.base.revision:
        result = Rescue(backup)
    else:
        result = Rescue(remains.base, lost_kinds=remains.lost_kinds)
        if backup:
            _fill_lost_parts(result.record, remains.lost_kinds, backup)

    record = result.record
    for changes in remains.changes:
        if changes.new.revision > record.revision:
            result.lost_revisions += range(record.revision + 1, changes.old.revision + 1)
            _apply_across_a_gap(record, changes)
    has_gaps = bool(result.lost_revisions or result.lost_kinds)
    result.lost_revisions += range(record.revision + 1, (remains.acknowledged or 0) + 1)
    if has_gaps:
        result.record = _made_consistent(record)
    return result


def _knows_erasures(backup: Record, remains: Remains, erased_at: set[float]) -> bool:
    """An erasure replaces the backups, but a crash may have come first. A backup from before it holds the text."""
    if backup.revision >= remains.base.revision:
        return True
    return erased_at | set(erasure_times(remains.base)) <= set(erasure_times(backup))


def _fill_lost_parts(base: Record, kinds: list[type], backup: Record) -> None:
    """The backup is older, so it adds to a table that partly survives only if rows never just leave that table."""
    for kind in kinds:
        table = base.tables[kind]
        if not table or kind is Fact:
            table.update(backup.tables[kind] | table)


def _apply_across_a_gap(record: Record, changes: Changeset) -> None:
    """Applies the changeset even if a row that it removes came with a lost one."""
    for kind, table in record.tables.items():
        for identity in changes.old.tables[kind]:
            table.pop(identity, None)
        table.update(changes.new.tables[kind])
    record.revision = changes.new.revision


def _made_consistent(record: Record) -> Record:
    """Returns the record with its derived rows worked out again, since later writes built on the lost ones."""
    for id in record.tombstones:  # Forgetting wins, since it can be undone.
        record.nodes.pop(id, None)
        record.facts.pop(id, None)
    for name in {node.source for node in record.nodes.values()} - record.sources.keys():
        record.put(Source(name, now()))

    view = merging.scratch(merging.with_validity_settled(record))
    draft = Draft(view)
    for source in view.all(LiveSource):
        read_again(draft, source.identity)
    view.prepare(draft.changeset())()
    return Record(view.record, record.revision)
