"""The files that `synaptide init` edits for all agents alike. With `wanted` false, a part is taken out."""

import re
import shlex
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from synaptide.local.install.agents import CLAUDE_SETTINGS, Part
from synaptide.local.install.files import edit_text, with_block
from synaptide.local.install.program import own_program
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.repository import GRAPHIFY_FOLDER
from synaptide_adapters.git.workspace import Workspace
from synaptide_schema.advice import ADVICE, BLOCK_END, BLOCK_START

GIT_HOOKS = ("post-commit", "post-merge", "post-checkout", "post-rewrite")

_SHELL_MARKS = ("# synaptide: begin", "# synaptide: end")
_MARKDOWN_MARKS = (BLOCK_START, BLOCK_END)
_SHEBANG = "#!/bin/sh\n"
_MANAGERS_FILES = ("lefthook*", ".lefthook*", ".husky", ".overcommit.yml")
_MANAGED = re.compile(r"lefthook|husky|git[ -]lfs|pre-commit\.com|overcommit", re.IGNORECASE)


def advice_parts(top: Path) -> Iterator[Part]:
    yield Part(top / "AGENTS.md", _advice)


def git_parts(workspace: Workspace) -> Iterator[Part]:
    """Git's hooks only make learning prompter, so they are left to whatever else looks after them."""
    top = Path(workspace.top)
    if workspace.has_git and (folder := git.ask(top, "rev-parse", "--git-path", "hooks")):
        hooks = (top / folder.strip()).resolve()
        is_free = hooks == Path(workspace.common_dir, "hooks") and not _has_a_manager(top)
        if any(hooks.is_relative_to(own) for own in (top, workspace.common_dir)):
            names = [name for name in GIT_HOOKS if not (hooks / name).is_symlink()]
            yield from (Part(hooks / name, partial(_git_hook, is_free)) for name in names)


def _has_a_manager(top: Path) -> bool:
    """LFS refuses to install its hooks where another program has written one."""
    has_lfs = (top / ".gitattributes").is_file() and b"filter=lfs" in (top / ".gitattributes").read_bytes()
    return has_lfs or any(any(top.glob(pattern)) for pattern in _MANAGERS_FILES)


def exclusions(workspace: Workspace, private: list[str]) -> Iterator[Part]:
    """`private` are the files that hold a path of this machine, and so must not be committed."""
    if workspace.has_git:
        yield Part(Path(workspace.common_dir, "info", "exclude"), partial(_exclusions, private))


def _advice(path: Path, wanted: bool) -> bool:
    return edit_text(path, lambda text: with_block(text, _MARKDOWN_MARKS, f"## Memory\n\n{ADVICE}" if wanted else None))


def _git_hook(is_free: bool, path: Path, wanted: bool) -> bool:
    line = f"{shlex.join(own_program())} hook --git </dev/null >/dev/null 2>&1 || true\n"
    known = path.read_text("utf-8", errors="replace") if path.is_file() else _SHEBANG
    is_open = re.match(r"#!.*\b(ba|da|z|k)?sh\b", known or _SHEBANG) and not _MANAGED.search(known)
    wanted = bool(wanted and is_free and is_open)
    if not wanted and _SHELL_MARKS[0] not in known:
        return False

    def change(text: str) -> str:
        # First, so that an `exit` or `exec` further down cannot skip it.
        edited = with_block(text or _SHEBANG, _SHELL_MARKS, line if wanted else None, after_line=1)
        return "" if edited == _SHEBANG else edited

    return edit_text(path, change, 0o755)


def _exclusions(private: list[str], path: Path, wanted: bool) -> bool:
    patterns = dict.fromkeys([f"/{GRAPHIFY_FOLDER}/", *(f"**/{each}" for each in (CLAUDE_SETTINGS, *private))])
    body = "".join(f"{pattern}\n" for pattern in patterns)
    return edit_text(path, lambda text: with_block(text, _SHELL_MARKS, body if wanted else None))
