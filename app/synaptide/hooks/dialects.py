"""Each agent's hook events in one form, and our replies in the form that it expects."""

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

START, SUBAGENT, PROMPT, BEFORE_TOOL, TOOL, REPLY, STOP, COMPACTION = range(8)
_MOMENTS = {
    "sessionstart": START,
    "subagentstart": SUBAGENT,
    **dict.fromkeys(("userpromptsubmit", "beforeagent", "beforesubmitprompt"), PROMPT),
    "pretooluse": BEFORE_TOOL,
    **dict.fromkeys(("posttooluse", "posttoolusefailure", "aftertool"), TOOL),
    "afteragentresponse": REPLY,
    **dict.fromkeys(("stop", "afteragent"), STOP),
    **dict.fromkeys(("precompact", "postcompact", "precompress"), COMPACTION),
}
_CONTEXT_CHARS = 10_000


class Event:
    def __init__(self, given: "dict[str, Any]", agent: str | None) -> None:
        """Without an `agent` it is Claude Code's hook, which Cursor and VS Code may have taken over."""

        def first(*names: str) -> "Any":
            return next(filter(None, map(given.get, names)), "")

        self.name = str(first("hook_event_name", "hookEventName"))
        self.moment = _MOMENTS.get(self.name.lower())
        self.agent = agent or _agent_of(given, self.name)
        self.is_borrowed = not agent and self.agent != "claude"
        self.session = str(first("conversation_id", "session_id", "sessionId") or "unnamed")
        self.subagent = str(first("agent_id")) or None
        self.folder = str(first("cwd") or next(iter(first("workspace_roots")), "."))
        self.resumes = given.get("source") == "resume"
        self.text = str(
            first("prompt" if self.moment == PROMPT else "last_assistant_message", "prompt_response", "text")
        )
        self.tool, self.tool_input = str(first("tool_name")), first("tool_input")
        self.outcome, self.has_failed = first("tool_response", "tool_output"), self.name.endswith("Failure")
        if self.agent == "cursor" and str(self.outcome).startswith("{") and isinstance(self.outcome, str):
            self.outcome = json.loads(self.outcome)
        self.transcript, self.call = str(first("transcript_path")), str(first("tool_use_id"))
        is_going_on = first("stop_hook_active", "loop_count")
        self.may_ask = not is_going_on and self.moment == STOP and given.get("status") in (None, "completed")

    @property
    def can_tell(self) -> bool:
        return not (self.agent == "cursor" and (self.moment == PROMPT or self.has_failed))

    def reply(self, text: str) -> str:
        text = text[:_CONTEXT_CHARS]
        reply: dict[str, object] = {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": text}}
        if self.agent == "cursor":
            reply = {"followup_message" if self.moment == STOP else "additional_context": text}
        elif self.moment == STOP and self.agent == "vscode":
            reply = {"hookSpecificOutput": {"hookEventName": self.name, "decision": "block", "reason": text}}
        elif self.moment == STOP and self.agent in ("codex", "gemini"):
            reply = {"decision": "block" if self.agent == "codex" else "deny", "reason": text}
        return json.dumps(reply)


def _agent_of(given: "dict[str, Any]", name: str) -> str:
    if "conversation_id" in given:
        return "cursor"
    if name in ("BeforeAgent", "AfterAgent", "AfterTool", "PreCompress"):
        return "gemini"
    return "vscode" if "hookEventName" in given else "codex" if "turn_id" in given else "claude"
