"""What each agent needs in its settings: the MCP server, and a hook for each event that it offers."""

import json
import re
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from synaptide.local.install.files import Settings, edit_settings, edit_text, set_in
from synaptide.local.install.program import NAME, command_line, program_for
from synaptide_adapters.agents.instructions import read_inside
from synaptide_schema.errors import Invalid

CLAUDE_SETTINGS = ".claude/settings.local.json"
COPILOT_HOOKS = ".github/hooks/synaptide.json"
"""Copilot CLI and VS Code both run the hooks of this file."""
OUR_HOOK = re.compile(r"synaptide(\.exe)?['\"]? hook\b", re.IGNORECASE)
USUAL_AGENTS = ("claude", "cursor", "codex")

_SIGNS = {
    "claude": ("claude", ".claude"),
    "codex": ("codex", ".codex"),
    "copilot": ("copilot", ".copilot"),
    "cursor": ("cursor", ".cursor"),
    "gemini": ("gemini", ".gemini"),
    "vscode": ("code", ".vscode"),
    "opencode": ("opencode", ".config/opencode"),
}
"""Each agent's program, and the folder that it keeps in the user's home."""
AGENTS = tuple(_SIGNS)
_EVENTS = {
    "claude": "SessionStart SubagentStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop",
    "codex": "SessionStart SubagentStart UserPromptSubmit PreToolUse PostToolUse PostCompact Stop",
    "cursor": "sessionStart beforeSubmitPrompt preToolUse postToolUse postToolUseFailure afterAgentResponse "
    "preCompact stop",
    "gemini": "SessionStart BeforeAgent BeforeTool AfterTool PreCompress AfterAgent",
    "vscode": "SessionStart SubagentStart UserPromptSubmit PreToolUse PostToolUse PreCompact Stop",
}
_COPILOTS_SERVERS = {"copilot": ".github/mcp.json", "vscode": ".vscode/mcp.json"}
_CLAUDES_TOOLS = "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|mcp__.*synaptide__.*"
"""A rule may refuse the first of these. Before one of ours, the hook notes where the agent stands."""
_HOOK_SECONDS = 10
_PASSED_ON = (
    *(f"SYNAPTIDE_{name}" for name in ("DATA", "URL", "TOKEN", "USER", "MODEL", "CONFIG")),
    *("XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_ENDPOINT"),
    *("HTTPS_PROXY", "NO_PROXY", "SSL_CERT_FILE"),
)
"""Codex gives a server none of the environment that it is not asked for."""
_OF_A_REMOTE_SERVER = re.compile(r"type|(http|server)?url|.*headers.*|bearer_token.*|o?auth.*|scopes", re.IGNORECASE)
"""Keys that an entry may have from when it named a URL. Codex does not start if a command has one."""


class Part(NamedTuple):
    path: Path
    edit: Callable[[Path, bool], bool]
    """Takes the path and whether the part is wanted; gives whether the file changed."""


def refuses_beforehand(agent: str, settings: str) -> bool:
    """Tells whether these settings run our hook before commands and edits. Those that 0.2 wrote do not."""
    signs = {"claude": _CLAUDES_TOOLS, "cursor": '"preToolUse"', "gemini": '"BeforeTool"', "opencode": "execute.before"}
    return signs.get(agent, '"PreToolUse"') in settings


def installed_agents() -> list[str]:
    return [name for name, (program, home) in _SIGNS.items() if shutil.which(program) or (Path.home() / home).is_dir()]


def agent_parts(top: Path, agent: str) -> Iterator[Part]:
    server = partial(_server, agent)
    hooks = partial(_copilots_hooks, top) if agent in _COPILOTS_SERVERS else partial(_hooks, agent)
    opencode = "opencode.jsonc" if (top / "opencode.jsonc").exists() else "opencode.json"
    parts: dict[str, list[tuple[str, Callable[[Path, bool], bool]]]] = {
        "claude": [(".mcp.json", server), (CLAUDE_SETTINGS, hooks), (CLAUDE_SETTINGS, _claudes_consent)],
        "codex": [(".codex/config.toml", server), (".codex/hooks.json", hooks)],
        "cursor": [(".cursor/mcp.json", server), (".cursor/hooks.json", hooks)],
        "gemini": [(".gemini/settings.json", server), (".gemini/settings.json", hooks)],
        **{name: [(file, server), (COPILOT_HOOKS, hooks)] for name, file in _COPILOTS_SERVERS.items()},
        "opencode": [(opencode, server), (".opencode/plugins/synaptide.js", _opencodes_plugin)],
    }
    return (Part(top / path, edit) for path, edit in parts.get(agent, ()))


