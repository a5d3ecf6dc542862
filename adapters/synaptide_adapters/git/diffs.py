"""A checkout's changes as a unified diff, and what such a diff says of each file."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from synaptide_adapters.checkouts.listing import run_git
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.quoting import unquote
from synaptide_schema.errors import Invalid, NotFound

if TYPE_CHECKING:
    from unidiff.patch import PatchedFile

_NO_FILE = "/dev/null"
_GIT_HEADER = "diff --git "
_START_OF_A_FILE = re.compile(f"^(?={_GIT_HEADER})", re.MULTILINE)
_MOVED = re.compile(r"^(rename|copy) from (.+)\n\1 to (.+)$", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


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
    options = "--no-ext-diff", "--no-textconv", "--relative", "--find-renames", "--unified=0"
    diff = run_git(str(top), "--no-optional-locks", "diff", *options, fork.strip(), "--")
    new = map(os.fsdecode, run_git(str(top), "ls-files", "-z", "--others", "--exclude-standard").split(b"\0"))
    listed = (f"diff --git a/{path} b/{path}\nnew file mode 100644\n" for path in new if path and path.isprintable())
    return diff.decode(errors="replace") + "".join(listed)


def read_diff(text: str) -> list[FileChange]:
    """Returns what a diff from git or from `diff -u` says of each file."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    if text.startswith("\x1b["):  # The user has told git to colour its output even in a pipe.
        text = _COLOUR.sub("", text)
    changes = [change for section in _START_OF_A_FILE.split(text) for change in _read_section(section)]
    if text.strip() and not changes:
        raise Invalid("The diff names no file. Send it as `git diff` prints it, or name symbols in `refs`.")
    return changes


def _read_section(section: str) -> list[FileChange]:
    """Git's header is read here, because unidiff can split it at a space that belongs to a name."""
    header, hunk_mark, hunks = section.partition("\n@@ ")
    paths = _paths_in(header)
    if not paths:
        return list(map(_plain_change, _parse(section)))
    first, *others = _parse(f"--- file\n+++ file{hunk_mark}{hunks}")
    return [_change(*paths, first), *map(_plain_change, others)]


def _paths_in(header: str) -> tuple[str | None, str | None] | None:
    """Returns the file's path before and after, whatever prefixes git was set to print. None if it cannot be told."""
    if not header.startswith(_GIT_HEADER):
        return None
    moved = _MOVED.search(header)
    if moved:
        is_a_copy = moved[1] == "copy"  # Its original stays where it was.
        return None if is_a_copy else unquote(moved[2]), unquote(moved[3])
    # The first line names the same file twice, so the space between the names is in the middle.
    names = header.partition("\n")[0].removeprefix(_GIT_HEADER)
    middle = len(names) // 2
    before, after = unquote(names[:middle]), unquote(names[middle + 1 :])
    if before != after:
        before, after = before.partition("/")[2], after.partition("/")[2]
    if not before or before != after:
        return None
    is_new, is_deleted = "\nnew file mode " in header, "\ndeleted file mode " in header
    return None if is_new else before, None if is_deleted else after


def _parse(text: str) -> "list[PatchedFile]":
    from unidiff.errors import UnidiffParseError
    from unidiff.patch import PatchSet

    try:
        return list(PatchSet(text))
    except UnidiffParseError as error:
        reason = str(error).strip()[:200]
        raise Invalid(f"The diff cannot be read: {reason}. Send it as `git diff` prints it.") from None


def _plain_change(patch: "PatchedFile") -> FileChange:
    return _change(_path(patch.source_file, "a/"), _path(patch.target_file, "b/"), patch)


def _change(before: str | None, after: str | None, patch: "PatchedFile") -> FileChange:
    change = FileChange(before, after, set(), set(), [])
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
    return change


def _path(written: str, prefix: str) -> str | None:
    return None if written == _NO_FILE else unquote(written).removeprefix(prefix)
