"""Keeps work that nobody waits for out of the way of work that somebody does."""

import os
import sys
import threading

_NICENESS = 10


def lower_priority(pid: int) -> None:
    """Lowers the priority of a process, and of those that it starts from now on."""
    if sys.platform == "win32":
        import psutil

        psutil.Process(pid).nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.setpriority(os.PRIO_PROCESS, pid, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, pid)))


def lower_priority_of_this_thread() -> None:
    """Only on Linux can a thread be given a priority in this way. Elsewhere nothing happens."""
    if sys.platform == "linux":
        lower_priority(threading.get_native_id())
