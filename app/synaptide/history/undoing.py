"""Finds the reverts and the fixes of bugs that a change takes back."""

from collections.abc import Sequence

from synaptide.core.view import View
from synaptide_adapters.git.diffs import FileChange
from synaptide_schema.api.rules import Undone


def undone_commits(view: View, source: str, changes: Sequence[FileChange]) -> list[Undone]:
    return []
