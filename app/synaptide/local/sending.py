"""Sends files to a service that cannot read them itself. Hooks use this too, so it imports little."""

import base64
from collections.abc import Callable, Iterator
from typing import Any

from synaptide_adapters.checkouts.manifest import (
    Manifest,
    Scanner,
    digest_of,
    is_of_version,
    read_inside,
)
from synaptide_adapters.git.workspace import FILE_STAMPS, Workspace
from synaptide_schema.errors import Busy

Post = Callable[[str, dict[str, Any]], dict[str, Any]]
"""Takes a route and a body, and gives the reply."""
Reader = Callable[[list[str]], Iterator[bytes | None]]

_BYTES_A_REQUEST = 16 * 2**20
_ATTEMPTS = 5


def send_files(post: Post, route: str, manifest: Manifest, read: Reader, **more: object) -> dict[str, Any] | None:
    """Until the service wants no more, and gives its last reply. None if a file is not as the manifest says."""
    contents: dict[str, str] = {}
    sent: set[str] = set()
    while wanted := (reply := post(route, {"manifest": manifest, "contents": contents, **more}))["wanted"]:
        if sent.issuperset(wanted):
            raise Busy("The service does not keep the files that it is sent. Behind a balancer, make sessions sticky.")
        contents, size = {}, 0
        for path, data in zip(wanted, read(wanted), strict=True):
            if data is None or not is_of_version(data, manifest[path]):
                return None
            contents[path], size = base64.b64encode(data).decode(), size + len(data)
            if size > _BYTES_A_REQUEST:
                break
        sent.update(contents)
    return reply


class OwnFiles:
    """A checkout's files as a team's service is told of them."""

    def __init__(self, workspace: Workspace, source: str) -> None:
        self._workspace, self._source = workspace, source
        noted = workspace.read(FILE_STAMPS).get("files", {})
        known = {path: (tuple(stamp) if stamp else None, version) for path, (stamp, version) in noted.items()}
        self._scanner, self._noted = Scanner(workspace.top, known=known), dict(known)

    def header(self) -> str:
        return f"{self._source}:{digest_of(self._scan())}"

    def send(self, post: Post, route: str = "checkout") -> dict[str, Any]:
        for _ in range(_ATTEMPTS):
            if reply := send_files(post, f"sources/{self._source}/{route}", self._scan(), self._read):
                return reply
        raise Busy("Files keep changing while they are sent. Try again.")

    def _scan(self) -> Manifest:
        manifest = self._scanner.scan()
        if self._scanner.known != self._noted:  # So that the next process need not read every file again.
            self._noted = dict(self._scanner.known)
            self._workspace.write(FILE_STAMPS, files=self._noted)
        return manifest

    def _read(self, paths: list[str]) -> Iterator[bytes | None]:
        return (read_inside(self._scanner.folder, path) for path in paths)
