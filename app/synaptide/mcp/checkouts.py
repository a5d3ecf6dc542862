"""The checkouts that one stdio server has been asked about, each with its connection to the service."""

import contextlib
import threading

from synaptide_adapters.git.workspace import Workspace
from synaptide_schema.errors import SynaptideError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from synaptide.local.checkout import Checkout


class Checkouts:
    def __init__(self, brain: "dict[str, Any]") -> None:
        self._brain = brain
        self._open: dict[str, Checkout] = {}
        self._opening = threading.Lock()

    def start_service(self, folder: str) -> None:
        with contextlib.suppress(SynaptideError, OSError):  # The first call meets it again, and can tell the agent.
            self.at(folder)

    def at(self, folder: str) -> "Checkout":
        with self._opening:
            from synaptide.local.checkout import Checkout

            if folder not in self._open:
                installed = Workspace.installed_around(folder)
                checkout = Checkout(installed.top if installed else folder, **self._brain)
                _ = checkout.client
                self._open[folder] = checkout
            return self._open[folder]
