"""Reading the audit log."""

from itertools import islice
from typing import cast

from synaptide.core.brain import Brain
from synaptide_adapters.data_folder.audit_file import AuditFile
from synaptide_schema.api.operations import Audit, AuditEntry, AuditFilter
from synaptide_schema.ids import digest, is_stand_in, stand_in


def read_audit(brain: Brain, filters: AuditFilter) -> Audit:
    brain.caller.require_whole_brain("admin", "The audit log")
    wanted = filters.ref and (filters.ref[1:] if is_stand_in(filters.ref) else digest(filters.ref))
    matching = (
        entry
        for entry in brain.part(AuditFile).newest_first()
        if filters.who in (None, entry["who"]) and (not wanted or wanted in entry["hashes"])
    )
    entries = list(islice(matching, filters.limit))
    with brain.reading() as view:
        known = [*view.slots, *view.record.tombstones]
    ids = {digest(id): id for id in known}
    for entry in entries:
        entry["ids"] = [ids.get(hashed) or stand_in(hashed) for hashed in entry.pop("hashes")]
    return Audit(entries=cast(list[AuditEntry], entries))
