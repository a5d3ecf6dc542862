"""Finds the reverts and the fixes of bugs that a change takes back."""

from collections.abc import Sequence

from synaptide.code.text import file_text, is_among, symbols_in
from synaptide.core.view import View
from synaptide.history.index import HistoryIndex, own_words
from synaptide.history.opposites import Opposite, find_opposites, was_reverted
from synaptide.history.reverts import is_revert, without_statement
from synaptide_adapters.extractors.languages import language_of
from synaptide_adapters.extractors.outline import FILE, PIECE
from synaptide_adapters.git.diffs import FileChange
from synaptide_adapters.git.edit_marks import is_product
from synaptide_schema.api.rules import Undone
from synaptide_schema.entries import GitCommit, NodeHistory
from synaptide_schema.rows import Node

_MOST_COMMITS = 3


def undone_commits(view: View, source: str, changes: Sequence[FileChange]) -> list[Undone]:
    """Returns the few commits of which the changes take back the most."""
    history = view.index(HistoryIndex).sources.get(source)
    if not (history and history.edits):
        return []
    code = [_with_lines(view, source, change) for change in changes if _is_product_code(change)]
    found: dict[str, Undone] = {}
    for each in find_opposites(history.edits, code):
        if len(found) == _MOST_COMMITS:
            break
        if each.commit.key in found or not _is_in_its_place(view, source, each):
            continue
        if not was_reverted(each.commit, history.commits):
            found[each.commit.key] = _describe(each)
    return list(found.values())


def _is_product_code(change: FileChange) -> bool:
    path = change.after or change.before or ""
    return (bool(language_of(path)) or path.endswith((".vue", ".svelte"))) and is_product(path)


def _with_lines(view: View, source: str, change: FileChange) -> FileChange:
    """A diff lists an untracked file without its lines, which are then taken from the brain."""
    if change.before or change.new_lines or not change.after:
        return change
    lines = file_text(view, source, change.after).split("\n")
    return change._replace(new_lines=dict(enumerate(lines, 1)))


def _is_in_its_place(view: View, source: str, opposite: Opposite) -> bool:
    """A small edit counts only in the file where it was made, and in the same symbols if those are known.

    Files and symbols keep their commits when they are moved or renamed.
    """
    change = opposite.change
    is_a_new_file = change.before is None
    if opposite.is_distinct or (is_a_new_file and not opposite.is_tiny):
        return True
    symbols = symbols_in(view, source, change.after or "")
    tied = [props for node, props in symbols if _was_changed_by(view, node, opposite.commit)]
    spans = [(props.start, props.end) for props in tied if props.type not in (FILE, PIECE)]
    if spans and opposite.is_tiny:
        # A team's brain has the file as it was before the change, so both numberings count.
        lines = {*change.old_lines, *change.new_lines, *change.cuts}
        return any(is_among(line, spans) for line in lines)
    return opposite.is_same_path or bool(tied)


def _was_changed_by(view: View, node: Node, commit: GitCommit) -> bool:
    history = view.get(NodeHistory, node.id)
    return bool(history and any(key == commit.key for key, _ in history.commits))


def _describe(opposite: Opposite) -> Undone:
    commit, change = opposite.commit, opposite.change
    subject, _, body = own_words(commit).partition("\n")
    return Undone(
        commit=commit.key + commit.rest_of_hash,
        subject=subject,
        file=change.after or change.before or "",
        message=without_statement(body),
        is_revert=is_revert(commit.message),
    )
