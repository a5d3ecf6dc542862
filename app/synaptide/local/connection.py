"""HTTP to a service, with its refusals raised as our own errors.

httpx is imported on first use: the service is started through the command line, and would carry it for nothing.
"""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol
from urllib.parse import urlsplit

import orjson

from synaptide.local import service_process
from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_schema.errors import Busy, Invalid, SynaptideError, Unavailable, UnknownCheckout, error_for

if TYPE_CHECKING:
    import httpx

_CONNECT_SECONDS = 10
_CHECKOUT_ATTEMPTS = 5


class Asker(Protocol):
    """The checkout for which a connection asks."""

    def headers(self) -> dict[str, str]: ...

    def send_own_files(self) -> None:
        """Is called when the service has refused a question for lack of them."""


class Connection:
    def __init__(self, url: str | None, data: str | Path | None, token: str | None, timeout: float | None) -> None:
        url = url or (None if data else os.environ.get("SYNAPTIDE_URL"))
        self.folder = None if url else DataFolder(Path(data)) if data else DataFolder.default()
        """The data folder, when the service is the user's own."""
        self._url = url
        token = (token or os.environ.get("SYNAPTIDE_TOKEN", "")).strip()
        self._token = token or None
        if url and not url.lower().startswith(("http://", "https://")):
            raise Invalid(f"{url!r} is no URL. Write it like http://127.0.0.1:7437.")
        if not (token.isascii() and token.isprintable()):
            raise Invalid("The token holds characters that no token has. Copy it again.")
        self._timeout = timeout
        self.asker: Asker | None = None
        self.heeds_stop = False
        """Whether a service that the user has stopped is left stopped, and not started again."""

    @functools.cached_property
    def _http(self) -> httpx.Client:
        import httpx

        url = "" if self.folder else self.url.lower()
        is_near = not url or urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1")
        return httpx.Client(
            headers={"authorization": f"Bearer {self._token}"} if self._token else {},
            timeout=httpx.Timeout(self._timeout, connect=_CONNECT_SECONDS),
            trust_env=not is_near,  # A proxy cannot reach this machine's loopback.
            verify=not is_near or url.startswith("https://"),  # Certificates are slow to load.
        )

    @property
    def url(self) -> str:
        if not self._url:
            assert self.folder
            self._url = service_process.ensure(self.folder, self.heeds_stop)
        return self._url.rstrip("/")

    def get(self, route: str, **parameters: Any) -> Any:
        return self.send("GET", route, params=given(parameters)).json()

    def post(self, route: str, /, **fields: Any) -> Any:
        try:
            body = orjson.dumps(given(fields), default=_plain)
        except orjson.JSONEncodeError as error:
            raise Invalid(f"The request cannot be written as JSON: {error}.") from None
        return self.send("POST", route, content=body, headers={"content-type": "application/json"}).json()

    def upload(self, method: str, route: str, gzipped: bytes, /, **parameters: Any) -> Any:
        headers = {"content-encoding": "gzip"}
        return self.send(method, route, content=gzipped, headers=headers, params=given(parameters)).json()

    def download(self, route: str) -> Iterator[bytes]:
        import httpx

        with closing(self.send("GET", route, stream=True)) as reply:
            try:
                yield from reply.iter_bytes()
            except httpx.TransportError as error:
                raise Unavailable(f"The {route} broke off ({error}). Ask for it again.") from None

    def send(self, method: str, route: str, stream: bool = False, **options: Any) -> httpx.Response:
        own = options.pop("headers", {})
        for _ in range(_CHECKOUT_ATTEMPTS if self.asker else 0):
            assert self.asker
            try:
                return self._exchange(method, route, stream, options | {"headers": own | self.asker.headers()})
            except UnknownCheckout:
                self.asker.send_own_files()
        if self.asker:
            raise Busy("This checkout's files keep changing while they are sent. Try again.")
        return self._exchange(method, route, stream, options | {"headers": own})

    def _exchange(self, method: str, route: str, stream: bool, options: dict[str, Any]) -> httpx.Response:
        import httpx

        try:
            try:
                reply = self._send(method, route, stream, options)
            except httpx.ConnectError:
                if not self.folder:
                    raise
                self._url = None  # The user's own service exits when idle. Nothing was sent, so start it and go on.
                reply = self._send(method, route, stream, options)
        except (httpx.TransportError, httpx.InvalidURL) as error:
            raise Unavailable(f"No answer from the service at {self._url}: {error or type(error).__name__}.") from None
        if not reply.is_success:
            reply.read()
            raise error_in(reply)
        return reply

    def _send(self, method: str, route: str, stream: bool, options: dict[str, Any]) -> httpx.Response:
        return self._http.send(self._http.build_request(method, f"{self.url}/v1/{route}", **options), stream=stream)

    def close(self) -> None:
        self._http.close()


def given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError


def error_in(reply: httpx.Response) -> SynaptideError:
    try:
        problem = reply.json()
        return (error_for(problem["type"]) or SynaptideError)(problem["detail"])
    except (ValueError, KeyError, TypeError):
        return Unavailable(f"{reply.url.host} answered {reply.status_code} {reply.reason_phrase}. Is it Synaptide?")
