"""A brain as one caller sees it. Every feature is a function that takes one; `service.assembly` opens it."""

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
    """What features keep outside the record, such as the conversations that are going on, by its class."""
    after_write: Callable[["Brain", str, Changeset], None]
    """Is called after each durable write, with the name of its action."""
    caller: Caller = LOCAL
    overlay: Overlay | None = None
    """The files in which the caller's checkout differs from its source."""
    checkout: str = ""
    """That checkout's folder, if it is on the service's machine."""
    doubts: tuple[str, ...] = ()
    """Why the code that is asked about may not be as it is on disk."""
    needs: Needs = None
    """The sources that the request is confined to, so that soon after a start it need not wait for the others."""

    def part(self, kind: type[Part]) -> Part:
        return cast(Part, self.parts[kind])

    def acting_for(self, caller: Caller) -> "Brain":
        return self if caller == self.caller else dataclasses.replace(self, caller=caller)

    def seen_through(self, overlay: Overlay | None) -> "Brain":
        return self if overlay is self.overlay else dataclasses.replace(self, overlay=overlay)

    def reading(self) -> AbstractContextManager[View]:
        """The view, which stands still within the block. Neither write nor read again inside it."""
        return self.writer.reading(self.caller, self.overlay, self.needs)

    def write(self, action: str, plan: Plan[T], dry_run: bool = False) -> T:
        """Apply a plan durably. `action` names it in messages and in the audit log."""
        self.caller.require("write", action)
        reply, changes = self.writer.write(plan, self.caller, dry_run, self.overlay)
        if not dry_run:
            self.after_write(self, action, changes)
        return reply

    def write_soon(self, action: str, plan: Plan[T]) -> T:
        """Apply a learning signal: seen at once, and on disk within two seconds."""
        self.caller.require("write", action)
        return self.writer.write_soon(plan, self.caller, self.overlay, self.needs)

    def roots(self) -> list[Path]:
        return [*(root.resolve() for root in self.settings.roots), *self.folder.roots()]

    def under_a_root(self, path: Path) -> Path:
        """The real path, links followed, if the service may read there."""
        real = path.resolve()
        if not any(real.is_relative_to(root) for root in self.roots()):
            raise NotAllowed(f"{path} is outside the service's roots. Start it with --root, or upload the graph.")
        return real
