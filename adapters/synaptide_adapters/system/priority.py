"""Keeps work that nobody waits for out of the way of work that somebody does."""

import os
import sys

_NICENESS = 10


def lower_priority(pid: int) -> None:
    """Lowers the priority of a process, and of those that it starts from now on."""
    if sys.platform == "win32":
        import psutil

        psutil.Process(pid).nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.setpriority(os.PRIO_PROCESS, pid, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, pid)))
