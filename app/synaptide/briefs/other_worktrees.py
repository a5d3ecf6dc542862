"""Finds the symbols that an agent has just edited and that another worktree of the same clone has changed too."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from synaptide_adapters.checkouts.manifest import read_inside
from synaptide_adapters.extractors.files import read_file
from synaptide_adapters.extractors.outline import CLASS, FILE, PIECE
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.workspace import Workspace

_MOST_WORKTREES = 20
_MOST_FILES = 10


class Overlap(NamedTuple):
    path: str
    name: str
    worktree: str
    branch: str


def overlaps(checkout: str, before: Mapping[str, str | None]) -> Iterator[Overlap]:
    """`before` has the text that each edited file had before the agent's edits."""
    own = Workspace.around(checkout)
    if not (own and own.has_git and Path(own.common_dir, "worktrees").is_dir()):
        return
    tops = [str(top / own.part) for top in git.worktrees(Path(own.top))][:_MOST_WORKTREES]
    for path, text in list(before.items())[:_MOST_FILES]:
        earlier, now = _hashes(path, (text or "").encode()), _hashes(path, read_inside(own.top, path))
        edited = {name for name in earlier if earlier[name] != now.get(name)}
        for top in tops if edited else ():
            data = read_inside(top, path) if top != own.top else None
            theirs = _hashes(path, data)
            differing = {name for name in edited if theirs.get(name) not in (earlier[name], now.get(name))}
            if data and differing:
                yield from _changed_there(own, top, path, {name: theirs.get(name) for name in differing})


def _changed_there(own: Workspace, top: str, path: str, theirs: Mapping[str, str | None]) -> Iterator[Overlap]:
    """A worktree that is only behind has other code too, but has not changed it."""
    head = git.head(Path(top))[0]
    fork = git.ask(Path(own.top), "merge-base", "HEAD", head) if head else None
    text = git.ask(Path(own.top), "show", f"{fork.strip()}:./{path}") if fork else None
    if text is not None:
        at_the_fork, other = _hashes(path, text.encode()), Workspace.around(top)
        for name in sorted(theirs):
            if at_the_fork.get(name) != theirs[name]:
                yield Overlap(path, name, top, (other and other.branch()) or "")


@lru_cache(maxsize=16)
def _hashes(path: str, data: bytes | None) -> dict[str, str]:
    """Returns the hashes of the file's functions, constants and sections by their names. Overloads are joined."""
    hashes: dict[str, str] = {}
    for symbol in read_file(path, data, asks_providers=False).symbols if data else ():
        if symbol.type not in (FILE, CLASS, PIECE):
            hashes[symbol.qualified] = hashes.get(symbol.qualified, "") + symbol.hash
    return hashes
