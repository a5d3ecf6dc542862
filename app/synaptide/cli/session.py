"""What every client command has: a service, the repository that it is run in, and a way to print."""

import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from synaptide.cli import output
from synaptide.local import service_process
from synaptide.local.client import Client
from synaptide.local.connection import Connection
from synaptide.local.projects import source_for
from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_adapters.git.repository import Repository, find_repository
from synaptide_adapters.git.workspace import INSTALLED, Workspace
from synaptide_schema.ids import FACTS

T = TypeVar("T")


class Session:
    def __init__(
        self, url: str | None = None, data: Path | None = None, token: str | None = None, as_json: bool = False
    ) -> None:
        self.workspace = Workspace.around(".")
        self.user = os.environ.get("SYNAPTIDE_USER") or None
        installed = self._installed()
        if not (url or data or os.environ.get("SYNAPTIDE_URL") or os.environ.get("SYNAPTIDE_DATA")):
            url, data = installed.get("url"), installed.get("data")
            token = token or os.environ.get("SYNAPTIDE_TOKEN") or installed.get("token")
        self._client = Client(url, data=data, token=token, timeout=None)
        self.folder = self._client._connection.folder
        self.as_json = as_json
        self.repository = find_repository(Path.cwd())

    def _installed(self) -> dict[str, Any]:
        """What `synaptide init` chose for this repository."""
        return self.workspace.read(INSTALLED) if self.workspace else {}

    @functools.cached_property
    def client(self) -> Client:
        if self.folder and sys.stderr.isatty() and not service_process.running(self.folder):
            _download_model_in_view(self.folder)
        with output.working("Starting the service"):
            _ = self._client._connection.url
        if self.folder and self.repository:
            self.folder.add_root(self.repository.top)
        return self._client

    @property
    def connection(self) -> Connection:
        """For the routes that the public client leaves out."""
        return self.client._connection

    @functools.cached_property
    def known_sources(self) -> dict[str, str | None]:
        return {source["source"]: source["path"] for source in self.client.sources()["sources"]}

    def source_of(self, repository: Repository) -> str:
        if repository == self.repository and (wired := self._installed().get("source")):
            return str(wired)
        # The paths in a team's brain are those of other machines, and tell nothing about this one.
        return source_for(repository, self.known_sources.items() if self.folder else ())

    def source(self, chosen: str | None = None) -> str | None:
        return chosen or (self.source_of(self.repository) if self.repository else None)

    def scope(self, chosen: list[str] | None, everywhere: bool = False) -> list[str] | None:
        """The `sources` filter: those chosen, else this repository's if it is known, with the facts of no project."""
        if chosen or everywhere:
            return chosen or None
        source = self.source()
        return [source, FACTS] if source and source in self.known_sources else None

    def ref(self, typed: str) -> str:
        """A file may be typed from wherever the user stands; sources spell it from the top."""
        try:
            if self.repository and Path(typed).is_file():
                return Path(typed).resolve().relative_to(self.repository.top).as_posix()
        except (ValueError, OSError):
            pass
        return typed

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
