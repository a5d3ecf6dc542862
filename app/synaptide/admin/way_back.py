"""Tells the user of a damaged brain how to go on, and what that costs. It saves a rescue if one can be made."""

import gzip
import re
import shlex
from pathlib import Path
from typing import Any

from synaptide.admin.after_write import erasure_times
from synaptide.admin.rescuing import Rescue, rescue
from synaptide_adapters.data_folder import backup_file
from synaptide_adapters.data_folder.audit_file import AuditFile
from synaptide_adapters.data_folder.own_backups import OwnBackups
from synaptide_adapters.stores.base import DamagedLog, Remains
from synaptide_adapters.system import durable
from synaptide_schema.errors import Damaged
from synaptide_schema.ids import digest
from synaptide_schema.record import Record
from synaptide_schema.rows import Erasure
from synaptide_schema.times import parse_time

_WRITES_NAMED = 3
"""How many lost writes the message names. The report has them all."""
_TEXT_IN_A_LINE = re.compile(r'"([^"\\]{1,1000})"(?=[,\]])')
AuditEntries = dict[int, dict[str, Any]]


def with_way_back(damage: Damaged, data: Path) -> Damaged:
    """Returns the error again, with the command that brings the brain back."""
    backups = OwnBackups(data)
    file, revision = backups.newest_sound() or (None, 0)
    outcome = ""
    if isinstance(damage, DamagedLog) and damage.remains:
        file, outcome = _save_rescue(damage.remains, backups, file, revision)

    command = f"`synaptide backup restore --force {shlex.quote(str(file or 'YOUR_BACKUP'))}`"
    way = f"{outcome} To go on, run {command}." if outcome else f"To go back to a backup, run {command}."
    if not file:
        way += " Without one, delete the data folder to start anew."
    return Damaged(f"The brain is damaged, and was left as it is: {str(damage).rstrip('.')}. {way}")


def _save_rescue(remains: Remains, backups: OwnBackups, newest: Path | None, revision: int) -> tuple[Path | None, str]:
    """Returns the file to restore, and a few sentences on what it holds."""
    if not remains.base and not remains.changes:
        return newest, ""
    last_sound = remains.changes[-1].new.revision if remains.changes else remains.base.revision
    if newest and revision == last_sound and _report_of(newest).exists():  # An earlier start met the same damage.
        return newest, _report_of(newest).read_text("utf-8").partition("\n")[0]

    audit: AuditEntries = {}
    for entry in AuditFile(backups.folder.parent).newest_first():
        audit.setdefault(entry["revision"], entry)
    erased_at = set(backups.purged_so_far())
    rescued = rescue(remains, _read(newest, revision) if newest else None, erased_at)
    unknown_erasures = erased_at - set(erasure_times(rescued.record))
    if _is_from_before(unknown_erasures, rescued, audit):
        return newest, "Its file is from before a permanent forget, so nothing is taken from it."

    file = backups.take(lambda: backup_file.write(rescued.record, rescued.record.revision), "rescued", keep=1)
    for earlier in backups.folder.glob("*-rescued.lost.txt"):
        earlier.unlink()
    summary = _summary(rescued, audit, _report_of(file))
    if Erasure in rescued.lost_kinds and unknown_erasures:
        summary += " Some marks that keep erased code out are lost too, so erase again what your files still hold."
    ids = _ids_in(remains.damaged)
    details = [_write_named(number, audit, ids) for number in rescued.lost_revisions]
    durable.write(_report_of(file), "\n".join([summary, *details, ""]).encode())
    return file, summary


def _read(backup: Path, revision: int) -> Record:
    with gzip.open(backup) as lines:
        record = backup_file.read(lines)
    record.revision = revision
    return record


def _report_of(backup: Path) -> Path:
    """It lies among the backups, so that an erasure removes it with them."""
    return backup.with_name(backup.name.replace(".jsonl.gz", ".lost.txt"))


def _is_from_before(erasures: set[float], rescued: Rescue, audit: AuditEntries) -> bool:
    """Returns whether the log is an older copy, from before one of these erasures, which wrote the log anew."""
    revision = rescued.record.revision
    has_later_writes = revision + 1 in rescued.lost_revisions or revision + 1 in audit
    if not erasures or not has_later_writes:
        return False
    kept = [number for number in audit if number <= revision]
    last_write = parse_time(audit[max(kept)]["at"]) if kept else 0
    return max(erasures) > last_write


def _summary(rescued: Rescue, audit: AuditEntries, report: Path) -> str:
    sentences = ["All that is still sound was saved."]
    lost = rescued.lost_revisions
    if lost:
        named = "; ".join(_write_named(number, audit, {}) for number in lost[:_WRITES_NAMED])
        more = f"; and {len(lost) - _WRITES_NAMED:,} more" if len(lost) > _WRITES_NAMED else ""
        sentences.append(f"What could not be kept: {named}{more}. {report} says what that was about.")
    if rescued.lost_kinds:
        kinds = ", ".join(kind.__name__ for kind in rescued.lost_kinds)
        sentences.append(f"Rows of these kinds may be missing, or as the last backup had them: {kinds}.")
    if lost or rescued.lost_kinds:
        sentences.append("A repository is read again by itself; sync any other source again.")
    else:
        sentences.append("No write is known to be lost.")
    return " ".join(sentences)


def _ids_in(damaged: list[bytes]) -> dict[str, str]:
    """Returns the texts of the damaged lines by their hashes. The audit log's hashes tell which are sound ids."""
    texts = _TEXT_IN_A_LINE.findall(b"".join(damaged).decode(errors="replace"))
    return {digest(text): text for text in texts}


def _write_named(revision: int, audit: AuditEntries, ids: dict[str, str]) -> str:
    entry = audit.get(revision)
    if not entry:
        return f"revision {revision}"
    name = f"revision {revision} ({entry['action']} by {entry['who']} at {entry['at'][:19]}Z)"
    about = [ids[each] for each in entry["hashes"] if each in ids]
    return f"{name}: {', '.join(about)}" if about else name
