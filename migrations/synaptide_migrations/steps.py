"""The steps in order. The same ones serve both stores, backups and bundles.

A step sees rows as plain JSON values in the shape that a backup has, and never as today's classes, which a later
format may change. It does no I/O, so whoever runs it decides how to keep a copy and how to survive a kill.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from synaptide_migrations import v0002_typed_entries, v0003_call_sites, v0003_one_evidence, v0003_wider_evidence

PlainRows = list[dict[str, Any]]


class Step(NamedTuple):
    record: Callable[[PlainRows], PlainRows]
    """Takes every row of a brain in the format before, and gives them in this one."""
    bundle: Callable[[PlainRows], PlainRows] | None = None
    """The same for lines of a team's bundle. None if this format leaves bundles as they were."""


def _to_format_3(rows: PlainRows) -> PlainRows:
    # Tuned weights were for signals that the ranking no longer has.
    rows = [row for row in rows if row["type"] != "tunedweights"]
    return v0003_wider_evidence.upgrade(v0003_call_sites.upgrade(v0003_one_evidence.upgrade(rows)))


STEPS = {
    2: Step(v0002_typed_entries.upgrade),
    # Older lines are read as they are. An older release must not publish over newer ones, which would lose evidence.
    3: Step(_to_format_3, bundle=list),
}
"""By the format that each leads to."""
FORMAT_VERSION = max(STEPS)


def bundle_version() -> int:
    """The last format that changed bundles. Teammates on any release since then can read what this one publishes."""
    return max((version for version, step in STEPS.items() if step.bundle), default=1)


def upgrade_record(rows: PlainRows, version: int) -> PlainRows:
    for step in _steps_after(version):
        rows = step.record(rows)
    return rows


def upgrade_bundle(lines: PlainRows, version: int) -> PlainRows:
    for step in _steps_after(version):
        lines = step.bundle(lines) if step.bundle else lines
    return lines


def _steps_after(version: int) -> list[Step]:
    return [STEPS[later] for later in sorted(STEPS) if later > version]
