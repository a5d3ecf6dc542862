"""Handles one event. Whatever goes wrong is noted for `synaptide status`, and the user's action goes on."""

import json
import os
import sys

from synaptide.hooks.plain_http import FilesWanted, ServiceDown, post
from synaptide_adapters.git.workspace import CHECKPOINT, INSTALLED, LAST_BRIEF, LAST_ERROR, Workspace
from synaptide_schema.advice import ADVICE
from synaptide_schema.headers import CHECKOUT_HEADER, FOLDER_HEADER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

READING_TOOLS = ("Read",)
EDITING_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_WAIT_SECONDS = 2.0
_TOUCH_SECONDS = 0.3
_PROMPT_CHARS = 20_000
_CONTEXT_CHARS = 10_000
_FILES_IN_A_CHECKPOINT = 20
_PRIME_OWED = "prime-owed"


def main(arguments: list[str]) -> None:
    workspace = None
    try:
        workspace = Workspace.around(".")
        event = {} if "--git" in arguments else json.loads(sys.stdin.buffer.read())
        workspace = Workspace.around(event.get("cwd") or ".")
        if workspace and "--git" in arguments:
            from synaptide.local.service_process import start_refresh

            for project in (workspace, *workspace.parts()):
                if project.read(INSTALLED):
                    start_refresh(project.top)
        elif (
            workspace
            and (installed := workspace.read(INSTALLED))
            and (text := _Hook(workspace, installed, event).handle())
        ):
            output = {"hookEventName": event["hook_event_name"], "additionalContext": text[:_CONTEXT_CHARS]}
            print(json.dumps({"hookSpecificOutput": output}))
    except Exception as error:
        if workspace:
            _note_error(workspace, f"{type(error).__name__}: {error}")


def _note_error(workspace: Workspace, message: str) -> None:
    try:
        if workspace.read(INSTALLED):
            workspace.write(LAST_ERROR, doing="hook", message=message[:500])
    except OSError:
        pass


class _Hook:
    def __init__(self, workspace: Workspace, installed: "dict[str, Any]", event: "dict[str, Any]") -> None:
        self._workspace, self._installed, self._event = workspace, installed, event

    def handle(self) -> str:
        name = self._event.get("hook_event_name")
        try:
            if name == "SessionStart":
                self._workspace.write(_PRIME_OWED, owed=True)
                return self._prime()
            if name == "UserPromptSubmit":
                return (self._prime() if self._workspace.read(_PRIME_OWED).get("owed") else "") + self._brief()
            if name == "PostToolUse":
                self._after_a_tool()
        except ServiceDown:
            if self._installed.get("url"):
                _note_error(self._workspace, f"The service at {self._installed['url']} does not answer.")
            elif name != "PostToolUse":  # It is ready by the next prompt, which brings the prime along.
                self._start_service()
        except (OSError, RuntimeError) as error:
            _note_error(self._workspace, f"{name}: {error}")
        return ADVICE if name == "SessionStart" else ""

    def _start_service(self) -> None:
        from pathlib import Path

        from synaptide.local import service_process
        from synaptide_adapters.data_folder.folder import DataFolder
        from synaptide_schema.errors import SynaptideError

        try:
            service_process.start(DataFolder(Path(self._installed["data"])))
        except SynaptideError as error:
            _note_error(self._workspace, str(error))

    def _post(self, route: str, seconds: float = _WAIT_SECONDS, **fields: object) -> "dict[str, Any]":
        source = self._installed["source"]
        moment = {
            "source": source,
            "session": str(self._event.get("session_id") or "unnamed"),
            "episode": self._workspace.episode(source),
            "namespace": self._workspace.namespace(),
            "user": os.environ.get("SYNAPTIDE_USER") or None,
        }

        def ask(header: str, value: str) -> "dict[str, Any]":
            return post(self._installed, f"agent/{route}", moment | fields, seconds, {header: value})

        if not self._installed.get("url"):
            return ask(FOLDER_HEADER, "".join(f"%{byte:02X}" for byte in os.fsencode(self._workspace.top)))
        try:
            return ask(CHECKOUT_HEADER, f"{source}:")
        except FilesWanted:
            from synaptide.local.sending import OwnFiles

            files = OwnFiles(self._workspace, source)
        try:
            return ask(CHECKOUT_HEADER, files.header())
        except FilesWanted:
            files.send(lambda route, body: post(self._installed, route, body, _WAIT_SECONDS))
        return ask(CHECKOUT_HEADER, files.header())

    def _prime(self) -> str:
        from synaptide_adapters.git.survey import survey

        workspace = self._workspace
        saved = workspace.read(CHECKPOINT)
        checkpoint = {name: saved[name] for name in ("folder", "tool", "changed") if name in saved} or None
        told = self._post(
            "prime", branch=workspace.branch(), checkpoint=checkpoint, **survey(workspace.top, workspace.part)
        )
        workspace.write(_PRIME_OWED, owed=False)
        return str(told["text"])

    def _brief(self) -> str:
        told = self._post("prompt", text=str(self._event.get("prompt") or "")[:_PROMPT_CHARS])
        if told["text"]:
            self._workspace.write(LAST_BRIEF, cited=len(told["cited"]))
        return str(told["text"])

    def _after_a_tool(self) -> None:
        workspace, event = self._workspace, self._event
        tool, given, folder = event.get("tool_name"), event.get("tool_input") or {}, event.get("cwd") or "."
        named = (
            (given.get("file_path") or given.get("notebook_path")) if tool in READING_TOOLS + EDITING_TOOLS else None
        )
        path = workspace.relative(os.path.join(folder, named)) if named else None
        edited = [path] if path and tool in EDITING_TOOLS else []
        changed = list(dict.fromkeys(edited + workspace.read(CHECKPOINT).get("changed", [])))[:_FILES_IN_A_CHECKPOINT]
        workspace.write(CHECKPOINT, folder=workspace.relative(folder) or ".", tool=tool, changed=changed)
        if path:
            try:  # noqa: SIM105
                self._post("touch", _TOUCH_SECONDS, ref=path, edited=bool(edited))
            except TimeoutError:
                pass  # The service is busy with a sync, and will come to it.
