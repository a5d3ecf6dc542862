"""Starts one worker process, calls it, and kills it if it hangs or overruns its limits."""

import contextlib
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import psutil

from synaptide_adapters.stores.base import TOO_SLOW, Query, Rows
from synaptide_schema import limits
from synaptide_schema.errors import QueryFailed

_WORKER = "synaptide_adapters.stores.kuzu.worker"
_WATCH_SECONDS = 0.05
_GRACE_SECONDS = 1
_CHECK_SECONDS = 1.0
_STALLED_CHECKS = 60
"""A call fails once its worker has used no processor time during this many checks in a row."""
_MOST_CHECKS = 3600
"""A call that keeps its worker busy fails after this many. Rebuilding a large brain takes minutes."""
_LEAST_WORK_SECONDS = 0.1
_STOPPED = "The query was stopped."


class ChildDied(RuntimeError):
    pass


class Child:
    def __init__(self) -> None:
        # -P keeps the working folder, which is somebody's repository, off the import path.
        command = [sys.executable, "-P", "-m", _WORKER]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._overrun: str | None = None

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def memory(self) -> int:
        try:
            return sum(process.memory_info().rss for process in self._processes())
        except psutil.Error:
            return 0

    def _processor_seconds(self) -> float:
        try:
            times = [process.cpu_times() for process in self._processes()]
        except psutil.Error:
            return 0
        return sum(each.user + each.system for each in times)

    def _processes(self) -> list[psutil.Process]:
        """In a virtual environment on Windows, the process that we started only launches the worker."""
        started = psutil.Process(self._process.pid)
        return [started, *started.children()] if sys.platform == "win32" else [started]

    def call(self, name: str, *arguments: Any) -> Any:
        """Calls a method of the worker. After a RuntimeError, the engine has failed or hung and must be closed."""
        with _watched(self._watch_call):
            return self._exchange(name, *arguments)

    def _exchange(self, name: str, *arguments: Any) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            # In one piece: after each write this thread must win the interpreter back from the one that is indexing.
            self._process.stdin.write(pickle.dumps((name, arguments), pickle.HIGHEST_PROTOCOL))
            self._process.stdin.flush()
            result, error = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            ending = self._overrun or f"the engine's process ended with status {self._process.returncode}"
            raise ChildDied(ending) from None
        if error:
            raise error
        return result

    def query(self, query: Query, write: bool = False) -> Rows:
        """Runs a caller's query, and kills the child if it overruns, since the engine's own timeout misses some."""
        abandoned = query.abandoned or threading.Event()
        if abandoned.is_set():
            raise QueryFailed(_STOPPED)
        try:
            with _watched(partial(self._watch_query, abandoned)):
                rows: Rows = self._exchange("query", query._replace(abandoned=None), write)
        except RuntimeError:
            self.close()
            raise QueryFailed(self._overrun or "The query crashed the engine. Write it another way.") from None
        return rows

    def _watch_call(self, done: threading.Event) -> None:
        """Kills a worker that hangs. It counts checks and not seconds, in case the computer has been asleep."""
        used, idle_checks = 0.0, 0
        for _ in range(_MOST_CHECKS):
            if done.wait(_CHECK_SECONDS):
                return
            used_now = self._processor_seconds()
            idle_checks += 1
            if used_now > used + _LEAST_WORK_SECONDS:
                used, idle_checks = used_now, 0
            if idle_checks >= _STALLED_CHECKS:
                break
        self._overrun = "the engine's process did not answer, and was ended"
        self._process.kill()

    def _watch_query(self, abandoned: threading.Event, done: threading.Event) -> None:
        deadline = time.monotonic() + limits.CYPHER_SECONDS + _GRACE_SECONDS
        ceiling = self.memory() + limits.CYPHER_MEMORY_BYTES
        while not done.wait(_WATCH_SECONDS):
            if time.monotonic() > deadline:
                self._overrun = TOO_SLOW
            elif abandoned.is_set():
                self._overrun = _STOPPED
            elif self.memory() > ceiling:
                self._overrun = f"The query took over {limits.CYPHER_MEMORY_BYTES // 2**20} MiB of memory. Narrow it."
            else:
                continue
            self._process.kill()
            return

    def kill(self) -> None:
        """Makes any call that is under way fail. Another thread than the caller's may do this."""
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        for pipe in (self._process.stdin, self._process.stdout):
            assert pipe
            with contextlib.suppress(OSError):
                pipe.close()


@contextlib.contextmanager
def _watched(watch: Callable[[threading.Event], None]) -> Iterator[None]:
    """Runs `watch` in a thread beside the block, with an event that is set when the block ends."""
    done = threading.Event()
    watchdog = threading.Thread(target=watch, args=(done,), daemon=True)
    watchdog.start()
    try:
        yield
    finally:
        done.set()
        watchdog.join()
