"""The folder that a client works in: its repository, its source and the service that it talks to."""

import contextlib
import functools
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from synaptide.local.client import Client
from synaptide.local.projects import ProjectIdentity
from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_adapters.git.repository import Repository, find_repository
from synaptide_adapters.git.workspace import INSTALLED, Workspace
from synaptide_schema.errors import Invalid
from synaptide_schema.headers import BRANCH_HEADER, CHECKOUT_HEADER, FOLDER_HEADER, encoded
from synaptide_schema.ids import FACTS

if TYPE_CHECKING:
    from synaptide.local.sending import OwnFiles
    from synaptide_schema.api.sources import SourceInfo

_WITHIN_A_FILE = re.compile(r"::.*|:\d+$")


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
        self._own_files: OwnFiles | None = None
        self._client._connection.asker = self

    def headers(self) -> dict[str, str]:
        branch = self.workspace.side_branch() if self.workspace else ""
        return self._checkout_header() | ({BRANCH_HEADER: encoded(branch)} if branch else {})

    def _checkout_header(self) -> dict[str, str]:
        """A team's service is told of the files only once it has asked, since it may not follow this source."""
        if not self.repository:
            return {}
        if self.folder:
            return {FOLDER_HEADER: quote(os.fsencode(self.repository.top))}
        if self._own_files:
            return {CHECKOUT_HEADER: self._own_files.header()}
        source = self._installed().get("source") or self._names.get(self.repository)
        return {CHECKOUT_HEADER: f"{source}:"} if source and self.workspace else {}

    def send_own_files(self) -> None:
        if self._own_files:
            self._own_files.send(self.post)
        else:  # Their digest may be enough.
            from synaptide.local.sending import OwnFiles

            assert self.workspace and self.repository
            self._own_files = OwnFiles(self.workspace, self.source_of(self.repository))

    def post(self, route: str, fields: dict[str, Any]) -> Any:
        """For the routes that only a checkout has a use for."""
        return self.client._connection.post(route, **fields)

    def make_a_project(self, top: Path) -> None:
        """From now on this subfolder of a repository, or this folder without git, is a project by itself."""
        whole = Workspace.git_around(str(top))
        if not whole and (top == top.parent or Path.home().resolve().is_relative_to(top)):
            raise Invalid(f"{top} holds much more than a project. Run this in the project's own folder.")
        if not whole or whole.top != str(top):
            Workspace.at(str(top), whole).create()
        self.workspace, self.repository = Workspace.around(str(self.cwd)), find_repository(self.cwd)
        self.__dict__.pop("client", None)  # The service may not read the new project yet.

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
            if self.repository.home != self.repository.top and Workspace.around(str(self.repository.home)):
                self.folder.add_root(self.repository.home)
        return self._client

    def _start_service(self) -> None:
        with self.working("Starting the service"):
            _ = self._client.url

    def heed_stop(self) -> None:
        """From now on, this checkout does not start a service that the user has stopped."""
        self._client._connection.heeds_stop = True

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
        within = _WITHIN_A_FILE.search(typed)
        try:
            for path, rest in [(typed, ""), *([(typed[: within.start()], within[0])] if within else [])]:
                if self.repository and (self.cwd / path).is_file():
                    return (self.cwd / path).resolve().relative_to(self.repository.top).as_posix() + rest
        except (ValueError, OSError):
            pass
        return typed

    def namespace(self, chosen: str | None = None) -> str:
        """Where use is learned: the one chosen, else the branch's."""
        return chosen or (self.workspace.namespace() if self.workspace else "personal")
