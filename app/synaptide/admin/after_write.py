"""What follows every durable write: its line in the audit log and, after an erasure, what lies outside the record."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from synaptide.briefs.conversations import Conversations
from synaptide.core.brain import Brain
from synaptide.core.view import scope_of
from synaptide.core.writer import Writer
from synaptide.usage.beliefs.recent_briefs import RecentBriefs
from synaptide.usage.query_log import UnsavedQueries
from synaptide_adapters.data_folder import backup_file
from synaptide_adapters.data_folder.audit_file import AuditFile
from synaptide_adapters.data_folder.own_backups import OwnBackups
from synaptide_schema.callers import Caller
from synaptide_schema.entries import Entry, ErasedEdge, ErasedText, LastReset, RunKey
from synaptide_schema.ids import digest
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Erasure
from synaptide_schema.times import iso, now

_IDS_AUDITED = 100


def after_write(brain: Brain, action: str, changes: Changeset) -> None:
    if changes:
        brain.part(AuditFile).append(audit_entry(brain.caller, action, changes))
    if changes.erases:
        brain.part(Conversations).forget_prompts()
        brain.part(RecentBriefs).forget_queries()
        brain.part(UnsavedQueries).clear()
        erase_from_backups(brain.writer, brain.part(OwnBackups))


def audit_entry(caller: Caller, action: str, changes: Changeset) -> dict[str, Any]:
    sides = changes.old, changes.new
    items = (item for side in sides for table in (side.facts, side.nodes) for item in table.values())
    ids = (id for side in sides for table in (side.tombstones, side.facts, side.nodes) for id in table)
    linked = (end for side in sides for link in side.links.values() for end in link.ends)
    named = [*islice(ids, _IDS_AUDITED), *islice(linked, _IDS_AUDITED)]
    return {
        "at": iso(now()),
        "who": caller.name,
        "action": action,
        "revision": changes.new.revision,
        "sources": sorted({*map(scope_of, items), *changes.old.sources, *changes.new.sources}),
        "rows": dict(Counter(row_counts(changes.old)) | Counter(row_counts(changes.new))),
        "hashes": list(dict.fromkeys((*map(digest, named), *changes.new.erasures)))[:_IDS_AUDITED],
    }


def row_counts(record: Record) -> dict[str, int]:
    counts = Counter[str]()
    for kind, table in record.tables.items():
        counts["entry" if issubclass(kind, Entry) else kind.__name__.lower()] += len(table)
    return dict(+counts)


def backup_of(writer: Writer) -> Iterator[bytes]:
    """The brain as it is now, however long the writing takes."""
    with writer.reading() as view:
        rows = [row for row in view.record if not isinstance(row, RunKey)]  # A copy of the key would outlive it.
        return backup_file.write(rows, view.record.revision)


def erase_from_backups(writer: Writer, backups: OwnBackups) -> None:
    with writer.reading() as view:
        erasures = erasure_times(view.record)
    backups.purge(erasures, lambda: backup_of(writer))


def erasure_times(record: Record) -> list[float]:
    rows: list[Erasure | ErasedEdge | ErasedText | LastReset] = [*record.erasures.values()]
    rows += record.with_parked(ErasedEdge)
    rows += record.table(ErasedText).values()
    rows += record.table(LastReset).values()
    return [row.at for row in rows]
