"""What a use of a tool did, whichever agent's tool it is."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_READERS = ("read", "readfile", "view")
_WRITERS = (
    *("edit", "multiedit", "write", "notebookedit", "writefile", "replace", "strreplace", "delete", "createfile"),
    "create",
    *("applypatch", "patch", "replacestringinfile", "multireplacestringinfile", "inserteditintofile", "editfiles"),
)
_SHELLS = ("bash", "shell", "powershell", "shellcommand", "runshellcommand", "execcommand", "runinterminal")
_PATH_KEYS = ("file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path")
# Patterns are compiled when first used, since most hooks need none of them.
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$"
_BRINGS_FILES = r"\b(?:git\b[^;&|\n]*\s(?:checkout|switch|pull|merge|rebase|stash|reset|bisect)|gh pr checkout)\b"
_EXIT_CODE = (
    r"(?im)^\W*(?:Process |Command |shellId: \S+ completed with |exited with )?exit(?:ed with)?[ _]?code\W+(\d+)"
)
_OUTPUT_KEYS = ("stdout", "output", "llmContent", "stderr", "error")
_MOST_PATHS = 50


class ToolUse:
    def __init__(self, name: str, given: "Any", outcome: "Any" = None, has_failed: bool = False) -> None:
        """The paths are as the agent wrote them. Those that a command names are left to `shell_lines.py`."""
        kind = name.lower().replace("_", "")
        given = {"input": given} if isinstance(given, str) else given or {}
        self.read: list[str] = []
        self.written: list[str] = []
        self.command, self.failed, self.moves = "", has_failed, False
        self.folder: str = given.get("workdir") or given.get("dir_path") or ""
        if kind in _READERS and not has_failed:
            self.read = _paths(given)
        elif kind in _WRITERS and not has_failed:
            patch = next(filter(None, map(given.get, ("patchText", "input", "patch", "command"))), "")
            self.written = _paths(given) or re.findall(_PATCHED, str(patch))[:_MOST_PATHS]
        elif kind in _SHELLS:
            line = given.get("command") or given.get("cmd") or ""
            self.command = line if isinstance(line, str) else _shell_line(line)
            self.written = re.findall(_PATCHED, self.command)[:_MOST_PATHS] if "*** " in self.command else []
            self.moves = bool(re.search(_BRINGS_FILES, self.command))
            self.failed = has_failed or _exit_code(outcome) != 0

    @property
    def hides_its_status(self) -> bool:
        """Tells whether the command pipes its errors on, as `make 2>&1 | tail` does, and so never seems to fail."""
        return "|&" in self.command or "2>&1|" in self.command.replace(" ", "")


def output_of(outcome: "Any") -> str:
    """Returns what a command printed, in whichever fields the agent has put it."""
    if isinstance(outcome, dict):
        return "\n".join(filter(None, (output_of(outcome.get(key)) for key in _OUTPUT_KEYS)))
    return outcome if isinstance(outcome, str) else ""


def _shell_line(words: list[str]) -> str:
    """Returns what the user would have typed, without the shell that was started to run it."""
    starts_a_shell = len(words) > 2 and words[-2] in ("-lc", "-Command")
    return words[-1] if starts_a_shell else " ".join(words)


def _paths(given: "dict[str, Any]") -> list[str]:
    parts = [given, *given.get("replacements", ())]
    named = [*(part[key] for part in parts for key in _PATH_KEYS if part.get(key)), *given.get("files", ())]
    return list(dict.fromkeys(map(str, named)))[:_MOST_PATHS]


def _exit_code(outcome: "Any") -> int:
    """0 where the agent does not say."""
    if isinstance(outcome, dict):
        fields = {**outcome, **(outcome.get("metadata") or {})}
        codes = [fields[key] for key in ("exit_code", "exitCode", "exit") if isinstance(fields.get(key), int)]
        return int(codes[0]) if codes else _exit_code(outcome.get("llmContent"))
    found = re.search(_EXIT_CODE, f"{outcome[:300]}\n{outcome[-300:]}") if isinstance(outcome, str) else None
    return int(found[1]) if found else 0
