"""The nodes that stand for each file, worked out when first asked for and kept until the graph changes."""

from synaptide.core.view import View
from synaptide.index.catalogue import NONE, Column
from synaptide_schema.ids import FILES
from synaptide_schema.rows import Node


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
            _, path = self._column.values[code]
            nodes = [node for each in self._column.members[code] if isinstance(node := view.items[each], Node)]
            by_use = [node for node in view.in_file(path) if node.source == FILES and node.gid == path]
            self._known[code] = [node.id for node in {*nodes, *by_use} if node.is_file]
        return self._known[code]
