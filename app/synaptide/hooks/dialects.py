"""Each agent's hook events in one form, and our replies in the form that it expects."""

import json
import os

from synaptide_adapters.agents import loose_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

START, SUBAGENT, PROMPT, BEFORE_TOOL, TOOL, REPLY, STOP, COMPACTION = range(8)
COPILOTS = ("copilot", "vscode")
"""Copilot CLI and VS Code share a runtime, a dialect and a file of hooks."""
_MOMENTS = {
    "sessionstart": START,
    "subagentstart": SUBAGENT,
    **dict.fromkeys(("userpromptsubmit", "beforeagent", "beforesubmitprompt"), PROMPT),
    **dict.fromkeys(("pretooluse", "beforetool"), BEFORE_TOOL),
    **dict.fromkeys(("posttooluse", "posttoolusefailure", "aftertool"), TOOL),
    "afteragentresponse": REPLY,
    **dict.fromkeys(("stop", "afteragent"), STOP),
    **dict.fromkeys(("precompact", "postcompact", "precompress"), COMPACTION),
}
_CONTEXT_CHARS = 10_000


class Event:
    def __init__(self, given: "dict[str, Any]", agent: str | None) -> None:
        """Without an `agent` it is Claude Code's hook, which Cursor, Copilot CLI and VS Code run too."""

        def first(*names: str) -> "Any":
            return next(filter(None, map(given.get, names)), "")

        self.name = str(first("hook_event_name", "hookEventName"))
        if not self.name and "agentName" in given:  # Copilot does not name this one event.
            self.name = "SubagentStart"
        self.moment = _MOMENTS.get(self.name.lower())
        self.agent = agent or _agent_of(given, self.name)
        if self.agent == "vscode" and os.environ.get("COPILOT_CLI"):
            self.agent = "copilot"
        self.is_borrowed = not agent and self.agent != "claude"
        # Copilot gives a subagent a session of its own, with prompts and stops that are not the user's.
        if first("parent_agent_id") and self.moment in (PROMPT, STOP):
            self.moment = None
        self.session = str(first("parent_agent_id", "conversation_id", "session_id", "sessionId") or "unnamed")
        self.subagent = str(first("agent_id")) or None
        self.folder = _native_path(str(first("cwd") or next(iter(first("workspace_roots")), ".")))
        self.resumes = given.get("source") == "resume"
        self.text = str(
            first("prompt" if self.moment == PROMPT else "last_assistant_message", "prompt_response", "text")
        )
        self.tool, self.tool_input = str(first("tool_name")), first("tool_input")
        self.outcome, self.has_failed = first("tool_response", "tool_output"), self.name.endswith("Failure")
        if self.agent == "cursor":
            self.outcome = _parsed_if_json(self.outcome)
        elif isinstance(given.get("tool_result"), dict):
            self.outcome = given["tool_result"].get("text_result_for_llm")
            self.has_failed |= given["tool_result"].get("result_type", "success") != "success"
        self.error = first("error", "error_message")
        self.transcript, self.call = str(first("transcript_path")), str(first("tool_use_id"))
        is_going_on = first("stop_hook_active", "loop_count")
        self.may_ask = not is_going_on and self.moment == STOP and given.get("status") in (None, "completed")

    @property
    def can_tell(self) -> bool:
        return not (self.agent == "cursor" and self.has_failed)

    @property
    def needs_an_answer(self) -> bool:
        """Cursor can take silence before a tool for a refusal. It knows only `allow` and `deny` there."""
        return self.agent == "cursor" and self.moment == BEFORE_TOOL

    def reply(self, text: str) -> str:
        text = text[:_CONTEXT_CHARS]
        if self.moment == BEFORE_TOOL:
            return json.dumps(self._refusal(text) if text else {"permission": "allow"})
        return json.dumps(self._reply_at_a_stop(text) if self.moment == STOP else self._reply_with_context(text))

    def _refusal(self, reason: str) -> dict[str, object]:
        if self.agent == "cursor":
            return {"permission": "deny", "user_message": reason, "agent_message": reason}
        if self.agent == "gemini":
            return {"decision": "deny", "reason": reason}
        return self._wrapped({"permissionDecision": "deny", "permissionDecisionReason": reason})

    def _reply_with_context(self, text: str) -> dict[str, object]:
        if self.agent == "cursor":
            return {"additional_context": text}
        return self._wrapped({"additionalContext": text})

    def _reply_at_a_stop(self, text: str) -> dict[str, object]:
        if self.agent == "cursor":
            return {"followup_message": text}
        if self.agent in ("codex", "gemini"):
            return {"decision": "block" if self.agent == "codex" else "deny", "reason": text}
        if self.agent in COPILOTS:
            return self._wrapped({"decision": "block", "reason": text})
        return self._wrapped({"additionalContext": text})

    def _wrapped(self, fields: dict[str, object]) -> dict[str, object]:
        """Copilot's runtime reads the top level. VS Code's own agent reads `hookSpecificOutput`, as others do."""
        wrapped = {"hookSpecificOutput": {"hookEventName": self.name, **fields}}
        return {**fields, **wrapped} if self.agent in COPILOTS else {**wrapped}


def _agent_of(given: "dict[str, Any]", name: str) -> str:
    if "conversation_id" in given:
        return "cursor"
    if name in ("BeforeAgent", "AfterAgent", "BeforeTool", "AfterTool", "PreCompress"):
        return "gemini"
    if "turn_id" in given:
        return "codex"
    return "vscode" if "timestamp" in given or "hookEventName" in given else "claude"


def _native_path(path: str) -> str:
    """Cursor on Windows spells a folder as in a URL: `/c:/shop`."""
    has_a_slash_before_its_drive = path[:1] == "/" and path[1:2].isalpha() and path[2:3] == ":"
    return path[1:] if has_a_slash_before_its_drive else path


def _parsed_if_json(outcome: object) -> object:
    """Cursor sends a tool's output as JSON within a text, but a file that was read may begin with a brace too."""
    try:
        return loose_json.loads(outcome) if isinstance(outcome, str) and outcome.startswith("{") else outcome
    except ValueError:
        return outcome
