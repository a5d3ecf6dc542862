"""Reads many files side by side. Parsing holds Python's lock, so it takes processes."""

import gc
import multiprocessing
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor

from synaptide_adapters.extractors.files import decoded, read_file
from synaptide_adapters.extractors.outline import FileOutline
from synaptide_adapters.text.secrets import has_provider_secret, load_rules_aside, may_have_provider_secret

Job = tuple[str, bytes, bool]
"""The arguments of `read_file`."""

_BYTES_A_WORKER = 1_500_000
"""Less is read in the time that a process takes to start."""
_MOST_WORKERS = 8
_FILES_A_TASK = 16


def read_files(jobs: Sequence[Job]) -> list[FileOutline]:
    """The workers begin at the front and this process at the back, until they meet."""
    readers = min(sum(len(data) for _, data, _ in jobs) // _BYTES_A_WORKER, os.cpu_count() or 1, _MOST_WORKERS)
    if readers < 2:
        return [read_file(*job) for job in jobs]
    load_rules_aside()
    batches = [jobs[start : start + _FILES_A_TASK] for start in range(0, len(jobs), _FILES_A_TASK)]
    with ProcessPoolExecutor(readers - 1, multiprocessing.get_context("spawn"), _start_worker) as pool:
        tasks = [pool.submit(_read_each, batch) for batch in batches]
        own = []
        while tasks and tasks[-1].cancel():
            tasks.pop()
            own.append(_read_each(batches[len(tasks)]))
        read = [each for batch in (*(task.result() for task in tasks), *reversed(own)) for each in batch]
    return [
        read_file(*job) if is_in_doubt and has_provider_secret(decoded(job[1])) else outline
        for job, (outline, is_in_doubt) in zip(jobs, read, strict=True)
    ]


def _read_each(jobs: Sequence[Job]) -> list[tuple[FileOutline, bool]]:
    """Reads without the providers' rules for secrets, which are slow to load. Says which files may need them."""
    outlines = (read_file(*job, asks_providers=False) for job in jobs)
    return [
        (outline, not outline.left_out and may_have_provider_secret(decoded(data)))
        for outline, (_, data, _) in zip(outlines, jobs, strict=True)
    ]


def _start_worker() -> None:
    gc.set_threshold(100_000)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
