"""What search knows of whole files, worked out when first asked for and kept until the graph changes."""

from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from synaptide.core.view import View
from synaptide.index.arrays import Floats
from synaptide.index.catalogue import NONE, Column
from synaptide.index.terms import terms
from synaptide_schema.ids import FILES
from synaptide_schema.rows import Edge, Node

LAST_SYMBOL_LINES = 10
MOST_DEPTH = 50


class FileProfile(NamedTuple):
    name: frozenset[str]
    """The terms of its name, without the folders and the extension."""
    reach: int
    """How many other files it uses."""
    depth: float
    """Lines for each symbol."""
    own_nodes: list[str]


class FileProfiles:
    def __init__(self, column: Column[tuple[str, str]]) -> None:
        self._column = column
        self._profiles: dict[int, FileProfile] = {}
        self._sizes: Floats | None = None

    def clear(self) -> None:
        self._profiles, self._sizes = {}, None

    def sizes(self) -> Floats:
        """How many nodes each file has."""
        if self._sizes is None:
            self._sizes = np.fromiter(map(len, self._column.members), np.float32)
        return self._sizes

    def own_nodes(self, view: View, slot: int) -> list[str]:
        """The ids that stand for the whole of the file in which this slot's node lies."""
        code = int(self._column.codes[slot])
        return [] if code == NONE else self.profile(view, code).own_nodes

    def profile(self, view: View, code: int) -> FileProfile:
        if code not in self._profiles:
            _, path = self._column.values[code]
            nodes = [node for slot in self._column.members[code] if isinstance(node := view.items[slot], Node)]
            used = {edge.end for node in nodes for edge in view.at(Edge, node.id) if edge.start == node.id}
            lines = LAST_SYMBOL_LINES + max((node.line or 0 for node in nodes), default=0)
            by_use = [node for node in view.in_file(path) if node.source == FILES and node.gid == path]
            self._profiles[code] = FileProfile(
                name=frozenset(terms(PurePosixPath(path).stem)),
                reach=len({item.file for id in used if (item := view.item(id))} - {path}),
                depth=min(lines / max(len(nodes), 1), MOST_DEPTH),
                own_nodes=[node.id for node in {*nodes, *by_use} if node.is_file],
            )
        return self._profiles[code]
