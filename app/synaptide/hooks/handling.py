"""Handles one event. Whatever goes wrong is noted for `synaptide status`, and the user's action goes on."""

import os
import sys
import time

from synaptide.hooks import dialects
from synaptide.hooks.asking import ask
from synaptide.hooks.dialects import Event
from synaptide.hooks.plain_http import ServiceDown
from synaptide_adapters.agents import loose_json, transcript_ends
from synaptide_adapters.agents.instructions import advice_comes_by, files_in_prompt, read_inside
from synaptide_adapters.agents.tool_use import ToolUse, output_of
from synaptide_adapters.git.workspace import CHECKPOINT, INSTALLED, LAST_BRIEF, LAST_ERROR, LAST_HEAD, TALLY, Workspace
from synaptide_schema.advice import ADVICE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TEXT_CHARS = 20_000
_OUTPUT_CHARS = 4000
"""So much of each end of a failed command's output is sent."""
_FILES_IN_A_CHECKPOINT = 20
_OWED = "owed"
"""What each conversation has missed, since the service was away or slow or the agent's context was compacted."""
_PRIME, _RETELLING = "prime", "retelling"
_CONVERSATIONS_OWED = 20


def main(agent: str | None = None, is_git: bool = False, is_plugin: bool = False) -> None:
    workspace, event, text = None, None, ""
    try:
        workspace = Workspace.around(".")
        if is_git:
            for project in (workspace, *workspace.parts()) if workspace else ():
                if project.read(INSTALLED):
                    _start_refresh(project)
            return
        event = Event(loose_json.loads(sys.stdin.buffer.read()), agent)
        if workspace := Workspace.installed_around(event.folder):
            has_its_own = (is_plugin or event.is_borrowed) and _is_wired(workspace, event.agent)
            text = "" if has_its_own else _Hook(workspace, event).handle()
    except Exception as error:
        if workspace:
            _note_error(workspace, f"{type(error).__name__}: {error}")
    if event and (text or event.needs_an_answer):
        print(event.reply(text))


def _is_wired(workspace: Workspace, agent: str) -> bool:
    """Whether this event also reaches a hook that `init` wrote for the agent itself."""
    own = {
        "claude": ".claude/settings.local.json",
        "cursor": ".cursor/hooks.json",
        **dict.fromkeys(dialects.COPILOTS, ".github/hooks/synaptide.json"),
    }
    return agent in own and "synaptide" in read_inside(workspace.top, own[agent]).partition('"hooks"')[2]


def _start_refresh(workspace: Workspace) -> None:
    from synaptide.local.service_process import start_refresh

    workspace.write(LAST_HEAD, stamp=workspace.head_stamp())
    start_refresh(workspace.top)


def _note_error(workspace: Workspace, message: str) -> None:
    try:
        if workspace.read(INSTALLED):
            workspace.write(LAST_ERROR, doing="hook", message=message[:500])
    except OSError:
        pass


