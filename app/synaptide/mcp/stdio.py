"""`synaptide mcp`: JSON-RPC on standard input and output.

Codex waits one second for a server, and importing the SDK takes that long. So the few methods of a server that has
only tools are answered here, and the tests hold them to the SDK's client.
"""

import json
import os
import sys
import threading

from synaptide.mcp import protocol
from synaptide.mcp.checkouts import Checkouts
from synaptide.mcp.protocol import META, ProtocolError, object_in
from synaptide_adapters.agents import loose_json
from synaptide_adapters.agents.instructions import advice_comes_by, files_in_prompt
from synaptide_adapters.git.workspace import Workspace
from synaptide_adapters.system.pipes import take_standard_input
from synaptide_schema import __version__
from synaptide_schema.advice import ADVICE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from synaptide.mcp.local_tools import LocalTools

_SERVER = {"name": "synaptide", "version": __version__}
_CLIENTS = ("claude", "codex", "copilot", "gemini", "cursor", "opencode")
_ROOTS = "roots"


def serve(project: str | None = None, tools: str = "default", **brain: "Any") -> None:
    """Answers until standard input ends. `brain` may have the `url`, `data` and `token` of the service to use."""
    if tools not in protocol.TOOL_SETS:
        sys.exit(f"Error: --tools must be {' or '.join(protocol.TOOL_SETS)}.")
    # An editor that has no value for a variable in its settings passes on the variable's name.
    for name in [name for name, value in os.environ.items() if name.startswith("SYNAPTIDE_") and value.startswith("$")]:
        del os.environ[name]
    if project and "${" in project:
        project = os.environ.get("WORKSPACE_FOLDER_PATHS", "").split(",")[0] or None
    if project and not os.path.isdir(project):
        sys.exit(f"Error: --project {project} is no folder.")
    session = _Session(project, brain, lists_all=tools == "all")
    for line in take_standard_input():
        if line.strip():
            session.receive(line)


