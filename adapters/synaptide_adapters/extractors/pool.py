"""Reads many files side by side. Parsing holds Python's lock, so it takes processes."""

import multiprocessing
import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import NamedTuple

from synaptide_adapters.extractors.files import read_file, read_with_text
from synaptide_adapters.extractors.outline import FileOutline
from synaptide_adapters.system.workers import start_worker
from synaptide_adapters.text.secrets import has_provider_secret, load_rules_aside, may_have_provider_secret

_BYTES_A_WORKER = 750_000
"""Less is read in about the time that a process takes to start."""
_MOST_WORKERS = 8
_BYTES_A_TASK = 100_000
_TASKS_AHEAD = 8
"""Each worker may be this far ahead of the caller."""


class Job(NamedTuple):
    """Holds the arguments of `read_file`."""

    path: str
    data: bytes
    is_wanted: bool


_Results = list[tuple[FileOutline, str]]


def read_files(jobs: Iterable[Job], total_bytes: int, is_urgent: bool = True) -> Iterator[tuple[Job, FileOutline]]:
    """Yields each job with its outline, in order. What is not urgent is read at a low priority."""
    workers = min(total_bytes // _BYTES_A_WORKER, os.cpu_count() or 1, _MOST_WORKERS)
    if workers < 2:
        yield from ((job, read_file(*job)) for job in jobs)
        return
    load_rules_aside()
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), start_worker, (is_urgent,)) as pool:
        ahead = deque[tuple[list[Job], Future[_Results]]]()
        for task in _tasks(jobs):
            ahead.append((task, pool.submit(_read_each, task)))
            if len(ahead) > workers * _TASKS_AHEAD:
                yield from _checked(*ahead.popleft())
        while ahead:
            yield from _checked(*ahead.popleft())


def _tasks(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    task: list[Job] = []
    size = 0
    for job in jobs:
        task.append(job)
        size += len(job.data)
        if size >= _BYTES_A_TASK:
            yield task
            task, size = [], 0
    yield task


def _read_each(jobs: list[Job]) -> _Results:
    """Reads without the providers' slow rules for secrets, and returns the text of each file that may need them."""
    read = []
    for job in jobs:
        outline, text = read_with_text(*job, asks_providers=False)
        is_in_doubt = not outline.left_out and may_have_provider_secret(text)
        read.append((outline, text if is_in_doubt else ""))
    return read


def _checked(jobs: list[Job], results: Future[_Results]) -> Iterator[tuple[Job, FileOutline]]:
    """Reads again, with all the rules, each file that turns out to hold a provider's secret."""
    for job, (outline, doubtful_text) in zip(jobs, results.result(), strict=True):
        yield job, read_file(*job) if doubtful_text and has_provider_secret(doubtful_text) else outline
