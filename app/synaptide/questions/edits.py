"""Finds the symbols that a change to a file has edited."""

from synaptide.code.text import symbols_in
from synaptide.core.view import View
from synaptide.questions.dangling import names_defined_in
from synaptide_adapters.extractors.outline import FILE, PIECE
from synaptide_adapters.git.diffs import FileChange
from synaptide_schema.rows import Node


def edited_nodes(view: View, source: str, change: FileChange) -> list[Node]:
    """Returns the innermost symbol at each changed line. Where lines are not known, it returns all the file's nodes."""
    in_file = symbols_in(view, source, change.after) if change.after else []
    symbols = [(node, props) for node, props in in_file if props.type != PIECE]
    if not symbols:  # A snapshot may not say where symbols end, and may still have the file under its old path.
        paths = filter(None, (change.before, change.after))
        return [node for path in paths for node in view.in_file(path) if node.source == source]
    file_nodes = [node for node, props in symbols if props.type == FILE]
    if not (change.added or change.cuts):
        is_new = change.before is None
        return [node for node, _ in symbols] if is_new else file_nodes

    innermost: dict[int, Node] = {}
    for node, props in symbols:
        innermost.update(dict.fromkeys(range(props.start, props.end + 1), node))
    edited, cuts = [], change.cuts
    if names_defined_in(change.removed):
        # When a whole definition is removed, the symbol that ends just above it has not changed.
        cuts = {line for line in cuts if innermost.get(line) == innermost.get(line + 1)}
        if not change.added:
            edited += file_nodes
    return edited + [innermost[line] for line in sorted(change.added | cuts) if line in innermost]
