"""The nodes that stand for each file, worked out when first asked for and kept until the graph changes."""

from synaptide.core.view import View, scope_of
from synaptide.index.catalogue import NONE, Column
from synaptide_schema.ids import FILES, make_id


class FileNodes:
    def __init__(self, column: Column[tuple[str, str]]) -> None:
        self._column = column
        self._known: dict[int, list[str]] = {}

    def clear(self) -> None:
        self._known = {}

    def own_nodes(self, view: View, slot: int) -> list[str]:
        """The ids that stand for the whole of the file in which this slot's node lies."""
        if (code := int(self._column.codes[slot])) == NONE:
            return []
        if code not in self._known:
            scope, path = self._column.values[code]
            own = (node for node in view.in_file(path) if scope_of(node) == scope or node.id == make_id(FILES, path))
            self._known[code] = [node.id for node in own if node.is_file]
        return self._known[code]
