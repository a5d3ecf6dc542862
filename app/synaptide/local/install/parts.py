"""Each file that `synaptide init` edits. With `wanted` false, a part is taken out."""

import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from synaptide.local.install.files import Settings, edit_settings, edit_text, set_in, with_block
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.repository import GRAPHIFY_FOLDER
from synaptide_schema.advice import ADVICE, BLOCK_END, BLOCK_START
from synaptide_schema.errors import Invalid

CLAUDE_SETTINGS = ".claude/settings.local.json"
GIT_HOOKS = ("post-commit", "post-merge", "post-checkout", "post-rewrite")

_NAME = "synaptide"
_EVENTS = ("SessionStart", "UserPromptSubmit", "PostToolUse")
_HOOK_SECONDS = 10
_OUR_HOOK = re.compile(r"synaptide(\.exe)?['\"]? hook\b", re.IGNORECASE)
_SHELL_MARKS = ("# synaptide: begin", "# synaptide: end")
_MARKDOWN_MARKS = (BLOCK_START, BLOCK_END)
_SHEBANG = "#!/bin/sh\n"
_RULE_HEADER = "---\ndescription: Use the project's memory\nalwaysApply: true\n---\n"


class Part(NamedTuple):
    path: Path
    edit: Callable[[Path, bool], bool]
    """Takes the path and whether the part is wanted; gives whether the file changed."""


def program(portable: bool = False) -> list[str]:
    """How to run this installation. A file that teammates may get by git has the bare name, where that finds it."""
    script = shutil.which(_NAME, path=str(Path(sys.executable).parent)) or shutil.which(sys.argv[0])
    if not script or Path(script).stem != _NAME:
        return [sys.executable, "-P", "-m", _NAME]
    on_path = shutil.which(_NAME)
    is_found = on_path and Path(on_path).samefile(script) and not Path(on_path).is_relative_to(sys.prefix)
    return [_NAME if portable and is_found else Path(script).absolute().as_posix()]


def agent_parts(top: Path, agent: str) -> Iterator[Part]:
    if agent == "claude":
        yield Part(top / ".mcp.json", partial(_server, "mcpServers"))
        yield Part(top / CLAUDE_SETTINGS, _claude_hooks)
    elif agent == "cursor":
        # Cursor does not start a server in the project's folder.
        yield Part(top / ".cursor/mcp.json", partial(_server, "mcpServers", more=("--project", "${workspaceFolder}")))
    else:
        yield Part(top / ".codex/config.toml", partial(_server, "mcp_servers"))


def advice_parts(top: Path, agents: list[str]) -> Iterator[Part]:
    yield Part(top / "AGENTS.md", _advice)
    if "cursor" in agents:
        yield Part(top / ".cursor/rules/synaptide.mdc", _cursor_rule)


def git_parts(top: Path) -> Iterator[Part]:
    hooks, exclude = (git.ask(top, "rev-parse", "--git-path", name) for name in ("hooks", "info/exclude"))
    if hooks and exclude:
        yield from (Part(top / hooks.strip() / name, _git_hook) for name in GIT_HOOKS)
        yield Part(top / exclude.strip(), _exclusions)


def _server(table: str, path: Path, wanted: bool, more: tuple[str, ...] = ()) -> bool:
    command, *arguments = program(portable=True)

    def change(settings: Settings) -> None:
        known = settings.get(table, {}).get(_NAME, {})
        own = {name: value for name, value in known.items() if name not in ("url", "type", "headers")}
        set_in(
            settings, table, _NAME, own | {"command": command, "args": [*arguments, "mcp", *more]} if wanted else None
        )

    return edit_settings(path, change)


def _claude_hooks(path: Path, wanted: bool) -> bool:
    # A missing program must not show as a failed hook at every step.
    ours = {"type": "command", "command": f"{shlex.join(program())} hook || true", "timeout": _HOOK_SECONDS}

    def without_ours(group: dict[str, Any]) -> dict[str, Any]:
        return group | {
            "hooks": [hook for hook in group.get("hooks", []) if not _OUR_HOOK.search(hook.get("command", ""))]
        }

    def change(settings: Settings) -> None:
        for event in _EVENTS:
            groups = settings.get("hooks", {}).get(event, [])
            if not (wanted and {"hooks": [ours]} in groups):
                kept = [rest for group in groups if (rest := without_ours(group))["hooks"] or not group.get("hooks")]
                set_in(settings, "hooks", event, kept + [{"hooks": [ours]}] * wanted or None)

    return edit_settings(path, change)


def _advice(path: Path, wanted: bool) -> bool:
    return edit_text(path, lambda text: with_block(text, _MARKDOWN_MARKS, f"## Memory\n\n{ADVICE}" if wanted else None))


def _cursor_rule(path: Path, wanted: bool) -> bool:
    def change(text: str) -> str:
        edited = with_block(text or _RULE_HEADER, _MARKDOWN_MARKS, ADVICE if wanted else None)
        return "" if edited == _RULE_HEADER else edited

    return edit_text(path, change)


def _git_hook(path: Path, wanted: bool) -> bool:
    line = f"{shlex.join(program())} hook --git </dev/null >/dev/null 2>&1 || true\n"

    def change(text: str) -> str:
        if wanted and text and not re.match(r"#!.*\b(ba|da|z|k)?sh\b", text):
            raise Invalid(f"{path} is no shell script, so it was left as it is. Have it run `synaptide hook --git`.")
        # First, so that an `exit` or `exec` further down cannot skip it.
        edited = with_block(text or _SHEBANG, _SHELL_MARKS, line if wanted else None, after_line=1)
        return "" if edited == _SHEBANG else edited

    return edit_text(path, change, 0o755)


def _exclusions(path: Path, wanted: bool) -> bool:
    body = f"/{GRAPHIFY_FOLDER}/\n**/{CLAUDE_SETTINGS}\n"
    return edit_text(path, lambda text: with_block(text, _SHELL_MARKS, body if wanted else None))


def hooked_programs(top: Path) -> dict[str, str]:
    """The program that each installed hook runs, by where it is installed."""
    files = [top / CLAUDE_SETTINGS, *(part.path for part in git_parts(top))]
    texts = {path.name: path.read_text(errors="replace") for path in files if path.is_file()}
    calls = {name: re.search(r"""(?:^|": ")([^"\n]*synaptide\S*) hook\b""", text, re.M) for name, text in texts.items()}
    return {name: shlex.split(call[1])[0] for name, call in calls.items() if call}
