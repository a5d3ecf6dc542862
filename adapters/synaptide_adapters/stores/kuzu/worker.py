"""The child process: opens one database and serves its parent's pickled calls over standard input and output."""

import contextlib
import faulthandler
import gc
import importlib
import os
import pickle
import queue
import signal
import sys
import threading
from pathlib import Path
from typing import Any, BinaryIO

from synaptide_adapters.stores.base import Query, Rows
from synaptide_adapters.stores.kuzu.answers import answer
from synaptide_adapters.stores.kuzu.database import Database
from synaptide_adapters.stores.record.row_file import Position
from synaptide_adapters.stores.record.row_lines import Reader
from synaptide_adapters.system.pipes import take_standard_input
from synaptide_schema import limits
from synaptide_schema.errors import SynaptideError
from synaptide_schema.record import Changeset, Record

_ORPHAN_SECONDS = limits.CYPHER_SECONDS + 5
_IDLE_SECONDS = 0.3


class Worker:
    def __init__(self) -> None:
        self._database: Database | None = None

    @property
    def database(self) -> Database:
        assert self._database
        return self._database

    def open(self, path: Path) -> None:
        self._database = Database(path)

    def load(self) -> Record:
        return self.database.load()

    def export(self) -> tuple[int, list[dict[str, Any]]]:
        return self.database.export()

    def catch_up(self, rows: Path, level: Position, end: int) -> None:
        """Applies the changesets between two places in the file of rows, in one transaction."""
        changes = Changeset(Record(revision=level.revision), Record(revision=level.revision))
        with rows.open("rb") as file:
            reader = Reader(file)
            reader.skip_to(*level)
            for later in reader.changes(end):
                changes.absorb(later)
        self.database.apply(changes)

    def edge_types(self) -> list[str]:
        return self.database.edge_types()

    def build(self, rows: Path, end: int, path: Path) -> None:
        """Makes a new database at `path`, of the record that the file `rows` holds up to the byte `end`."""
        with rows.open("rb") as file:
            record = Reader(file).record(end)
        path.parent.mkdir()
        database = Database(path)
        database.fill(record)
        database.close()

    def query(self, query: Query, write: bool) -> Rows:
        # If the parent dies while the engine hangs holding the GIL, only this timer can end the process.
        faulthandler.dump_traceback_later(_ORPHAN_SECONDS, exit=True, file=sys.stderr)
        try:
            return answer(self.database, query, write)
        except SynaptideError:
            with contextlib.suppress(RuntimeError):  # Most errors have ended the transaction already.
                self.database.run("ROLLBACK")
            raise
        finally:
            faulthandler.cancel_dump_traceback_later()


def _receive(pipe: BinaryIO, calls: "queue.SimpleQueue[tuple[str, tuple[Any, ...]]]") -> None:
    """Queues the parent's calls, and ends this process when the pipe closes, as it does however the parent ends."""
    try:
        while True:
            calls.put(pickle.load(pipe))
    finally:
        os._exit(0)


def main() -> None:
    gc.disable()  # Rows hold no cycles, and collecting while a million are made doubles the time.
    for name in (signal.SIGINT, signal.SIGTERM):  # A signal to the whole group is the parent's to act on.
        signal.signal(name, signal.SIG_IGN)
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    importlib.import_module("numpy")  # On Windows, loading it can deadlock once another thread reads from a pipe.
    worker = Worker()
    calls: queue.SimpleQueue[tuple[str, tuple[Any, ...]]] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(take_standard_input(), calls), daemon=True).start()
    while True:
        try:
            call = calls.get(timeout=_IDLE_SECONDS)
        except queue.Empty:  # Writing needs Arrow, whose import would add a third of a second to the first write.
            importlib.import_module("pyarrow")
            call = calls.get()
        pickle.dump(_serve(worker, *call), replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()
        gc.collect(0)


def _serve(worker: Worker, name: str, arguments: tuple[Any, ...]) -> tuple[Any, Exception | None]:
    try:
        return getattr(worker, name)(*arguments), None
    except SynaptideError as error:
        return None, error
    except Exception as error:
        return None, RuntimeError(str(error) or repr(error))


if __name__ == "__main__":
    main()
