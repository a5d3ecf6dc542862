"""The work that a running service does by the clock."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from synaptide.agents import concepts, working_memory
from synaptide.brain import Brain
from synaptide.learning import query_log, tending
from synaptide.operations import backups
from synaptide_adapters.resting import return_free_memory

log = logging.getLogger(__name__)

_SECONDS_AFTER_A_FAILURE = 5


class Chore(NamedTuple):
    name: str
    every_seconds: float
    run: Callable[[Brain], object]
    idle_seconds: float = 0
    """Run only when no request has come for this long."""


def save_signals(brain: Brain) -> None:
    if brain.keeper.has_unsaved:
        brain.keeper.flush()


CHORES = [
    Chore("save-signals", 0.5, save_signals),
    Chore("save-queries", 1, query_log.save_queries),
    Chore("drop-old-work", 3600, working_memory.drop_old_lines),
    Chore("concepts", 1800, concepts.gather_concepts, idle_seconds=tending.IDLE_SECONDS),
    Chore("back-up", 60, backups.keep_daily),
    Chore("embed-cues", 0.1, tending.embed_cues),
    Chore("consolidate", 60, tending.consolidate_if_due, idle_seconds=tending.IDLE_SECONDS),
    Chore("return-memory", 5, lambda _: return_free_memory(), idle_seconds=1),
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
def running(chores: list[Chore], brain: Brain, activity: Activity) -> Iterator[None]:
    """Each chore has a thread, so that a slow one delays no other."""
    stopping = threading.Event()

    def repeat(chore: Chore) -> None:
        while not stopping.wait(chore.every_seconds):
            try:
                if activity.idle_seconds() >= chore.idle_seconds:
                    chore.run(brain)
            except Exception:
                log.exception("The chore %s failed", chore.name)
                stopping.wait(_SECONDS_AFTER_A_FAILURE)

    threads = [threading.Thread(target=repeat, args=(chore,), name=chore.name, daemon=True) for chore in chores]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        for thread in threads:
            thread.join()
