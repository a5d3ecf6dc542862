"""The files that each agent puts into its own prompt, and whether it gets our advice from one of them."""

import os
import re

from synaptide_schema.advice import BLOCK_START

_READS = {
    "claude": ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"),
    "codex": ("AGENTS.override.md", "AGENTS.md"),
    "gemini": ("GEMINI.md",),
    "opencode": ("AGENTS.md", "CLAUDE.md"),
}
"""Each reads the first of these that there is. Any other agent reads AGENTS.md."""
_ALSO_READS = {
    "claude": ("CLAUDE.local.md",),
    "copilot": (".github/copilot-instructions.md", "CLAUDE.md", "GEMINI.md"),
    "cursor": (".cursorrules",),
    "vscode": (".github/copilot-instructions.md",),
}
_RULE_FOLDERS = {"claude": ".claude/rules", "cursor": ".cursor/rules"}
_FOLLOW_IMPORTS = ("claude", "gemini")
_HIDE_MCP_INSTRUCTIONS = ("codex", "copilot")
_IMPORT = r"(?<!\S)@((?:[\w.~-]+/)*[\w.-]*\w\.\w+)"
_MOST_FILES = 100
_READ_CHARS = 200_000


def files_in_prompt(agent: str, top: str) -> dict[str, str]:
    """The text of each, by its path from the top."""
    first = [name for name in _READS.get(agent, ("AGENTS.md",)) if os.path.isfile(os.path.join(top, name))][:1]
    pending = [*first, *_ALSO_READS.get(agent, ()), *_standing_rules(agent, top)]
    found: dict[str, str] = {}
    while pending and len(found) < _MOST_FILES:
        if (path := pending.pop()) not in found and (text := read_inside(top, path)):
            # CLAUDE.md is often a link to AGENTS.md.
            real = os.path.relpath(os.path.realpath(os.path.join(top, path)), top).replace(os.sep, "/")
            found[path] = found[real] = text
            pending += imports_of(path, text) if agent in _FOLLOW_IMPORTS else []
    return found


def imports_of(path: str, text: str) -> list[str]:
    """The files that it takes in with `@path`."""
    written = re.findall(_IMPORT, re.sub(r"(?s)```.*?```|`[^`\n]*`", "", text)) if "@" in text else []
    return [os.path.normpath(os.path.join(os.path.dirname(path), each)).replace(os.sep, "/") for each in written]


def _standing_rules(agent: str, top: str) -> list[str]:
    """Those that apply always, and not only to some paths."""
    folders = os.walk(os.path.join(top, _RULE_FOLDERS[agent])) if agent in _RULE_FOLDERS else ()
    paths = [os.path.relpath(os.path.join(folder, name), top) for folder, _, names in folders for name in names]
    heads = ((path, read_inside(top, path).partition("\n---")[0]) for path in paths[:_MOST_FILES])
    return [
        path.replace(os.sep, "/")
        for path, head in heads
        if ("alwaysApply: true" in head if agent == "cursor" else not (head.startswith("---") and "paths:" in head))
    ]


def advice_comes_by(agent: str, in_prompt: dict[str, str]) -> str:
    """`file`, `mcp` or `hook`: the one way by which this agent is given the advice."""
    if any(BLOCK_START in text for text in in_prompt.values()):
        return "file"
    return "hook" if agent in _HIDE_MCP_INSTRUCTIONS else "mcp"


def read_inside(top: str, name: str) -> str:
    """The start of a file. Nothing if it is missing, or is a link that leads out of the folder."""
    path = os.path.realpath(os.path.join(top, name))
    if not path.startswith(os.path.join(top, "")) or not os.path.isfile(path):
        return ""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read(_READ_CHARS)