def _server(agent: str, path: Path, wanted: bool) -> bool:
    table = {"codex": "mcp_servers", "vscode": "servers", "opencode": "mcp"}.get(agent, "mcpServers")
    command, *arguments = *program_for(path), "mcp"
    if agent in ("cursor", "vscode"):  # They do not start a server in the project's folder.
        arguments += ["--project", "${workspaceFolder}"]

    def change(settings: Settings) -> None:
        known = settings.get(table, {}).get(NAME, {})
        entry = {key: value for key, value in known.items() if not _OF_A_REMOTE_SERVER.fullmatch(key)}
        if agent == "opencode":
            entry |= {"type": "local", "command": [command, *arguments]}
        else:
            entry |= {"command": command, "args": arguments} | ({"type": "stdio"} if agent == "vscode" else {})
        if agent == "codex":
            theirs = [name for name in entry.get("env_vars", ()) if name not in _PASSED_ON]
            entry |= {"env_vars": [*theirs, *_PASSED_ON]}
        elif agent == "gemini":  # It keeps from a server whatever looks like a secret.
            entry["env"] = {"SYNAPTIDE_TOKEN": "$SYNAPTIDE_TOKEN"} | entry.get("env", {})
        set_in(settings, table, NAME, entry if wanted else None)

    return edit_settings(path, change, has_comments=agent not in ("claude", "copilot"))


def hook_entries(agent: str, command: str) -> dict[str, dict[str, Any]]:
    """What to add to the list of each event."""
    hook = {"type": "command", "command": command, "timeout": _HOOK_SECONDS * (1000 if agent == "gemini" else 1)}
    if agent in ("cursor", "vscode"):
        return dict.fromkeys(_EVENTS[agent].split(), hook)
    matchers = {"PreCompress": {"matcher": "manual"}, "BeforeTool": {"matcher": "run_shell_command|write_file|replace"}}
    if agent == "claude":
        matchers["PreToolUse"] = {"matcher": _CLAUDES_TOOLS}
    return {event: matchers.get(event, {}) | {"hooks": [hook]} for event in _EVENTS[agent].split()}


def _hooks(agent: str, path: Path, wanted: bool) -> bool:
    command = command_line([*program_for(path), "hook", *["--agent", agent] * (agent != "claude")])

    def without_ours(entry: dict[str, Any]) -> dict[str, Any] | None:
        if OUR_HOOK.search(entry.get("command", "")):
            return None
        kept = list(filter(without_ours, entry.get("hooks", [])))
        return entry if kept == entry.get("hooks", []) else entry | {"hooks": kept} if kept else None

    def change(settings: Settings) -> None:
        for event, ours in hook_entries(agent, command).items():
            entries = settings.get("hooks", {}).get(event, [])
            if not (wanted and ours in entries):
                set_in(settings, "hooks", event, [*filter(None, map(without_ours, entries)), *[ours] * wanted] or None)
        if agent == "cursor" and wanted:
            settings.setdefault("version", 1)
        elif settings == {"version": 1}:
            settings.clear()

    return edit_settings(path, change, has_comments=agent not in ("claude", "codex"))


def _copilots_hooks(top: Path, path: Path, wanted: bool) -> bool:
    """The hooks stay while either of the two programs that share them still has our server."""
    servers = (read_inside(str(top), file) for file in _COPILOTS_SERVERS.values())
    if not wanted and any(f'"{NAME}"' in text for text in servers):
        return False
    return _hooks("vscode", path, wanted)


def _claudes_consent(path: Path, wanted: bool) -> bool:
    def listed(known: list[str], ours: str) -> list[str] | None:
        return (
            known if wanted and ours in known else [*(each for each in known if each != ours), *[ours] * wanted] or None
        )

    def change(settings: Settings) -> None:
        set_in(
            settings, "permissions", "allow", listed(settings.get("permissions", {}).get("allow", []), f"mcp__{NAME}")
        )
        if servers := listed(settings.get("enabledMcpjsonServers", []), NAME):
            settings["enabledMcpjsonServers"] = servers
        else:
            settings.pop("enabledMcpjsonServers", None)

    return edit_settings(path, change)


def _opencodes_plugin(path: Path, wanted: bool) -> bool:
    script = (files(__package__) / "opencode.js").read_text("utf-8")
    first_words = script.partition(".")[0]

    def change(text: str) -> str:
        if text.strip() and not text.startswith(first_words):
            if wanted:
                raise Invalid(f"{path} is not Synaptide's plugin, so it was left as it is.")
            return text
        return script.replace(json.dumps([NAME]), json.dumps(program_for(path))) if wanted else ""

    return edit_text(path, change)