class _Hook:
    def __init__(self, workspace: Workspace, event: Event) -> None:
        self._workspace, self._installed, self._event = workspace, workspace.read(INSTALLED), event
        self._listener = f"{event.session} {event.subagent or ''}"
        self._owed = workspace.read(_OWED).get("to", {}).get(self._listener)

    def handle(self) -> str:
        event = self._event
        try:
            return self._told()
        except ServiceDown:
            if self._installed.get("url"):
                _note_error(self._workspace, f"The service at {self._installed['url']} does not answer.")
            elif event.moment in (dialects.START, dialects.PROMPT):  # It is ready by the next event.
                self._start_service()
        except (OSError, RuntimeError) as error:
            if isinstance(error, TimeoutError) and not self._owed:  # The service takes its late answer for told.
                self._owe(_RETELLING)
            _note_error(self._workspace, f"{event.name}: {error}")
        return ADVICE if event.moment == dialects.START and self._advises() else ""

    def _told(self) -> str:
        event, workspace = self._event, self._workspace
        is_opening = event.moment in (dialects.START, dialects.PROMPT)
        if is_opening and workspace.head_stamp() != workspace.read(LAST_HEAD).get("stamp"):  # No hook of git's has run.
            _start_refresh(workspace)
        if event.moment in (dialects.START, dialects.SUBAGENT):
            self._owe(_PRIME)
            return self._prime()
        if event.moment == dialects.COMPACTION:
            self._owe(_PRIME)
        elif event.moment == dialects.PROMPT:
            return self._owed_prime() + self._brief()
        elif event.moment == dialects.BEFORE_TOOL and "synaptide" in event.tool:
            from synaptide_adapters.agents.whereabouts import note_call

            note_call(workspace, event.tool.rpartition("__")[2], event.tool_input)
        elif event.moment == dialects.BEFORE_TOOL:
            return self._before_a_tool()
        elif event.moment == dialects.TOOL:
            return self._after_a_tool()
        elif event.moment in (dialects.REPLY, dialects.STOP):
            summary = self._closing_words()[:_TEXT_CHARS] if self._installed.get("journal") else ""
            return str(self._post("stop", summary=summary, asks=event.may_ask)["text"])
        return ""

    def _closing_words(self) -> str:
        event = self._event
        if event.text or event.agent not in dialects.COPILOTS:
            return event.text
        if event.agent == "copilot":
            transcript_ends.wait_for_copilots_stop(event.transcript)
        return transcript_ends.last_reply_in_copilot(event.transcript)

    def _start_service(self) -> None:
        from pathlib import Path

        from synaptide.local import service_process
        from synaptide_adapters.data_folder.folder import DataFolder
        from synaptide_schema.errors import SynaptideError

        try:
            service_process.start(DataFolder(Path(self._installed["data"])))
        except SynaptideError as error:
            _note_error(self._workspace, str(error))

    def _owe(self, debt: str | None) -> None:
        debts = {
            name: each for name, each in self._workspace.read(_OWED).get("to", {}).items() if name != self._listener
        }
        self._owed, kept = debt, [*debts.items(), *[(self._listener, debt)] * bool(debt)]
        self._workspace.write(_OWED, to=dict(kept[-_CONVERSATIONS_OWED:]))

    def _post(self, route: str, within: Workspace | None = None, **fields: object) -> "dict[str, Any]":
        moment = {"session": self._event.session, "subagent": self._event.subagent, "retell": self._owed == _RETELLING}
        told = ask(within or self._workspace, self._installed, route, moment | fields)
        if self._owed == _RETELLING and route != "before_tool":
            self._owe(None)
        if told["text"]:
            self._tally(told)
        return told

    def _tally(self, told: "dict[str, Any]") -> None:
        """Counts, for `synaptide status`, what the hooks have caught and how much they have said."""
        tally = self._workspace.read(TALLY)
        caught = tally.get("caught", {})
        caught |= {kind: caught.get(kind, 0) + count for kind, count in told.get("caught", {}).items()}
        chars = tally.get("chars", 0) + len(told["text"])
        self._workspace.write(TALLY, since=tally.get("since") or time.time(), chars=chars, caught=caught)

    def _in_prompt(self) -> dict[str, str]:
        return files_in_prompt(self._event.agent, self._workspace.top)

    def _advises(self) -> bool:
        return advice_comes_by(self._event.agent, self._in_prompt()) == "hook"

    def _owed_prime(self) -> str:
        return self._prime() if self._owed == _PRIME and self._event.can_tell else ""

    def _prime(self) -> str:
        from synaptide_adapters.git.survey import survey

        workspace, event = self._workspace, self._event
        fields: dict[str, Any] = {"known_files": list(self._in_prompt()), "resumes": event.resumes}
        if not event.subagent:
            saved = workspace.read(CHECKPOINT)
            checkpoint = {name: saved[name] for name in ("folder", "tool", "changed") if name in saved} or None
            fields |= {"branch": workspace.branch(), "checkpoint": checkpoint, **survey(workspace)}
        told = self._post("prime", advises=self._advises(), **fields)
        self._owe(None)
        return str(told["text"])

    def _brief(self) -> str:
        told = self._post("prompt", text=self._event.text[:_TEXT_CHARS], known_files=list(self._in_prompt()))
        if not told["text"]:
            return ""
        self._workspace.write(LAST_BRIEF, cited=len(told["cited"]))
        return str(told["text"])

    def _before_a_tool(self) -> str:
        use = ToolUse(self._event.tool, self._event.tool_input)
        workspace, _, written = self._files_of(use)
        if not (written or use.command):
            return ""
        return str(self._post("before_tool", workspace, written=written, command=self._command(use, workspace))["text"])

    def _after_a_tool(self) -> str:
        event = self._event
        use = ToolUse(event.tool, event.tool_input, event.outcome, event.has_failed)
        workspace, read, written = self._files_of(use)
        changed = list(dict.fromkeys(written + workspace.read(CHECKPOINT).get("changed", [])))[:_FILES_IN_A_CHECKPOINT]
        workspace.write(CHECKPOINT, folder=workspace.relative(event.folder) or ".", tool=event.tool, changed=changed)
        if not (read or written or use.command):
            return ""
        if use.command and event.agent == "codex":
            use.failed = transcript_ends.failed_in_codex(event.transcript, event.call)
        fields = {"read": read, "written": written, "moved": use.moves, "command": self._command(use, workspace)}
        prime = self._owed_prime()
        told = self._post("tool", workspace, edited=bool(written or use.command), can_be_told=event.can_tell, **fields)
        return prime + str(told["text"])

    def _files_of(self, use: ToolUse) -> tuple[Workspace, list[str], list[str]]:
        """Returns the checkout that the tool works in, and the paths in it that it reads and writes."""
        workspace, folder = self._workspace, os.path.join(self._event.folder, use.folder)
        read, written = ([os.path.join(folder, path) for path in paths] for paths in (use.read, use.written))
        read = list(filter(os.path.isfile, read))
        # A file may lie in another worktree than the one that the agent stands in.
        other = Workspace.installed_around(os.path.dirname((written + read)[0])) if written or read else None
        if other and (other.common_dir, other.part) == (workspace.common_dir, workspace.part):
            workspace = other
        read, written = (list(filter(None, map(workspace.relative, paths))) for paths in (read, written))
        return workspace, read, written

    def _command(self, use: ToolUse, workspace: Workspace) -> "dict[str, Any] | None":
        if not use.command:
            return None
        may_have_failed = use.failed or use.hides_its_status
        output = f"{output_of(self._event.outcome)}\n{output_of(self._event.error)}" if may_have_failed else ""
        if len(output) > 2 * _OUTPUT_CHARS:
            output = f"{output[:_OUTPUT_CHARS]}\n{output[-_OUTPUT_CHARS:]}"
        folder = os.path.realpath(os.path.join(self._event.folder, use.folder))
        place = {"top": workspace.top, "folder": os.path.relpath(folder, workspace.top).replace(os.sep, "/")}
        return {"line": use.command[:_TEXT_CHARS], "failed": use.failed, "output": output, **place}
