"""`synaptide mcp`: JSON-RPC on standard input and output.

Codex waits one second for a server, and importing the SDK takes that long. So the few methods of a server that has
only tools are answered here, and the tests hold them to the SDK's client.
"""

import json
import os
import sys
import threading

from synaptide_adapters.agents.instructions import advice_comes_by, files_in_prompt
from synaptide_adapters.git.workspace import Workspace
from synaptide_schema import __version__
from synaptide_schema.advice import ADVICE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from synaptide.mcp.local_tools import LocalTools

_HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
_STATELESS_VERSION = "2026-07-28"
_META = "io.modelcontextprotocol/"
_SERVER = {"name": "synaptide", "version": __version__}
_CLIENTS = ("claude", "codex", "gemini", "cursor", "opencode")
_PARSE_ERROR, _INVALID_REQUEST, _NO_SUCH_METHOD, _INTERNAL_ERROR = -32700, -32600, -32601, -32603
_ROOTS = "roots"


def serve(project: str | None = None, **brain: "Any") -> None:
    """`brain` has the `url`, `data` and `token` of a checkout."""
    # An editor that has no value for a variable in its settings passes on the variable's name.
    for name in [name for name, value in os.environ.items() if name.startswith("SYNAPTIDE_") and value.startswith("$")]:
        del os.environ[name]
    if project and "${" in project:
        project = os.environ.get("WORKSPACE_FOLDER_PATHS", "").split(",")[0] or None
    if project and not os.path.isdir(project):
        sys.exit(f"Error: --project {project} is no folder.")
    session = _Session(project, brain)
    for line in sys.stdin.buffer:
        if line.strip():
            session.receive(line)


class _Session:
    def __init__(self, project: str | None, brain: "dict[str, Any]") -> None:
        self._folder, self._brain = os.path.realpath(project or "."), brain
        self._follows_roots = not project
        self._wants_roots = False
        self._tools: LocalTools | None = None
        self._writing, self._loading = threading.Lock(), threading.Lock()

    def receive(self, line: bytes) -> None:
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            self._refuse(None, _PARSE_ERROR, "That line is not JSON.")
            return
        if not isinstance(message, dict) or not isinstance(message.get("params") or {}, dict):
            self._refuse(None, _INVALID_REQUEST, "A message and its `params` are JSON objects.")
        elif "method" not in message:
            self._note_roots(message.get("result") or {})
        elif "id" not in message:
            is_news = message["method"] == "notifications/roots/list_changed" and self._follows_roots
            if is_news or (message["method"] == "notifications/initialized" and self._wants_roots):
                self._send(id=_ROOTS, method="roots/list")
        elif str(message["method"]).startswith("tools/"):  # These may take long, and others may come meanwhile.
            threading.Thread(target=self._answer, args=(message,)).start()
        else:
            self._answer(message)

    def _answer(self, request: "dict[str, Any]") -> None:
        method, params = request["method"], request.get("params") or {}
        try:
            if (result := self._result(method, params)) is None:
                self._refuse(request["id"], _NO_SUCH_METHOD, f"There is no method {method!r}.")
                return
            if f"{_META}protocolVersion" in (params.get("_meta") or {}):
                result |= {"resultType": "complete", "_meta": {f"{_META}serverInfo": _SERVER}}
                result |= {"cacheScope": "private", "ttlMs": 0} if method != "tools/call" else {}
            self._send(id=request["id"], result=result)
        except Exception as error:  # The client would wait for ever.
            self._refuse(request["id"], _INTERNAL_ERROR, f"{type(error).__name__}: {error}")
        if method in ("initialize", "server/discover"):
            threading.Thread(target=lambda: self._loaded().start_service(self._folder), daemon=True).start()

    def _result(self, method: str, params: "dict[str, Any]") -> "dict[str, Any] | None":
        if method == "initialize":
            asked = params.get("protocolVersion")
            version = asked if asked in _HANDSHAKE_VERSIONS else _HANDSHAKE_VERSIONS[-1]
            has_roots = _ROOTS in (params.get("capabilities") or {})
            self._wants_roots = has_roots and self._follows_roots and not Workspace.around(self._folder)
            return {"protocolVersion": version, "serverInfo": _SERVER, **self._offer(params.get("clientInfo"))}
        if method == "server/discover":
            client = (params.get("_meta") or {}).get(f"{_META}clientInfo")
            return {"supportedVersions": [_STATELESS_VERSION], **self._offer(client)}
        if method == "tools/list":
            return {"tools": self._loaded().listed()}
        if method == "tools/call":
            return self._loaded().call(self._folder, str(params.get("name")), params.get("arguments") or {})
        return {} if method == "ping" else None

    def _offer(self, client: "dict[str, Any] | None") -> "dict[str, Any]":
        name, workspace = str((client or {}).get("name")).lower(), Workspace.installed_around(self._folder)
        agent = next((each for each in _CLIENTS if each in name), "")
        advises = not workspace or advice_comes_by(agent, files_in_prompt(agent, workspace.top)) == "mcp"
        return {"capabilities": {"tools": {"listChanged": False}}} | ({"instructions": ADVICE} if advises else {})

    def _note_roots(self, result: "dict[str, Any]") -> None:
        from urllib.parse import urlsplit
        from urllib.request import url2pathname

        folders = (url2pathname(urlsplit(root["uri"]).path) for root in result.get(_ROOTS, ()))
        self._folder = next((folder for folder in folders if Workspace.around(folder)), self._folder)

    def _loaded(self) -> "LocalTools":
        with self._loading:
            from synaptide.mcp.local_tools import LocalTools

            self._tools = self._tools or LocalTools(self._brain)
            return self._tools

    def _refuse(self, id: object, code: int, message: str) -> None:
        self._send(id=id, error={"code": code, "message": message})

    def _send(self, **message: object) -> None:
        with self._writing:
            sys.stdout.buffer.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            sys.stdout.buffer.flush()
