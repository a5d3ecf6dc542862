"""Finds the sampled edits of commits that have many of a set of marks."""

from collections.abc import Collection, Iterable, Iterator

import numpy as np

from synaptide_schema.entries import EditSample, GitCommit
from synaptide_schema.lines import MARK_CHARS


class EditIndex:
    def __init__(self, commits: Iterable[GitCommit]) -> None:
        self._edits = [(commit, edit) for commit in commits for edit in commit.edits if _is_intact(edit)]
        samples = [edit[-1] for _, edit in self._edits]
        digits = np.frombuffer(bytes.fromhex("".join(samples)), np.uint8).reshape(-1, MARK_CHARS // 2)
        marks = digits.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32)
        self._sizes = np.array([len(sample) // MARK_CHARS for sample in samples], np.intp)
        order = np.argsort(marks)
        self._marks = marks[order]
        self._owners = np.repeat(np.arange(len(samples), dtype=np.int32), self._sizes)[order]

    def __bool__(self) -> bool:
        return bool(self._edits)

    def sharing(self, marks: Collection[int], share: float) -> Iterator[tuple[GitCommit, EditSample]]:
        """Yields each edit of whose sample at least this share is among the marks."""
        wanted = np.fromiter(marks, np.int32, len(marks))
        starts = np.searchsorted(self._marks, wanted)
        ends = np.searchsorted(self._marks, wanted, side="right")
        owners = [self._owners[starts[place] : ends[place]] for place in np.flatnonzero(ends > starts)]
        if not owners:
            return
        counts = np.bincount(np.concatenate(owners), minlength=len(self._edits))
        for place in np.flatnonzero(counts >= share * self._sizes):
            commit, edit = self._edits[place]
            yield commit, EditSample(*edit)


def _is_intact(edit: tuple[int, int, int, int, str]) -> bool:
    """Erasing a text that happens to occur among the digits leaves a note in their place."""
    return edit[-1].isalnum()
