"""A checkout's changes as a unified diff, and what such a diff says of each file."""

import os
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from synaptide_adapters.git import commands as git
from synaptide_adapters.git.invocation import run_git
from synaptide_adapters.git.quoting import unquote
from synaptide_schema.errors import Invalid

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
    """These are the numbers of its new lines. A new file that is listed without lines has changed as a whole."""
    cuts: set[int]
    """After each of these lines, some lines were removed and none were added."""
    removed: list[str]
    old_lines: dict[int, str]
    """These are all the removed lines, blank ones too, by the numbers that they had."""
    new_lines: dict[int, str]
    """These are all the added lines by their numbers."""


class FilePatch(NamedTuple):
    before: str | None
    """The file's path before the change. It is None for a new file."""
    after: str | None
    """The file's path after the change. It is None for a deleted file."""
    hunks: "PatchedFile"


def diff_since(top: Path, base: str) -> str:
    """Returns the diff from where HEAD forked from `base` to the files on disk. Untracked files have no lines in it."""
    options = "--no-ext-diff", "--no-textconv", "--relative", "--find-renames", "--unified=0"
    diff = run_git(top, "--no-optional-locks", "diff", *options, git.fork_point(top, base), "--", may_fetch=True)
    untracked = os.fsdecode(run_git(top, "ls-files", "-z", "--others", "--exclude-standard")).split("\0")
    paths = [path for path in untracked if path and path.isprintable()]
    new_files = "".join(f"diff --git a/{path} b/{path}\nnew file mode 100644\n" for path in paths)
    return diff.decode(errors="replace") + new_files


def read_diff(text: str) -> list[FileChange]:
    """Returns what a diff from git or from `diff -u` says of each file."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    if text.startswith("\x1b["):  # The user has told git to colour its output even in a pipe.
        text = _COLOUR.sub("", text)
    changes = [_change(patch) for patch in file_patches(text)]
    if text.strip() and not changes:
        raise Invalid("The diff names no file. Send it as `git diff` prints it, or name symbols in `refs`.")
    return changes


def change_between(path: str, before: str | None, after: str | None) -> FileChange:
    """Returns the change from one text of a file to another. None stands for a file that is not there."""
    old, new = ([] if text is None else text.split("\n") for text in (before, after))
    same = _lines_in_common(old, new)
    same_at_the_end = _lines_in_common(old[same:][::-1], new[same:][::-1])
    old, new = old[same : len(old) - same_at_the_end], new[same : len(new) - same_at_the_end]
    change = FileChange(None if before is None else path, None if after is None else path, set(), set(), [], {}, {})
    for action, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if action != "equal":
            removed = dict(enumerate(old[old_start:old_end], same + old_start + 1))
            added = dict(enumerate(new[new_start:new_end], same + new_start + 1))
            change.old_lines.update(removed)
            change.new_lines.update(added)
            change.removed.extend(f"{line}\n" for line in removed.values() if line.strip())
            change.added.update(number for number, line in added.items() if line.strip())
            if any(map(str.strip, removed.values())) and not any(map(str.strip, added.values())):
                change.cuts.add(same + new_start)
    return change


def _lines_in_common(old: list[str], new: list[str]) -> int:
    """Counts the lines that both start with. Leaving those out makes the comparison of the rest much quicker."""
    pairs = enumerate(zip(old, new, strict=False))
    return next((number for number, (first, second) in pairs if first != second), min(len(old), len(new)))


def file_patches(diff: str) -> Iterator[FilePatch]:
    """Yields each file of a diff with its hunks.

    unidiff reads the hunks. The paths in git's header are read here, because unidiff can split them at a space that
    belongs to a name (tests/agents/test_git_settings.py has such names).
    """
    for section in _START_OF_A_FILE.split(diff):
        header, hunk_mark, hunks = section.partition("\n@@ ")
        paths = _paths_in(header)
        if paths:
            first, *others = _parse(f"--- file\n+++ file{hunk_mark}{hunks}")
            yield FilePatch(*paths, first)
        else:
            others = _parse(section)
        for other in others:
            yield FilePatch(_path(other.source_file, "a/"), _path(other.target_file, "b/"), other)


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


def _change(patch: FilePatch) -> FileChange:
    change = FileChange(patch.before, patch.after, set(), set(), [], {}, {})
    for hunk in patch.hunks:
        # A hunk that adds nothing names the line before it, and any other names its own first line.
        last = hunk.target_start - 1 if hunk.target_length else hunk.target_start
        for line in hunk:
            last = line.target_line_no or last
            if line.is_added:
                change.new_lines[last] = line.value.removesuffix("\n")
            elif line.is_removed and line.source_line_no:
                change.old_lines[line.source_line_no] = line.value.removesuffix("\n")
            if line.is_added and line.value.strip():
                change.added.add(last)
            elif line.is_removed and line.value.strip():
                change.cuts.add(last)
                change.removed.append(line.value)
    change.cuts.difference_update({line - 1 for line in change.added})
    return change


def _path(written: str, prefix: str) -> str | None:
    return None if written == _NO_FILE else unquote(written).removeprefix(prefix)
