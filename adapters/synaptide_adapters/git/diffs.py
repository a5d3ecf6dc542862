"""A checkout's changes as a unified diff, and what such a diff says of each file."""

import os
from pathlib import Path
from typing import NamedTuple

from synaptide_adapters.checkouts.listing import run_git
from synaptide_adapters.git import commands as git
from synaptide_schema.errors import Invalid, NotFound

_NO_FILE = "/dev/null"


class FileChange(NamedTuple):
    before: str | None
    after: str | None
    added: set[int]
    """The numbers of its new lines. A new file that is listed without lines has changed as a whole."""
    cuts: set[int]
    """Those of the lines after which some were only removed."""
    removed: list[str]


def diff_since(top: Path, base: str) -> str:
    """From where the work left `base` to the files as they are. Those that git does not track yet have no lines."""
    if not (fork := git.ask(top, "merge-base", "--end-of-options", base, "HEAD")):
        raise NotFound(f"git finds no commit that {base!r} and HEAD share. In CI, fetch the whole history.")
    options = "--no-ext-diff", "--no-textconv", "--no-color", "--relative", "--find-renames", "--unified=0"
    prefixes = "--src-prefix=a/", "--dst-prefix=b/"
    diff = run_git(
        str(top), "-c", "core.quotePath=false", "--no-optional-locks", "diff", *options, *prefixes, fork.strip(), "--"
    )
    new = map(os.fsdecode, run_git(str(top), "ls-files", "-z", "--others", "--exclude-standard").split(b"\0"))
    listed = (f"diff --git a/{path} b/{path}\nnew file mode 100644\n" for path in new if path and path.isprintable())
    return diff.decode(errors="replace") + "".join(listed)


def read_diff(text: str) -> list[FileChange]:
    from unidiff.errors import UnidiffParseError
    from unidiff.patch import PatchSet

    try:
        patches = PatchSet(text.removeprefix("\ufeff").replace("\r\n", "\n"))
    except UnidiffParseError as error:
        raise Invalid(
            f"The diff cannot be read: {str(error).strip()[:200]}. Send it as `git diff` prints it."
        ) from None
    if text.strip() and not patches:
        raise Invalid("The diff names no file. Send it as `git diff` prints it, or name symbols in `refs`.")
    changes = []
    for patch in patches:
        change = FileChange(_path(patch.source_file, "a/"), _path(patch.target_file, "b/"), set(), set(), [])
        for hunk in patch:
            last = hunk.target_start - bool(hunk.target_length)
            for line in hunk:
                last = line.target_line_no or last
                if line.is_added and line.value.strip():
                    change.added.add(last)
                elif line.is_removed and line.value.strip():
                    change.cuts.add(last)
                    change.removed.append(line.value)
        change.cuts.difference_update({line - 1 for line in change.added})
        changes.append(change)
    return changes


def _path(written: str, prefix: str) -> str | None:
    return None if written == _NO_FILE else written.strip('"').removeprefix(prefix)
