"""Reads many files side by side. Parsing holds Python's lock, so it takes processes."""

import gc
import multiprocessing
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor

from synaptide_adapters.extractors.files import read_file
from synaptide_adapters.extractors.outline import FileOutline

Job = tuple[str, bytes, bool]
"""The arguments of `read_file`."""

_BYTES_A_WORKER = 1_500_000
"""Less is read in the time that a process takes to start."""
_MOST_WORKERS = 8
_FILES_A_TASK = 16


def read_files(jobs: Sequence[Job]) -> list[FileOutline]:
    workers = min(sum(len(data) for _, data, _ in jobs) // _BYTES_A_WORKER, os.cpu_count() or 1, _MOST_WORKERS)
    if workers < 2:
        return [read_file(*job) for job in jobs]
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker) as pool:
        return list(pool.map(read_file, *zip(*jobs, strict=True), chunksize=_FILES_A_TASK))


def _start_worker() -> None:
    gc.set_threshold(100_000)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
