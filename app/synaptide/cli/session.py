"""What every client command has: the checkout that it is run in, and a way to print."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TypeVar

from synaptide.cli import output
from synaptide.local import service_process
from synaptide.local.checkout import Checkout
from synaptide_adapters.data_folder.folder import DataFolder

T = TypeVar("T")


class Session(Checkout):
    def __init__(
        self, url: str | None = None, data: Path | None = None, token: str | None = None, as_json: bool = False
    ) -> None:
        super().__init__(".", url, data, token)
        self.as_json = as_json

    def working(self, description: str) -> AbstractContextManager[None]:
        return output.working(description)

    def note(self, text: str) -> None:
        output.note(text)

    def _start_service(self) -> None:
        if self.folder and sys.stderr.isatty() and not service_process.running(self.folder):
            _download_model_in_view(self.folder)
        super()._start_service()

    def show(self, reply: T, for_people: Callable[[T], object]) -> None:
        if self.as_json:
            output.say_json(reply)
        else:
            for_people(reply)


def _download_model_in_view(folder: DataFolder) -> None:
    """The service would do it too, but in the background, where nobody sees its progress bar."""
    from synaptide.service.settings import load_settings
    from synaptide_adapters.encoders import download
    from synaptide_schema.settings import DEFAULT_MODEL

    if load_settings(data=folder.path).model == DEFAULT_MODEL:
        try:
            for filename in download.FILES:
                download.fetch(filename)
        except Exception:  # The hub's errors share no base class.
            output.note("The model could not be downloaded, so search goes by words until it can.")
