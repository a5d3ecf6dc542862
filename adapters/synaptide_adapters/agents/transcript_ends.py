"""Finds, among the last lines of a transcript, what an agent does not tell its hooks."""

import os
import re
import time

from synaptide_adapters.agents import loose_json

_END_BYTES = 2**21
_FLUSH_SECONDS = 1
_POLL_SECONDS = 0.02


def failed_in_codex(transcript: str, call: str) -> bool:
    """Tells whether a command failed. Codex gives a hook the command's output alone."""
    own = [line for line in _last_lines(transcript) if call and f'"id":"{call}"'.encode() in line]
    return any(re.search(rb'"exit_code":-?[1-9]', line) for line in own)


def wait_for_copilots_stop(transcript: str) -> None:
    """Waits until the transcript reaches the `Stop` event in hand. Copilot CLI writes it a moment after the fact."""
    deadline = time.monotonic() + _FLUSH_SECONDS
    while os.path.isfile(transcript) and time.monotonic() < deadline:
        for line in _last_lines(transcript)[-1:]:
            if b'"hook.start"' in line and b'"agentStop"' in line and b'"agentId"' not in line:
                return
        time.sleep(_POLL_SECONDS)


def last_reply_in_copilot(transcript: str) -> str:
    """Returns the agent's closing words, which Copilot leaves out of its `Stop` event."""
    for line in reversed(_last_lines(transcript)):
        if b'"assistant.message"' not in line:
            continue
        try:
            event = loose_json.loads(line)
        except ValueError:  # It is still being written, or it began before the part that was read.
            continue
        if event.get("type") == "assistant.message" and not event.get("agentId"):
            return str(event.get("data", {}).get("content") or "")
    return ""


def _last_lines(transcript: str) -> list[bytes]:
    if not os.path.isfile(transcript):
        return []
    with open(transcript, "rb") as file:
        file.seek(max(os.path.getsize(transcript) - _END_BYTES, 0))
        return file.readlines()
