"""The backups that a service keeps in its data folder, and that permanent forgetting must reach."""

import contextlib
import gzip
import json
import math
import shutil
import threading
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from synaptide_adapters.data_folder import backup_file
from synaptide_adapters.stores.record.row_file import RowFile
from synaptide_adapters.system import durable
from synaptide_schema.errors import Invalid
from synaptide_schema.record import Record
from synaptide_schema.rows import Row
from synaptide_schema.times import now, to_datetime

_SUFFIX = ".jsonl.gz"
_SLACK_SECONDS = 600
_UNREADABLE = Invalid, OSError, EOFError, zlib.error
Chunks = Callable[[], Iterable[bytes]]


class OwnBackups:
    def __init__(self, data: Path) -> None:
        self.folder = data / "backups"
        self._purged = self.folder / "erasures.json"
        self._lock = threading.RLock()

    def files(self) -> list[Path]:
        """Oldest first. One that is dated ahead was taken under a wrong clock, and counts as the oldest."""
        latest = _name_at(now() + _SLACK_SECONDS)
        return sorted(self.folder.glob(f"*{_SUFFIX}"), key=lambda path: (path.name < latest, path.name))

    def newest_sound(self) -> tuple[Path, int] | None:
        """With the revision that it holds."""
        sound = ((path, _revision_in(path)) for path in reversed(self.files()))
        return next(((path, revision) for path, revision in sound if revision is not None), None)

    def rows(self) -> Iterator[Row]:
        """Yields the rows of each backup that can be read, the oldest backup first."""
        for path in self.files():
            with contextlib.suppress(*_UNREADABLE), gzip.open(path) as lines:
                yield from backup_file.read(lines)

    def age(self) -> float:
        """The seconds since the last one was taken."""
        ages = (now() - path.stat().st_mtime for path in self.files())
        return min((age for age in ages if age > -_SLACK_SECONDS), default=math.inf)

    def take(self, chunks: Chunks, reason: str, keep: int) -> Path:
        """Write a backup, and keep only the newest few sound ones that were taken for this reason."""
        with self._lock:
            self.folder.mkdir(exist_ok=True)
            path = self.folder / f"{_name_at(now())}-{reason}{_SUFFIX}"
            with durable.replacing(path) as file, gzip.GzipFile("", "wb", 3, file) as packed:
                packed.writelines(chunks())
            others = [each for each in self.files() if each.name.endswith(f"-{reason}{_SUFFIX}") and each != path]
            if len(others) >= keep:  # A damaged one takes no sound one's place.
                sound = [each for each in others if _revision_in(each) is not None]
                for old in set(others) - set(sound[::-1][: keep - 1]):
                    old.unlink()
            return path

    def purge(self, erasures: Collection[float], chunks: Chunks) -> None:
        """Replace every backup by one new one, if `erasures` holds the time of an erasure that is new since last time.

        An old backup may hold the same text under an id from before a rename, so none is worth mending.
        """
        with self._lock:
            if not erasures or set(erasures) <= set(self.purged_so_far()):
                return
            self.folder.mkdir(exist_ok=True)
            older = list(self.folder.iterdir())
            try:
                if self.files():
                    self.take(chunks, "daily", keep=len(older) + 1)
            finally:  # Even if the disk has no room for the new one.
                for path in older:
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
            durable.write(self._purged, json.dumps(sorted(erasures)).encode())

    def drop_all_but(self, kept: Path) -> None:
        """Deletes the other backups, and the damaged records that were set aside."""
        with self._lock:
            for path in set(self.folder.iterdir()) - {kept, self._purged}:
                shutil.rmtree(path) if path.is_dir() else path.unlink()

    def set_aside(self, record: Path) -> Path:
        """Move a damaged record out of the way, to where an expert can still get at it."""
        self.folder.mkdir(exist_ok=True)
        aside = self.folder / f"{_name_at(now())}-damaged"
        aside.mkdir()
        for path in record.parent.glob(f"{record.name}*"):
            path.rename(aside / path.name)
        # The revisions go on from the backups', or an old backup would later pass for newer than the record.
        RowFile(record).replace(Record(revision=max((_revision_in(path) or 0 for path in self.files()), default=0)))
        return aside

    def purged_so_far(self) -> list[float]:
        """The times of the erasures that have reached the backups."""
        try:
            return list(json.loads(self._purged.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return []


def _name_at(time: float) -> str:
    return f"{to_datetime(time):%Y-%m-%dT%H%M%S.%fZ}"


def _revision_in(path: Path) -> int | None:
    """None if it is damaged."""
    try:
        with gzip.open(path) as lines:
            backup_file.check(lines)
            lines.seek(0)
            return int(json.loads(lines.readline())["revision"])
    except _UNREADABLE:
        return None
