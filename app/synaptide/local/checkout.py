"""The folder that a client works in: its repository, its source and the service that it talks to."""

import contextlib
import functools
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from synaptide.local.client import Client
from synaptide.local.projects import ProjectIdentity
from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_adapters.git.repository import Repository, find_repository
from synaptide_adapters.git.workspace import INSTALLED, Workspace
from synaptide_schema.ids import FACTS

if TYPE_CHECKING:
    from synaptide_schema.api.sources import SourceInfo


class Checkout:
    """It prints nothing. The command line's subclass shows progress and notes."""

    def __init__(
        self, cwd: str | Path = ".", url: str | None = None, data: str | Path | None = None, token: str | None = None
    ) -> None:
        self.cwd = Path(cwd).resolve()
        self.workspace = Workspace.around(str(self.cwd))
        self.repository = find_repository(self.cwd)
        self.user = os.environ.get("SYNAPTIDE_USER") or None
        self.token = (token or os.environ.get("SYNAPTIDE_TOKEN", "")).strip() or None
        if not (url or data or os.environ.get("SYNAPTIDE_URL") or os.environ.get("SYNAPTIDE_DATA")):
            installed = self._installed()
            url, data, self.token = installed.get("url"), installed.get("data"), self.token or installed.get("token")
        self._client = Client(url, data=data, token=self.token, timeout=None)
        self.folder = DataFolder(self._client.data) if self._client.data else None
        """The data folder, when the service is the user's own."""
        self._names: dict[Repository, str] = {}

    def _installed(self) -> dict[str, Any]:
        """What `synaptide init` chose for this repository."""
        return self.workspace.read(INSTALLED) if self.workspace else {}

    def working(self, description: str) -> contextlib.AbstractContextManager[None]:
        """Surrounds work that may take long."""
        return contextlib.nullcontext()

    def note(self, text: str) -> None:
        """Is told of something that was done along the way."""

    @functools.cached_property
    def client(self) -> Client:
        """The service is running, and may read this repository, once this has been asked for."""
        self._start_service()
        if self.folder and self.repository:
            self.folder.add_root(self.repository.top)
        return self._client

    def _start_service(self) -> None:
        with self.working("Starting the service"):
            _ = self._client.url

    def close(self) -> None:
        self._client.close()

    @property
    def known_sources(self) -> "dict[str, SourceInfo]":
        return {source["source"]: source for source in self.client.sources()["sources"]}

    def source_of(self, repository: Repository) -> str:
        if repository not in self._names:
            chosen = self._installed().get("source") if repository == self.repository else None
            self._names[repository] = self._name(repository, chosen)
        return self._names[repository]

    def choose_source(self, name: str) -> None:
        """From now on this repository goes by this name, which no other may take."""
        assert self.repository
        self._names[self.repository] = self._name(self.repository, name)

    def _name(self, repository: Repository, chosen: str | None) -> str:
        identity = ProjectIdentity(repository)
        if not self.folder:
            return chosen or identity.name_in_a_team(self.known_sources)
        return identity.claim_name(self.folder, self.known_sources, chosen)

    def source(self, chosen: str | None = None) -> str | None:
        return chosen or (self.source_of(self.repository) if self.repository else None)

    def scope(self, chosen: list[str] | None, everywhere: bool = False) -> list[str] | None:
        """The `sources` filter: those chosen, else this repository's if it is known, with the facts of no project."""
        if chosen or everywhere:
            return chosen or None
        if not self.repository:
            return None
        source = self.source_of(self.repository)
        has_a_namesake = source != ProjectIdentity(self.repository).plain_name  # Whose facts would pass for its own.
        return [source, FACTS] if source in self.known_sources or has_a_namesake else None

    def ref(self, typed: str) -> str:
        """A file may be typed from wherever the user stands; sources spell it from the top."""
        try:
            if self.repository and (self.cwd / typed).is_file():
                return (self.cwd / typed).resolve().relative_to(self.repository.top).as_posix()
        except (ValueError, OSError):
            pass
        return typed

    def namespace(self, chosen: str | None = None) -> str:
        """Where use is learned: the one chosen, else the branch's."""
        return chosen or (self.workspace.namespace() if self.workspace else "personal")
