"""What every client command has: a service, the repository that it is run in, and a way to print."""

import functools
import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from synaptide import local_service
from synaptide.cli import output
from synaptide.client import Client
from synaptide.connection import Connection
from synaptide.projects import source_for
from synaptide_adapters.data_folder import DataFolder
from synaptide_adapters.repository import Repository, find_repository
from synaptide_adapters.workspace import WIRING, Workspace
from synaptide_schema.ids import FACTS

T = TypeVar("T")

_PANEL = "Which brain, and how to print"
DataOption = Annotated[
    Path | None, typer.Option("--data", help="The brain's folder. Also SYNAPTIDE_DATA.", rich_help_panel=_PANEL)
]
UrlOption = Annotated[
    str | None, typer.Option("--url", help="A service to talk to. Also SYNAPTIDE_URL.", rich_help_panel=_PANEL)
]
TokenOption = Annotated[
    str | None, typer.Option("--token", help="The service's token. Also SYNAPTIDE_TOKEN.", rich_help_panel=_PANEL)
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.", rich_help_panel=_PANEL)]
SourceOption = Annotated[str | None, typer.Option("--source", help="Default: this repository's source.")]


class Session:
    def __init__(
        self,
        url: UrlOption = None,
        data: DataOption = None,
        token: TokenOption = None,
        as_json: JsonOption = False,
    ) -> None:
        self.workspace = Workspace.around(".")
        self.user = os.environ.get("SYNAPTIDE_USER") or None
        wiring = self._wiring()
        if not (url or data or os.environ.get("SYNAPTIDE_URL") or os.environ.get("SYNAPTIDE_DATA")):
            url, data = wiring.get("url"), wiring.get("data")
            token = token or os.environ.get("SYNAPTIDE_TOKEN") or wiring.get("token")
        self._client = Client(url, data=data, token=token, timeout=None)
        self.folder = self._client._connection.folder
        self.as_json = as_json
        self.repository = find_repository(Path.cwd())

    def _wiring(self) -> dict[str, Any]:
        """What `synaptide init` chose for this repository."""
        return self.workspace.read(WIRING) if self.workspace else {}

    @functools.cached_property
    def client(self) -> Client:
        if self.folder and sys.stderr.isatty() and not local_service.running(self.folder):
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
        if repository == self.repository and (wired := self._wiring().get("source")):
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
    from synaptide.settings import load_settings
    from synaptide_adapters.encoders import download, opening

    if load_settings(data=folder.path).model == opening.DEFAULT_MODEL:
        try:
            for filename in download.FILES:
                download.fetch(filename)
        except Exception:  # The hub's errors share no base class.
            output.note("The model could not be downloaded, so search goes by words until it can.")


def with_session(command: Callable[..., None]) -> Callable[..., None]:
    """Turns a function whose first parameter is a Session into a command that has the session's options."""
    shared = inspect.signature(Session).parameters
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        command(Session(**{name: arguments.pop(name) for name in shared}), **arguments)

    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (*own, *shared.values())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def text_or_input(words: list[str] | str) -> str:
    """The words as typed, or standard input for `-`."""
    text = words if isinstance(words, str) else " ".join(words)
    return sys.stdin.buffer.read().decode("utf-8-sig").rstrip("\r\n") if text == "-" else text
