"""Starts the engine's processes, and can end them all at once, so that the record never has to wait for one."""

import contextlib
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import TypeVar

from synaptide_adapters.stores.kuzu.child import Child, ChildDied
from synaptide_schema.errors import QueryFailed

T = TypeVar("T")


class Children:
    def __init__(self) -> None:
        self._started: weakref.WeakSet[Child] = weakref.WeakSet()
        self._changed = threading.Condition()
        self._open_suspensions = 0
        self._suspensions_so_far = 0
        self._is_closed = False

    @property
    def are_suspended(self) -> bool:
        return self._open_suspensions > 0

    def start(self) -> Child:
        with self._changed:
            if self.are_suspended:
                raise ChildDied("the engine has been stopped")
            child = Child()
            self._started.add(child)
            return child

    def _suspend(self) -> None:
        with self._changed:
            self._open_suspensions += 1
            self._suspensions_so_far += 1
            for child in self._started:
                child.kill()

    @contextlib.contextmanager
    def suspended(self) -> Iterator[None]:
        """Kills every child, and lets none start until the block ends."""
        self._suspend()
        try:
            yield
        finally:
            with self._changed:
                self._open_suspensions -= 1
                self._changed.notify_all()

    @contextlib.contextmanager
    def suspended_after(self, seconds: float) -> Iterator[None]:
        """Suspends the children for the rest of the block, once it has run for this long."""
        with contextlib.ExitStack() as stack:
            timer = threading.Timer(seconds, stack.enter_context, [self.suspended()])
            timer.daemon = True
            timer.start()
            try:
                yield
            finally:
                timer.cancel()
                timer.join()

    def retrying(self, work: Callable[[], T]) -> T:
        """Returns what `work` returns. If a suspension makes it fail, it is run again when that is over."""
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._is_closed or not self.are_suspended)
                suspensions_before = self._suspensions_so_far
            try:
                return work()
            except (RuntimeError, QueryFailed):
                if self._suspensions_so_far == suspensions_before:
                    raise

    def close(self) -> None:
        """Suspends the children for good."""
        with self._changed:
            self._is_closed = True
            self._suspend()
            self._changed.notify_all()
