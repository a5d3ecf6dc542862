"""Who wrote or forgot what: JSON Lines with counts and hashes, never text or ids."""

import logging
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

log = logging.getLogger(__name__)

_FILE_BYTES = 16 * 2**20
_OLDER_FILES = 4


class AuditFile:
    def __init__(self, data: Path) -> None:
        self._paths = [data / "audit.jsonl", *(data / f"audit.{n}.jsonl" for n in range(1, _OLDER_FILES + 1))]
        self._lock = threading.Lock()

    def append(self, entry: dict[str, Any]) -> None:
        """The write that it tells of has happened, so a failure here is logged and not raised."""
        with self._lock:
            try:
                with self._paths[0].open("ab") as file:
                    file.write(orjson.dumps(entry) + b"\n")
                    is_full = file.tell() > _FILE_BYTES
                if is_full:
                    for newer, older in reversed(list(zip(self._paths, self._paths[1:], strict=False))):
                        if newer.exists():
                            newer.replace(older)
            except OSError:
                log.exception("The audit log cannot be written")

    def newest_first(self) -> Iterator[dict[str, Any]]:
        for path in self._paths:
            with self._lock:
                lines = path.read_bytes().splitlines() if path.exists() else []
            for line in reversed(lines):
                try:
                    yield orjson.loads(line)
                except orjson.JSONDecodeError:
                    continue  # A crash or a full disk cut it short.
