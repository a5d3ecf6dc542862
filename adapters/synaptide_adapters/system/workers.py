"""Prepares a worker process. It imports little, so that a worker's priority is set before its slow imports run."""

import gc
import multiprocessing
import os
import threading

from synaptide_adapters.system.priority import lower_priority


def start_worker(is_urgent: bool) -> None:
    if not is_urgent:
        lower_priority(os.getpid())
    gc.set_threshold(100_000)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
