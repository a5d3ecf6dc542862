"""Lets go of memory that has not been used for a while."""

import ctypes
import platform
import threading
import time
from collections.abc import Callable


def return_free_memory() -> None:
    """glibc keeps what a sync or a model has freed, tens of megabytes, until it is told to hand it back."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


class IdleTimer:
    def __init__(self, seconds: float, rest: Callable[[], None]) -> None:
        self._seconds, self._rest = seconds, rest
        self._lock = threading.Lock()
        self._due: float | None = None

    def touch(self, postpones: bool = True) -> None:
        with self._lock:
            if self._due is None:
                threading.Thread(target=self._wait, name="resting", daemon=True).start()
            elif not postpones:
                return
            self._due = time.monotonic() + self._seconds

    def _wait(self) -> None:
        while True:
            with self._lock:
                if (left := (self._due or 0) - time.monotonic()) <= 0:
                    self._due = None
                    break
            time.sleep(left)
        self._rest()
