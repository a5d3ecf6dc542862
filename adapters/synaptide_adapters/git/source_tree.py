"""Reads a project's files: never outside its folder, and never what git ignores."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from synaptide_adapters.git.invocation import run_git
from synaptide_adapters.text.decoding import decoded
from synaptide_schema.errors import Unavailable
from synaptide_schema.limits import SOURCE_FILE_BYTES


class SourceFile(NamedTuple):
    path: str
    text: str
    modified: float


def read_files(folder: Path, paths: Iterable[str]) -> Iterator[SourceFile]:
    """Those of `paths` that are text files in `folder` and may be read."""
    folder = folder.resolve()
    real = {path: target for path in paths if (target := _inside(folder, path))}
    visible = _listed_by_git(folder)
    if visible is None:
        visible = _not_ignored(folder, real.values())
    for path, target in real.items():
        if target in visible and (file := _read(folder / target, path)):
            yield file


def _inside(folder: Path, path: str) -> Path | None:
    """Where the path leads once links are followed, relative to the folder; None if that is elsewhere."""
    try:
        target = (folder / path).resolve(strict=True).relative_to(folder)
    except (OSError, ValueError, RuntimeError):
        return None
    return None if ".git" in target.parts else target


def _listed_by_git(folder: Path) -> set[Path] | None:
    """The files that git does not ignore; None without git or a repository."""
    listed: set[Path] = set()
    for options in (["--cached", "--recurse-submodules"], ["--others"]):
        try:
            names = run_git(folder, "ls-files", "-z", "--exclude-standard", *options)
        except Unavailable:
            return None
        listed.update(Path(os.fsdecode(name)) for name in names.split(b"\0"))
    return listed


def _not_ignored(folder: Path, targets: Iterable[Path]) -> set[Path]:
    """Outside a repository, what any .gitignore file above a path matches is left out."""
    targets = set(targets)
    rules = {
        parent: GitIgnoreSpec.from_lines(file.text.splitlines(), backend="simple")
        for parent in {parent for target in targets for parent in target.parents}
        if (place := _inside(folder, str(parent / ".gitignore"))) and (file := _read(folder / place, ""))
    }
    return {
        target
        for target in targets
        if not any(rules[above].match_file(target.relative_to(above)) for above in target.parents if above in rules)
    }


def _read(target: Path, path: str) -> SourceFile | None:
    try:
        status = target.stat()
        if not target.is_file() or status.st_size > SOURCE_FILE_BYTES:
            return None
        text = decoded(target.read_bytes())
    except OSError:
        return None
    return None if text is None else SourceFile(path, text, status.st_mtime)
