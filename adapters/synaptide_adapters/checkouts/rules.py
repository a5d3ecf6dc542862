"""Decides by its path whether a file is read, is known by name only, or gets no node."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

IGNORE_FILE, ATTRIBUTES_FILE = ".synaptideignore", ".gitattributes"
RULE_FILES = (IGNORE_FILE, ATTRIBUTES_FILE)
READ, WANTED, NO_NODE = "", "wanted", "no node"
"""Any other verdict is the reason why a file is known by name only. `WANTED` reads even what looks generated."""

LOCK_FILE = "lock file"
_OURS = re.compile(
    r"(?:^|/)(?:\.mcp\.json|\.claude/settings[^/]*\.json|\.cursor/(?:(?:mcp|hooks)\.json|rules/synaptide\.mdc)"
    r"|\.gemini/settings\.json|\.(?:vscode|github)/mcp\.json|opencode\.jsonc?"
    r"|\.(?:github/hooks|opencode/plugins)/synaptide\.\w+"
    r"|\.codex/(?:config\.toml|hooks\.json)|\.synaptideignore|(?:\.synaptide|graphify-out)/.*)$"
)
_MEDIA = re.compile(
    r"\.(?:png|jpe?g|gif|ico|webp|bmp|tiff?|pdf|zip|gz|xz|bz2|tar|whl|jar|woff2?|ttf|otf|eot|mp[34]|mo|pyc|so|dll|exe)$",
    re.IGNORECASE,
)
_BY_NAME = {
    "may hold secrets": r"(?:^|/)(?:\.env(?:\.(?!example|sample|template|dist)[^/]*)?|\.netrc|\.npmrc|\.pypirc"
    r"|id_(?:rsa|ed25519|ecdsa))$|\.(?:pem|key|p12|tfstate)$",
    "vendored": r"(?:^|/)(?:node_modules|bower_components|_?vendor(?:ed)?|third[_-]?party|site-packages|\.venv|Pods)/",
    LOCK_FILE: r"\.lock$|(?:^|/)(?:[^/]*-lock\.(?:json|ya?ml)|npm-shrinkwrap\.json|go\.sum|Package\.resolved)$",
    "minified": r"[.-]min\.(?:js|css)$|\.(?:js|css)\.map$",
    "generated": r"_pb2(?:_grpc)?\.pyi?$|\.pb\.(?:go|cc|h)$|\.(?:g|[Dd]esigner)\.cs$|\.(?:svg|snap|pot?)$",
}
_REASONS = list(_BY_NAME)
_NAME_ONLY = re.compile("|".join(f"({pattern})" for pattern in _BY_NAME.values()))
_LINGUIST = re.compile(r"(?<=\s)([-!]?)linguist-(generated|vendored)(=false)?")


class Rules:
    def __init__(self, files: Mapping[str, str]) -> None:
        """`files` has the text of each of the `RULE_FILES`, by its path."""
        self._rules: list[tuple[str, GitIgnoreSpec, str]] = []
        # A later rule wins: ours over git's, and a deeper file's over one above it.
        for path in sorted(files, key=lambda path: (path.endswith(IGNORE_FILE), path.count("/"), path)):
            folder, name = posixpath.split(path)
            for pattern, verdict in (_ignored if name == IGNORE_FILE else _attributed)(files[path].splitlines()):
                self._rules.append((folder and f"{folder}/", spec_of([pattern]), verdict))

    def verdict(self, path: str) -> str:
        if _OURS.search(path) or _MEDIA.search(path):
            return NO_NODE
        for folder, spec, verdict in reversed(self._rules):
            if path.startswith(folder) and spec.match_file(path[len(folder) :]):
                return verdict
        return _REASONS[(found.lastindex or 0) - 1] if (found := _NAME_ONLY.search(path)) else READ


def spec_of(lines: list[str]) -> "GitIgnoreSpec":
    """As git does, it passes over a line that is no pattern."""
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines([], backend="simple")
    for line in lines:
        try:
            spec += GitIgnoreSpec.from_lines([line], backend="simple")
        except (ValueError, re.error):
            continue
    return spec


def _ignored(lines: list[str]) -> Iterator[tuple[str, str]]:
    for line in filter(None, map(str.strip, lines)):
        if not line.startswith("#"):
            yield (line[1:], WANTED) if line.startswith("!") else (line, NO_NODE)


def _attributed(lines: list[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        for unset, reason, is_false in [] if line.lstrip().startswith("#") else _LINGUIST.findall(line):
            yield line.split()[0].strip('"'), WANTED if unset or is_false else reason


def is_our_setting(path: str) -> bool:
    return _OURS.search(path) is not None
