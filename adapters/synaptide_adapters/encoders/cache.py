"""Vectors on disk, by model and text hash. It holds no text, and losing it costs only time."""

import hashlib
import logging
import sqlite3
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from synaptide_adapters.encoders.base import Floats

log = logging.getLogger(__name__)

STORED = np.dtype("<f2")
_ROUNDING = 0.005
BROKEN = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


def text_key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


class VectorCache:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()

    def __len__(self) -> int:
        count = 0
        with self._transaction() as database:
            [(count,)] = database.execute("SELECT count(*) FROM vectors")
        return int(count)

    def get(self, model: str, keys: Iterable[bytes]) -> dict[bytes, Floats]:
        found = {}
        with self._transaction() as database:
            for key in keys:
                row = database.execute("SELECT vector FROM vectors WHERE key = ? AND model = ?", (key, model))
                for (stored,) in row:
                    if (vector := _sound(stored)) is not None:
                        found[key] = vector
        return found

    def put(self, model: str, vectors: Mapping[bytes, Floats]) -> None:
        rows = [(key, model, vector.astype(STORED).tobytes()) for key, vector in vectors.items()]
        with self._transaction() as database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def keep_only(self, keys: Collection[bytes]) -> None:
        """Erases every other text's vectors, of any model, from the file's bytes."""
        erased = False
        with self._transaction() as database:
            unwanted = [row for row in database.execute("SELECT DISTINCT key FROM vectors") if row[0] not in keys]
            database.executemany("DELETE FROM vectors WHERE key = ?", unwanted)
            database.commit()
            erased = True
        if not erased:
            self._path.unlink(missing_ok=True)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """A failing cache is as good as an empty one: the caller goes on, and a damaged file is started anew."""
        with self._lock, closing(self._connect()) as database:
            try:
                with database:
                    yield database
            except sqlite3.DatabaseError as error:
                self._give_up(error)

    def _connect(self) -> sqlite3.Connection:
        try:
            return _prepared(self._path)
        except sqlite3.DatabaseError as error:
            self._give_up(error)
            return _prepared(":memory:")

    def _give_up(self, error: sqlite3.DatabaseError) -> None:
        log.warning("The vector cache %s failed (%s). Its vectors will be made again.", self._path, error)
        if error.sqlite_errorcode in BROKEN:
            self._path.unlink(missing_ok=True)


def _sound(stored: object) -> Floats | None:
    """Every vector has the length 1. Damage that leaves it so is too small to change a ranking."""
    if not isinstance(stored, bytes) or len(stored) % STORED.itemsize:
        return None
    vector = np.frombuffer(stored, STORED).astype(np.float32)
    return vector if np.isfinite(vector).all() and abs(float(vector @ vector) - 1) < _ROUNDING else None


def _prepared(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path)
    database.executescript(
        """
        PRAGMA secure_delete = ON;
        PRAGMA synchronous = OFF;
        CREATE TABLE IF NOT EXISTS vectors (key BLOB, model TEXT, vector BLOB, PRIMARY KEY (key, model));
        """
    )
    return database
