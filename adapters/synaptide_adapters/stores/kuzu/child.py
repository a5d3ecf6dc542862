"""The parent's handle on a worker process."""

import contextlib
import pickle
import subprocess
import sys
import threading
import time
from typing import Any

import psutil

from synaptide_adapters.stores.base import TOO_SLOW, Query, Rows
from synaptide_schema import limits
from synaptide_schema.errors import QueryFailed

_WORKER = "synaptide_adapters.stores.kuzu.worker"
_WATCH_SECONDS = 0.05
_GRACE_SECONDS = 1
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
            return psutil.Process(self._process.pid).memory_info().rss
        except psutil.Error:
            return 0

    def call(self, name: str, *arguments: Any) -> Any:
        """Raises RuntimeError when the engine fails, after which this child must be ended."""
        assert self._process.stdin and self._process.stdout
        try:
            # In one piece: after each write this thread must win the interpreter back from the one that is indexing.
            self._process.stdin.write(pickle.dumps((name, arguments), pickle.HIGHEST_PROTOCOL))
            self._process.stdin.flush()
            result, error = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            raise ChildDied(f"the engine's process ended with status {self._process.returncode}") from None
        if error:
            raise error
        return result

    def query(self, query: Query, write: bool = False) -> Rows:
        """Run a caller's query, killing the child if it overruns: the engine's own timeout misses some."""
        done, abandoned = threading.Event(), query.abandoned or threading.Event()
        if abandoned.is_set():
            raise QueryFailed(_STOPPED)
        watchdog = threading.Thread(target=self._watch, args=(done, abandoned), daemon=True)
        watchdog.start()
        try:
            rows: Rows = self.call("query", query._replace(abandoned=None), write)
        except RuntimeError:
            self.close()
            raise QueryFailed(self._overrun or "The query crashed the engine. Write it another way.") from None
        finally:
            done.set()
            watchdog.join()
        return rows

    def _watch(self, done: threading.Event, abandoned: threading.Event) -> None:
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

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in (self._process.stdin, self._process.stdout):
            assert pipe
            with contextlib.suppress(OSError):
                pipe.close()
