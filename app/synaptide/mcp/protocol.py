"""The versions and error codes of MCP, and the checks that a request must pass before it is answered."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
STATELESS_VERSION = "2026-07-28"
META = "io.modelcontextprotocol/"
"""The prefix of the keys that the protocol keeps in `_meta`."""
TOOL_SETS = ("default", "all")
"""These are the values of `--tools`, and of `tools` in the URL."""

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
UNSUPPORTED_VERSION = -32022


class ProtocolError(Exception):
    """It is sent as a JSON-RPC error. A tool that fails sends a result instead, which the model gets to read."""

    def __init__(self, code: int, message: str, data: object = None) -> None:
        super().__init__(message)
        self.code = code
        self.fields: dict[str, object] = {"code": code, "message": message} | ({"data": data} if data else {})


def is_id(value: object) -> bool:
    return isinstance(value, str | int) and not isinstance(value, bool)


def object_in(parent: "dict[str, Any]", name: str) -> "dict[str, Any]":
    """Returns a member that has to be an object. One that is missing or null counts as empty."""
    value = parent.get(name)
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise ProtocolError(INVALID_PARAMS, f"`{name}` must be a JSON object.")
    return value


def is_stateless(params: "dict[str, Any]") -> bool:
    """Tells whether a request names its own protocol version. One that we do not speak is refused."""
    meta = object_in(params, "_meta")
    if f"{META}protocolVersion" not in meta:
        return False
    version = meta[f"{META}protocolVersion"]
    if not isinstance(version, str):
        raise ProtocolError(INVALID_PARAMS, "The protocol version in `_meta` must be a text.")
    if version != STATELESS_VERSION:
        versions = {"supported": [STATELESS_VERSION], "requested": version}
        raise ProtocolError(UNSUPPORTED_VERSION, "Unsupported protocol version", versions)
    return True
