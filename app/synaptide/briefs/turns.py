"""Follows what an agent edits in a turn, with its own tools or through the shell."""

from collections.abc import Collection

from synaptide.briefs.conversations import Conversation, Turn
from synaptide.briefs.file_facts import facts_in
from synaptide.code.live.earlier_texts import EarlierTexts
from synaptide.code.live.index import LiveIndex
from synaptide.code.text import file_text, props_of
from synaptide.core.view import View
from synaptide.facts.marks import changed_or_stale, marked_and_nearby
from synaptide.questions.edits import edited_nodes
from synaptide.questions.marked_by import changed_in
from synaptide_adapters.extractors.outline import CLASS
from synaptide_adapters.git.diffs import change_between
from synaptide_schema.api.agents import ToolUse
from synaptide_schema.entries import LiveFile
from synaptide_schema.rows import Fact, Node


def begin_turn(view: View, source: str) -> Turn:
    marked, nearby = marked_and_nearby(view, source)
    return Turn(marked, dict(view.index(LiveIndex).files(source)), nearby)


def note_tool(view: View, conversation: Conversation, use: ToolUse) -> set[str]:
    """Brings the conversation's turn up to date, and returns the paths that this use of a tool has edited."""
    files, turn = view.index(LiveIndex).files(use.source), conversation.turn
    if not turn:  # The prompt was missed. What this tool wrote has marked its facts already.
        turn = conversation.turn = begin_turn(view, use.source)
        turn.marked -= {fact.id for fact in resting_on(view, use.source, use.written)}
        earlier = (view.index(EarlierTexts).just_before(files[path]) for path in use.written if path in files)
        turn.files |= {file.path: file for file in earlier if file}
    edited = set(use.written)
    if use.moved:
        turn.marked |= changed_or_stale(view, use.source) - {
            fact.id for fact in resting_on(view, use.source, turn.edited)
        }
        for path in _differing(turn.files, files):  # Git has brought other lines, which are nobody's edits.
            turn.before.pop(path, None)
            turn.changes.pop(path, None)
    elif use.edited and not use.written:
        edited = _differing(turn.files, files)
    turn.edited |= edited
    if not use.moved:
        _note_changes(view, use.source, turn, edited)
    if use.edited or use.written:
        # A file that another tool of the same batch has edited is still to be compared with its earlier text.
        seen = edited if use.written and not use.moved else turn.files.keys() | files.keys()
        _catch_up(turn, files, seen)
    return edited


def note_last_edits(view: View, source: str, turn: Turn) -> None:
    """Looks at the edited files again as the turn ends, since a formatter or the user may have changed them."""
    _note_changes(view, source, turn, turn.before.keys() & _differing(turn.files, view.index(LiveIndex).files(source)))


def _differing(before: dict[str, LiveFile], after: dict[str, LiveFile]) -> set[str]:
    others = (path for path, file in after.items() if before.get(path) is not file)
    changed = {path for path in others if path not in before or before[path].version != after[path].version}
    return changed | (before.keys() - after.keys())


def _catch_up(turn: Turn, files: dict[str, LiveFile], paths: Collection[str]) -> None:
    for path in paths:
        if path in files:
            turn.files[path] = files[path]
        else:
            turn.files.pop(path, None)


def _note_changes(view: View, source: str, turn: Turn, paths: Collection[str]) -> None:
    files = view.index(LiveIndex).files(source)
    for path in paths:
        was, now = turn.files.get(path), files.get(path)
        if path not in turn.before and (was and was.version) != (now and now.version):
            text = view.index(EarlierTexts).text_of(was) if was else None
            if text is not None or not was:
                turn.before[path] = text
        if path in turn.before:
            change = change_between(path, turn.before[path], file_text(view, source, path) if now else None)
            is_as_it_was = change.before == change.after and not (change.old_lines or change.new_lines)
            if is_as_it_was and not (now and now.left_out):
                turn.changes.pop(path, None)
            else:
                turn.changes[path] = change


def edited_symbols(view: View, source: str, turn: Turn) -> list[Node]:
    """Returns the innermost symbol at each line that the turn has changed."""
    return list(dict.fromkeys(node for change in turn.changes.values() for node in edited_nodes(view, source, change)))


def changed_ids(view: View, source: str, turn: Turn) -> list[str]:
    """Returns the ids of the files that were edited, and then those of their edited functions and constants."""
    files = [
        node for path in sorted(turn.edited) for node in view.in_file(path) if node.is_file and node.source == source
    ]
    symbols = ((node, props_of(view, node)) for node in edited_symbols(view, source, turn) if not node.is_file)
    return [*(node.id for node in files), *(node.id for node, props in symbols if props and props.type != CLASS)]


def resting_on(view: View, source: str, paths: Collection[str]) -> set[Fact]:
    """Returns the facts about these files, and those about other code whose evidence in them has changed."""
    return {*facts_in(view, source, paths), *changed_in(view, source, paths)}
