"""Keeps a source's own row level with its syncs."""

from synaptide_schema.api.sources import Synced, SyncOptions
from synaptide_schema.codec import to_json
from synaptide_schema.rows import Source
from synaptide_schema.times import now


def noted(known: Source, synced: Synced, options: SyncOptions) -> Source:
    """Returns the source's row as it is after a sync. If nothing is new the row is the same, so nothing is written."""
    counts = {"nodes": synced["nodes"], "edges": synced["edges"]}
    changed = any(n for part in counts.values() for verb, n in part.items() if verb not in ("unchanged", "skipped"))
    after = known._replace(
        path=options.path or known.path,
        commit=options.commit or (None if changed else known.commit),
        at=known.at if options.at is None else options.at,
        changes=to_json(counts) if changed else known.changes,
    )
    return after._replace(synced_at=now()) if changed or after != known else known
