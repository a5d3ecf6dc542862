"""Gives one caller access to the memory. Every feature is a function that takes a `Brain`.

`service.assembly` opens the brain, and each request gets a copy of it with its own caller and checkout.
"""

import dataclasses
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar, cast

from synaptide.core.overlays import Overlay
from synaptide.core.view import View
from synaptide.core.waiting import Needs
from synaptide.core.writer import Plan, T, Writer
from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_schema.callers import LOCAL, Caller
from synaptide_schema.errors import NotAllowed
from synaptide_schema.record import Changeset
from synaptide_schema.settings import BrainSettings

Part = TypeVar("Part")


@dataclasses.dataclass(frozen=True)
class Brain:
    settings: BrainSettings
    folder: DataFolder
    writer: Writer
    parts: Mapping[type[Any], Any]
    """The objects that features keep outside the record, such as open conversations. Each is found by its class."""
    after_write: Callable[["Brain", str, Changeset], None]
    """Is called after each durable write, with the name of its action."""
    caller: Caller = LOCAL
    overlay: Overlay | None = None
    """The files in which the caller's checkout differs from its source."""
    checkout: str = ""
    """The folder of the caller's checkout, if it is on the service's machine."""
    doubts: tuple[str, ...] = ()
    """Warnings for the reply, each saying why the stored code may differ from the files on disk."""
    needs: Needs = None
    """The sources that this request uses. Soon after a start, it waits only until these are indexed."""

    def part(self, kind: type[Part]) -> Part:
        return cast(Part, self.parts[kind])

    def acting_for(self, caller: Caller) -> "Brain":
        return self if caller == self.caller else dataclasses.replace(self, caller=caller)

    def seen_through(self, overlay: Overlay | None) -> "Brain":
        return self if overlay is self.overlay else dataclasses.replace(self, overlay=overlay)

    def reading(self) -> AbstractContextManager[View]:
        """Returns the view for a `with` block, in which it does not change.

        Do not write or start a second read inside the block, since that can wait for ever.
        """
        return self.writer.reading(self.caller, self.overlay, self.needs)

    def write(self, action: str, plan: Plan[T], dry_run: bool = False) -> T:
        """Runs the plan, and returns once its changes are on disk. Messages and the audit log call it `action`."""
        self.caller.require("write", action)
        reply, changes = self.writer.write(plan, self.caller, dry_run, self.overlay)
        if not dry_run:
            self.after_write(self, action, changes)
        return reply

    def write_soon(self, action: str, plan: Plan[T]) -> T:
        """Runs a plan whose changes a crash may lose. Readers see them at once, and they are saved soon."""
        self.caller.require("write", action)
        return self.writer.write_soon(plan, self.caller, self.overlay, self.needs)

    def roots(self) -> list[Path]:
        """Returns the folders in which the service may read files."""
        return [*(root.resolve() for root in self.settings.roots), *self.folder.roots()]

    def under_a_root(self, path: Path) -> Path:
        """Returns the path with its symbolic links followed. Raises an error if it lies outside the roots."""
        real = path.resolve()
        if not any(real.is_relative_to(root) for root in self.roots()):
            raise NotAllowed(f"{path} is outside the service's roots. Start it with --root, or upload the graph.")
        return real
