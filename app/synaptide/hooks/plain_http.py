"""One POST to the service. Importing an HTTP library would take longer than the whole hook may."""

import json
import os
import socket

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ServiceDown(Exception):
    pass


class FilesWanted(RuntimeError):
    """A team's service does not know this checkout's files as they are now."""


def post(
    installed: "dict[str, Any]",
    route: str,
    body: "dict[str, Any]",
    seconds: float,
    headers: "dict[str, str] | None" = None,
) -> "dict[str, Any]":
    url, instance = (installed["url"], None) if installed.get("url") else _announced(installed["data"])
    scheme, _, rest = url.rstrip("/").partition("://")
    address, slash, prefix = rest.partition("/")
    host, colon, port = address.rpartition(":")
    if not (colon and port.isdecimal()):
        host, port = address, "443" if scheme == "https" else "80"
    token = os.environ.get("SYNAPTIDE_TOKEN", "").strip() or installed.get("token")
    content = json.dumps(body, ensure_ascii=False).encode(errors="replace")
    head = f"POST {slash}{prefix}/v1/{route} HTTP/1.0\r\nHost: {address}\r\nContent-Length: {len(content)}\r\n"
    head += f"Authorization: Bearer {token}\r\n" if token else ""
    head += "".join(f"{name}: {value}\r\n" for name, value in (headers or {}).items())
    # Bytes spare the import of the IDNA codec.
    place: Any = (host.strip("[]").encode() if host.isascii() else host, int(port))
    try:
        # Whatever took the port of a service that has gone must not be sent a prompt.
        if instance and instance.encode() not in _exchange(
            place, None, f"GET /healthz HTTP/1.0\r\nHost: {address}\r\n\r\n".encode(), seconds
        ):
            raise ServiceDown
        reply = _exchange(place, host if scheme == "https" else None, f"{head}\r\n".encode() + content, seconds)
    except ConnectionError:
        raise ServiceDown from None
    status, _, answer = reply.partition(b"\r\n\r\n")
    said: dict[str, Any] = json.loads(answer) if answer.startswith(b"{") else {}
    if str(said.get("type")).endswith(":unknown-checkout"):
        raise FilesWanted
    if status.split()[1:2] != [b"200"]:
        raise RuntimeError(said.get("detail") or status.partition(b"\r\n")[0].decode(errors="replace"))
    return said


def _announced(data: str) -> tuple[str, str]:
    try:
        with open(os.path.join(data, "service.json"), "rb") as file:
            said, status = json.load(file), os.stat(data)
        if said.get("folder") in (None, f"{status.st_dev}:{status.st_ino}"):  # Else it was copied from another.
            return said["url"], said["instance"]
    except (FileNotFoundError, ValueError, KeyError):
        pass
    raise ServiceDown


def _exchange(place: tuple[str, int], secure_host: str | None, request: bytes, seconds: float) -> bytes:
    connection = socket.create_connection(place, seconds)
    if secure_host:
        import ssl

        connection = ssl.create_default_context().wrap_socket(connection, server_hostname=secure_host)
    with connection:
        connection.sendall(request)
        return b"".join(iter(lambda: connection.recv(2**16), b""))
