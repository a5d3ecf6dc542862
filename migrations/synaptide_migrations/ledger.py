"""Brings a data folder up to this release's format, and refuses one from a later release.

A migration may be cut short at any point, so each must be safe to run twice.
"""

import json
import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from synaptide_migrations import v0001_initial
from synaptide_schema import __version__
from synaptide_schema.errors import Unavailable
from synaptide_schema.times import iso, now

Migration = Callable[[Path], None]

MIGRATIONS: Sequence[Migration] = (v0001_initial.upgrade,)
FORMAT_VERSION = len(MIGRATIONS)
LEDGER = "format.json"
BACKUPS = "backups"


def applied(folder: Path, migrations: Sequence[Migration] = MIGRATIONS) -> list[dict[str, object]]:
    """The ledger's entries. Only reads, so a folder that is refused stays untouched."""
    path = folder / LEDGER
    if not path.exists():
        return []
    try:
        entries = list(json.loads(path.read_bytes())["applied"])
        version = max((int(entry["version"]) for entry in entries), default=0)
    except (ValueError, KeyError, TypeError) as error:
        raise Unavailable(f"{path} is damaged ({error!r}). Put it back from a copy of the data folder.") from None
    if version > len(migrations):
        raise Unavailable(
            f"{folder} is in format {version}, from a newer Synaptide; this one ({__version__}) reads up to "
            f"format {len(migrations)}. Upgrade Synaptide. Nothing was changed."
        )
    return entries


def migrate(folder: Path, migrations: Sequence[Migration] = MIGRATIONS) -> None:
    """Apply what the folder lacks. The caller holds the folder's lock."""
    entries = applied(folder, migrations)
    if 0 < len(entries) < len(migrations):
        _keep_a_copy(folder, len(entries))
    for version, upgrade in enumerate(migrations[len(entries) :], len(entries) + 1):
        upgrade(folder)
        entries.append({"version": version, "at": iso(now()), "by": __version__})
        draft = folder / f"{LEDGER}.new"
        with draft.open("w", encoding="utf-8") as file:
            json.dump({"version": version, "applied": entries}, file, indent=2)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(folder / LEDGER)


def _keep_a_copy(folder: Path, version: int) -> None:
    """Files as they are, since only the release that wrote them is sure to read them. The first whole copy stays."""
    kept = folder / BACKUPS / f"format-{version}"
    if not kept.exists():
        partial = kept.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        shutil.copytree(folder, partial, ignore=shutil.ignore_patterns(BACKUPS, "*.lock", "*.log"))
        partial.rename(kept)
