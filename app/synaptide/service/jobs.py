"""The work that a running service does by the clock."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from synaptide.admin import backups, consolidating
from synaptide.briefs import working_memory
from synaptide.briefs.journal.keeping import drop_old_tasks
from synaptide.code.live.folders import finish_first_readings
from synaptide.concepts import gathering
from synaptide.core.brain import Brain
from synaptide.index.search_index import save_words
from synaptide.usage import query_log
from synaptide.usage.cues.vectors import embed_cues
from synaptide_adapters.system.idle import return_free_memory

log = logging.getLogger(__name__)

_SECONDS_AFTER_A_FAILURE = 5


class Job(NamedTuple):
    name: str
    every_seconds: float
    run: Callable[[Brain], object]
    idle_seconds: float = 0
    """Run only when no request has come for this long."""
    needs_every_source: bool = True


def save_signals(brain: Brain) -> None:
    """Writes that closely follow each other are saved in one go."""
    if brain.writer.has_unsaved and brain.writer.unsaved_seconds >= 1:
        brain.writer.flush_aside()


def take_in_a_source(brain: Brain) -> None:
    brain.writer.take_in(brain.writer.waiting[:1])


JOBS = [
    Job("save-signals", 0.2, save_signals, needs_every_source=False),
    Job("finish-reading", 0.2, finish_first_readings, needs_every_source=False),
    Job("take-in", 0.1, take_in_a_source, idle_seconds=1, needs_every_source=False),
    Job("save-queries", 1, query_log.save_queries),
    Job("drop-old-work", 3600, working_memory.drop_old_lines),
    Job("drop-old-tasks", 3600, drop_old_tasks),
    Job("concepts", 1800, gathering.gather_concepts, idle_seconds=consolidating.IDLE_SECONDS),
    Job("back-up", 60, backups.keep_daily),
    Job("embed-cues", 0.1, embed_cues),
    Job("consolidate", 60, consolidating.consolidate_if_due, idle_seconds=consolidating.IDLE_SECONDS),
    Job("save-words", 5, save_words, idle_seconds=2, needs_every_source=False),
    Job("return-memory", 2, lambda _: return_free_memory()),
]


class Activity:
    """When the service was last asked for something."""

    def __init__(self) -> None:
        self.requests_open = 0
        self._last = time.monotonic()

    def touch(self) -> None:
        self._last = time.monotonic()

    def idle_seconds(self) -> float:
        return 0 if self.requests_open else time.monotonic() - self._last


@contextmanager
def running(jobs: list[Job], brain: Brain, activity: Activity) -> Iterator[None]:
    """Each job has a thread, so that a slow one delays no other."""
    stopping = threading.Event()

    def repeat(job: Job) -> None:
        while not stopping.wait(job.every_seconds):
            try:
                is_ready = not (job.needs_every_source and brain.writer.waiting)
                if is_ready and activity.idle_seconds() >= job.idle_seconds:
                    job.run(brain)
            except Exception:
                log.exception("The job %s failed", job.name)
                stopping.wait(_SECONDS_AFTER_A_FAILURE)

    threads = [threading.Thread(target=repeat, args=(job,), name=job.name, daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        for thread in threads:
            thread.join()
