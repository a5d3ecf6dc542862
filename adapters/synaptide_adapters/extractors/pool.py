"""Reads many files side by side. Parsing holds Python's lock, so it takes processes."""

import multiprocessing
import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor

from synaptide_adapters.extractors.files import read_file, read_with_text
from synaptide_adapters.extractors.outline import FileOutline
from synaptide_adapters.system.workers import start_worker
from synaptide_adapters.text.secrets import has_provider_secret, load_rules_aside, may_have_provider_secret

Job = tuple[str, bytes, bool]
"""The arguments of `read_file`."""

_BYTES_A_WORKER = 750_000
"""Less is read in the time that a process takes to start."""
_MOST_WORKERS = 8
_FILES_A_TASK = 8


def read_files(jobs: Sequence[Job], is_urgent: bool = True) -> list[FileOutline]:
    """The workers begin at the front and this process at the back, until they meet.

    What is not urgent is left to workers of low priority alone, so that this process can answer questions meanwhile.
    """
    readers = min(sum(len(data) for _, data, _ in jobs) // _BYTES_A_WORKER, os.cpu_count() or 1, _MOST_WORKERS)
    workers = readers - 1 if is_urgent else readers
    if workers < 1:
        return [read_file(*job) for job in jobs]
    load_rules_aside()
    batches = [jobs[start : start + _FILES_A_TASK] for start in range(0, len(jobs), _FILES_A_TASK)]
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), start_worker, (is_urgent,)) as pool:
        tasks = [pool.submit(_read_each, batch) for batch in batches]
        own = []
        while is_urgent and tasks and tasks[-1].cancel():
            tasks.pop()
            own.append(_read_each(batches[len(tasks)]))
        read = [each for batch in (*(task.result() for task in tasks), *reversed(own)) for each in batch]
    return [
        read_file(*job) if doubtful_text and has_provider_secret(doubtful_text) else outline
        for job, (outline, doubtful_text) in zip(jobs, read, strict=True)
    ]


def _read_each(jobs: Sequence[Job]) -> list[tuple[FileOutline, str]]:
    """Reads without the providers' slow rules for secrets, and returns the text of each file that may need them."""
    read = []
    for job in jobs:
        outline, text = read_with_text(*job, asks_providers=False)
        is_in_doubt = not outline.left_out and may_have_provider_secret(text)
        read.append((outline, text if is_in_doubt else ""))
    return read
