"""Folds the changesets of a file of rows into its base, and gives the result as a new file.

The work is done in a process of its own, so that it takes neither the service's memory nor its interpreter. That
process writes only to a pipe, so it can leave nothing behind if the service is killed.
"""

import gc
import pickle
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import BinaryIO

from synaptide_adapters.stores.record.row_lines import Reader, write_record
from synaptide_schema.errors import Damaged
from synaptide_schema.record import Changeset

_DAMAGED = 4
"""The exit status of a process that found the file damaged."""


def write_compacted(rows: Path, end: int, last_changes: Changeset | None, output: BinaryIO) -> None:
    """Writes to `output` the record that the file `rows` holds up to the byte `end`, with `last_changes` applied."""
    # -P keeps the working folder, which is somebody's repository, off the import path.
    command = [sys.executable, "-P", "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdin and process.stdout
        process.stdin.write(pickle.dumps((rows, end, last_changes), pickle.HIGHEST_PROTOCOL))
        process.stdin.close()
        shutil.copyfileobj(process.stdout, output)
    if process.returncode == _DAMAGED:
        raise Damaged(f"{rows} is changed or cut short")
    if process.returncode:
        raise RuntimeError(f"the process that compacts {rows} ended with status {process.returncode}")


def main() -> None:
    gc.disable()  # Rows hold no cycles, and collecting while a million are made doubles the time.
    for name in (signal.SIGINT, signal.SIGTERM):  # A signal to the whole group is the parent's to act on.
        signal.signal(name, signal.SIG_IGN)
    rows, end, last_changes = pickle.load(sys.stdin.buffer)
    try:
        with rows.open("rb") as file:
            record = Reader(file).record(end)
    except Damaged:
        sys.exit(_DAMAGED)
    if last_changes is not None:
        record.apply(last_changes)
    write_record(sys.stdout.buffer, record)


if __name__ == "__main__":
    main()
