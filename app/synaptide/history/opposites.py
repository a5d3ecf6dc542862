"""Compares a change with the sampled edits of commits, and finds those of which it is the opposite."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from synaptide.history.edit_index import EditIndex
from synaptide.history.reverts import is_revert, reverts_commit
from synaptide_adapters.git.diffs import FileChange
from synaptide_adapters.git.edit_marks import ADDED, mark_hunk, path_mark
from synaptide_schema.entries import SHAPE, TEXT, WORDS, EditSample, GitCommit
from synaptide_schema.lines import marks_in

_SHARE_UNDONE = {WORDS: 0.75, SHAPE: 0.8, TEXT: 0.9}
"""A change must take back this share of an edit's marks."""
_FEWEST_MARKS = {WORDS: 1, SHAPE: 4, TEXT: 1}
_DISTINCT_MARKS = 40
"""An edit with this many marks is known again in any place."""
_TINY_MARKS = 20
_MOST_ADDED = 0.5
"""A change that writes more new code than this, relative to the code that it brings back, is taken for a rewrite."""
_MOST_REMOVED = 0.6
"""A change that removes more than this along with an edit, relative to the edit's size, removes a whole feature."""
_SHARE_KEPT = 0.5
"""If the change writes this share of an edit's additions somewhere else, it has only moved them."""


class Opposite(NamedTuple):
    commit: GitCommit
    change: FileChange
    strength: float
    """This is about how many of the commit's marks the change takes back."""
    is_same_path: bool

    @property
    def is_distinct(self) -> bool:
        """The edit is too large to have been matched by chance."""
        return self.strength >= _DISTINCT_MARKS

    @property
    def is_tiny(self) -> bool:
        """The edit is about one line, of which a file may have several alike."""
        return self.strength < _TINY_MARKS


class _MarkedChange:
    def __init__(self, change: FileChange) -> None:
        self.change = change
        paths = [path for path in (change.after, change.before) if path]
        self.paths = set(map(path_mark, paths))
        self.hunks = [mark_hunk(paths[0], removed, added) for removed, added in _hunks_in(change)]
        self.marks = {mark for hunk in self.hunks for marks in hunk for mark in marks}


def find_opposites(index: EditIndex, changes: Sequence[FileChange]) -> list[Opposite]:
    """Returns the edits that the changes take back, strongest first. A commit may have several."""
    files = [_MarkedChange(change) for change in changes]
    everywhere = {mark for file in files for mark in file.marks}
    found = []
    for file in files:
        opposite_marks = {mark ^ ADDED for mark in file.marks}
        for commit, edit in index.sharing(opposite_marks, min(_SHARE_UNDONE.values())):
            size = edit.added + edit.removed
            share = _share_undone(edit, file)
            if not share or _is_moved(edit, everywhere) or _was_taken_back(index, commit, file):
                continue
            found.append(Opposite(commit, file.change, share * size, edit.path in file.paths))
    return sorted(found, key=lambda each: (each.strength, each.commit.at), reverse=True)


def was_reverted(commit: GitCommit, commits: Mapping[str, GitCommit]) -> bool:
    """Tells whether a later commit's message says that it reverts this one."""
    return any(
        other.at >= commit.at and other is not commit and reverts_commit(other.message, commit.key, commit.message)
        for other in commits.values()
    )


def _hunks_in(change: FileChange) -> Iterator[tuple[list[str], list[str]]]:
    """Yields the removed and the added lines of each hunk. A hunk's lines have as many unchanged lines above them."""
    hunks: dict[int, tuple[list[str], list[str]]] = {}
    for side, lines in enumerate((change.old_lines, change.new_lines)):
        for changed_above, number in enumerate(sorted(lines)):
            hunks.setdefault(number - changed_above, ([], []))[side].append(lines[number])
    yield from hunks.values()


def _sampled(edit: EditSample) -> set[int]:
    return {int(mark, 16) for mark in marks_in(edit.marks)}


def _share_undone(edit: EditSample, file: _MarkedChange) -> float:
    """Returns the share of an edit that the change takes back, or 0 if that is little or it does much else there."""
    size = edit.added + edit.removed
    wanted = {mark ^ ADDED for mark in _sampled(edit)}
    done = _covering(wanted, [hunk[edit.reading] for hunk in file.hunks])
    share = len(wanted & done) / len(wanted)
    if share < _SHARE_UNDONE[edit.reading] or size < _FEWEST_MARKS[edit.reading]:
        return 0
    unmoved = {mark for mark in done if mark in wanted or mark ^ ADDED not in file.marks}
    added = sum(mark & ADDED for mark in unmoved)
    removed = len(unmoved) - added
    restorable = {mark for mark in wanted if mark & ADDED}
    restored = edit.removed * len(done & restorable) / len(restorable) if restorable else edit.removed
    is_a_rewrite = added - restored > _MOST_ADDED * edit.removed
    removes_much_more = removed - edit.added > _MOST_REMOVED * size
    return 0 if is_a_rewrite or removes_much_more else share


def _covering(wanted: set[int], hunks: list[set[int]]) -> set[int]:
    """Returns all marks of the few hunks that hold the wanted ones, so that unrelated hunks count for nothing."""
    done: set[int] = set()
    for hunk in sorted(hunks, key=lambda marks: (-len(marks & wanted), len(marks))):
        if not hunk.isdisjoint(wanted - done):
            done |= hunk
    return done


def _is_moved(edit: EditSample, everywhere: set[int]) -> bool:
    """Tells whether the change writes the edit's additions again, in this file or another."""
    sampled = _sampled(edit)
    additions = {mark for mark in sampled if mark & ADDED and mark ^ ADDED not in sampled}
    return bool(additions) and len(additions & everywhere) >= _SHARE_KEPT * len(additions)


def _was_taken_back(index: EditIndex, commit: GitCommit, file: _MarkedChange) -> bool:
    """Tells whether a later revert did to this file what the change does, though it may not name the commit."""
    return any(
        other.at > commit.at and edit.reading == WORDS and edit.path in file.paths and is_revert(other.message)
        for other, edit in index.sharing(file.marks, _SHARE_UNDONE[WORDS])
    )
