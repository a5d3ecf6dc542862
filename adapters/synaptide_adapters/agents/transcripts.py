"""Reads past conversations of Claude Code and Codex into the steps that a journal is made from."""

import heapq
import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from synaptide_adapters.agents import loose_json
from synaptide_adapters.agents.tool_use import ToolUse

_TEXT_CHARS = 6000
Line = dict[str, Any]


@dataclass
class Transcript:
    file: Path
    session: str = ""
    folder: str = ""
    branch: str = ""
    steps: list[dict[str, str]] = field(default_factory=list)
    """Each has a `kind`, a `text` and an `at`. The text of an edit is the file's whole path."""
    unread: int = 0
    """How many of its lines could not be read."""
    calls: dict[str, tuple[str, Any]] = field(default_factory=dict)
    """The name and the input of each call of a tool, by its id."""

    def add(self, kind: str, text: str, at: str) -> None:
        if text.strip():
            self.steps.append({"kind": kind, "text": text[:_TEXT_CHARS], "at": at})

    def add_outcome(self, call: str, outcome: Any, has_failed: bool, at: str) -> None:
        use = ToolUse(*self.calls.get(call, ("", {})), outcome, has_failed)
        for path in use.written:
            self.add("edit", os.path.join(self.folder, use.folder, path), at)  # noqa: PTH118
        if not use.written:
            self.add("failure" if use.failed else "command", use.command, at)


def claude_folders(tops: Sequence[Path]) -> list[Path]:
    """Claude Code names a folder for the one that it was started in, so these may include a neighbour's."""
    projects = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "projects")
    return sorted({folder for top in tops for folder in projects.glob(f"{claude_slug(top)}*")})


def claude_slug(top: Path) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", str(top))[:200]


def transcripts_of(tops: Sequence[Path], since: float) -> Iterator[Transcript]:
    """Those of conversations in these checkouts that were written to since then."""
    codex = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
    files = [(file, _claude) for folder in claude_folders(tops) for file in sorted(folder.glob("*.jsonl"))]
    files += [(file, _codex) for file in sorted(codex.glob("*sessions/**/rollout-*.jsonl"))]
    for file, take in files:
        transcript = _read(file, take, tops) if file.stat().st_mtime > since else None
        if transcript and take is _claude:
            _add_subagents(transcript, tops)
        if transcript:
            yield transcript


def _add_subagents(transcript: Transcript, tops: Sequence[Path]) -> None:
    """Claude Code keeps each subagent's lines in a file of its own. Its work belongs to the task then in hand."""
    for file in sorted(transcript.file.with_suffix("").glob("subagents/**/agent-*.jsonl")):
        subagent = _read(file, _claude, tops)
        if subagent:
            work = [step for step in subagent.steps if step["kind"] not in ("prompt", "reply")]
            transcript.steps = list(heapq.merge(transcript.steps, work, key=lambda step: step["at"]))
            transcript.unread += subagent.unread


def _read(file: Path, take: Callable[[Transcript, Line], None], tops: Sequence[Path]) -> Transcript | None:
    transcript, is_ours = Transcript(file), False
    with file.open("rb") as lines:
        for line in filter(bytes.strip, lines):
            try:
                take(transcript, loose_json.loads(line))
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                transcript.unread += 1
            if transcript.folder and not is_ours:
                is_ours = any(Path(transcript.folder).resolve().is_relative_to(top) for top in tops)
                if not is_ours:
                    return None
    return transcript if is_ours or (transcript.unread and take is _claude) else None


def _claude(transcript: Transcript, line: Line) -> None:
    if line.get("type") not in ("user", "assistant") or line.get("isMeta") or line.get("isCompactSummary"):
        return
    transcript.folder, transcript.branch = line.get("cwd") or transcript.folder, line.get("gitBranch") or ""
    transcript.session = line.get("sessionId") or transcript.file.stem
    content, at = line["message"]["content"], line["timestamp"]
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    said = "\n".join(block["text"] for block in blocks if block["type"] == "text")
    if not line.get("isSidechain"):  # A subagent talks to its parent, and not to the user.
        transcript.add("prompt" if line["type"] == "user" else "reply", said, at)
    for block in blocks:
        if block["type"] == "tool_use":
            transcript.calls[block["id"]] = block["name"], block["input"]
        elif block["type"] == "tool_result":
            transcript.add_outcome(block["tool_use_id"], None, bool(block.get("is_error")), at)


def _codex(transcript: Transcript, line: Line) -> None:
    payload, at = line["payload"], line["timestamp"]
    kind = payload.get("type") if line["type"] in ("response_item", "event_msg") else line["type"]
    if kind == "session_meta":
        transcript.session, transcript.folder = payload["id"], payload["cwd"]
        transcript.branch = (payload.get("git") or {}).get("branch") or ""
    elif kind == "message" and payload["role"] in ("user", "assistant"):
        for part in payload["content"]:
            transcript.add("prompt" if payload["role"] == "user" else "reply", part.get("text", ""), at)
    elif kind == "item_completed" and payload["item"].get("id") not in transcript.calls:
        _codex_in_code_mode(transcript, payload["item"], at)
    elif kind in ("function_call", "custom_tool_call"):
        given = payload["input"] if kind == "custom_tool_call" else loose_json.loads(payload["arguments"] or "{}")
        transcript.calls[payload["call_id"]] = payload["name"], given
    elif kind in ("function_call_output", "custom_tool_call_output"):
        outcome = payload["output"]
        is_json = isinstance(outcome, str) and outcome.startswith('{"output"')
        transcript.add_outcome(payload["call_id"], loose_json.loads(outcome) if is_json else outcome, False, at)


def _codex_in_code_mode(transcript: Transcript, item: Line, at: str) -> None:
    """In code mode the model sends a script, and what that script runs and edits is told only by these items."""
    if item["type"] == "FileChange" and item.get("status") in (None, "completed"):
        for path, change in item["changes"].items():
            transcript.add("edit", os.path.join(transcript.folder, change.get("move_path") or path), at)  # noqa: PTH118
    elif item["type"] == "CommandExecution" and item.get("status") != "declined":
        use = ToolUse("shell", {"command": item["command"]}, {"exit_code": item.get("exit_code")})
        transcript.add("failure" if use.failed else "command", use.command, at)