class _Session:
    def __init__(self, project: str | None, brain: "dict[str, Any]", lists_all: bool) -> None:
        self._folder, self._checkouts = os.path.realpath(project or "."), Checkouts(brain)
        self._lists_all = lists_all
        self._follows_roots = not project
        self._wants_roots = False
        self._tools: LocalTools | None = None
        self._writing, self._loading = threading.Lock(), threading.Lock()
        self._cancellations: dict[str | int, threading.Event] = {}
        """For each request that is being answered, an event that is set if the client cancels it."""

    def receive(self, line: bytes) -> None:
        try:
            message = loose_json.loads(line)
        except (ValueError, RecursionError):
            self._refuse(None, ProtocolError(protocol.PARSE_ERROR, "That line is not JSON."))
            return
        if not isinstance(message, dict):
            self._refuse(None, ProtocolError(protocol.INVALID_REQUEST, "A message is a JSON object."))
        elif "method" not in message and ("result" in message or "error" in message):
            self._note_roots(message)
        elif not isinstance(message.get("method"), str):
            id = message["id"] if protocol.is_id(message.get("id")) else None
            self._refuse(id, ProtocolError(protocol.INVALID_REQUEST, "A request's `method` is a text."))
        elif "id" not in message:
            self._note(message["method"], message.get("params"))
        elif not protocol.is_id(message["id"]):
            self._refuse(None, ProtocolError(protocol.INVALID_REQUEST, "A request's `id` is a text or an integer."))
        else:
            self._begin(message)

    def _note(self, method: str, params: object) -> None:
        """Takes in a notification. It gets no reply, not even if it is malformed."""
        if method == "notifications/cancelled":
            id: Any = params.get("requestId") if isinstance(params, dict) else None
            cancelled = self._cancellations.get(id) if protocol.is_id(id) else None
            if cancelled:
                cancelled.set()
        roots_changed = method == "notifications/roots/list_changed" and self._follows_roots
        if roots_changed or (method == "notifications/initialized" and self._wants_roots):
            self._send(id=_ROOTS, method="roots/list")

    def _begin(self, request: "dict[str, Any]") -> None:
        cancelled = self._cancellations[request["id"]] = threading.Event()
        if request["method"].startswith("tools/"):  # These may take long, and others may come meanwhile.
            threading.Thread(target=self._answer, args=(request, cancelled)).start()
        else:
            self._answer(request, cancelled)

    def _answer(self, request: "dict[str, Any]", cancelled: threading.Event) -> None:
        method = request["method"]
        try:
            reply = {"result": self._complete_result(method, object_in(request, "params"), cancelled)}
        except ProtocolError as error:
            reply = {"error": error.fields}
        except Exception as error:  # The client would wait for ever.
            reply = {"error": {"code": protocol.INTERNAL_ERROR, "message": f"{type(error).__name__}: {error}"}}
        self._cancellations.pop(request["id"], None)
        if not cancelled.is_set():
            self._send(id=request["id"], **reply)
        if "result" in reply and method in ("initialize", "server/discover"):
            threading.Thread(target=self._checkouts.start_service, args=(self._folder,), daemon=True).start()

    def _complete_result(self, method: str, params: "dict[str, Any]", cancelled: threading.Event) -> "dict[str, Any]":
        """Returns the result with the fields that a stateless client expects besides."""
        is_stateless = method != "initialize" and protocol.is_stateless(params)
        result = self._result(method, params, cancelled)
        if is_stateless:
            result |= {"resultType": "complete", "_meta": {f"{META}serverInfo": _SERVER}}
        if is_stateless and method != "tools/call":
            result |= {"cacheScope": "private", "ttlMs": 0}
        return result

    def _result(self, method: str, params: "dict[str, Any]", cancelled: threading.Event) -> "dict[str, Any]":
        if method == "initialize":
            asked = params.get("protocolVersion")
            version = asked if asked in protocol.HANDSHAKE_VERSIONS else protocol.HANDSHAKE_VERSIONS[-1]
            has_roots = isinstance(object_in(params, "capabilities").get(_ROOTS), dict)
            self._wants_roots = has_roots and self._follows_roots and not Workspace.around(self._folder)
            return {"protocolVersion": version, "serverInfo": _SERVER, **self._offer(object_in(params, "clientInfo"))}
        if method == "server/discover":
            client = object_in(object_in(params, "_meta"), f"{META}clientInfo")
            return {"supportedVersions": [protocol.STATELESS_VERSION], **self._offer(client)}
        if method == "tools/list":
            return {"tools": self._loaded().listed()}
        if method == "tools/call":
            arguments = object_in(params, "arguments")
            return self._loaded().call(self._folder, str(params.get("name")), arguments, cancelled)
        if method == "ping":
            return {}
        raise ProtocolError(protocol.METHOD_NOT_FOUND, f"There is no method {method!r}.")

    def _offer(self, client: "dict[str, Any]") -> "dict[str, Any]":
        name, workspace = str(client.get("name")).lower(), Workspace.installed_around(self._folder)
        agent = next((each for each in _CLIENTS if each in name), "")
        advises = not workspace or advice_comes_by(agent, files_in_prompt(agent, workspace.top)) == "mcp"
        return {"capabilities": {"tools": {"listChanged": False}}} | ({"instructions": ADVICE} if advises else {})

    def _note_roots(self, response: "dict[str, Any]") -> None:
        """Moves to the first of the client's roots that lies in a project. What is malformed is passed over."""
        result = response.get("result")
        roots = result.get(_ROOTS) if response.get("id") == _ROOTS and isinstance(result, dict) else None
        folders = map(_project_folder, roots if isinstance(roots, list) else [])
        self._folder = next(filter(None, folders), self._folder)

    def _loaded(self) -> "LocalTools":
        with self._loading:
            from synaptide.mcp.local_tools import LocalTools

            self._tools = self._tools or LocalTools(self._checkouts, self._lists_all)
            return self._tools

    def _refuse(self, id: object, error: ProtocolError) -> None:
        self._send(id=id, error=error.fields)

    def _send(self, **message: object) -> None:
        with self._writing:
            sys.stdout.buffer.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            sys.stdout.buffer.flush()


def _project_folder(root: object) -> str | None:
    """Returns the folder that one of the client's roots names, if that is a folder in a project."""
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    uri = root.get("uri") if isinstance(root, dict) else None
    if not (isinstance(uri, str) and uri.startswith("file:")):
        return None
    try:
        folder = url2pathname(urlsplit(uri).path.replace("%3A", ":"))  # VS Code escapes the colon of a drive.
    except (ValueError, OSError):
        return None
    return folder if os.path.isdir(folder) and Workspace.around(folder) else None
