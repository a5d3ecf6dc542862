"""What identifies a node apart from its id: its place among its owners, and its neighbours."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from synaptide_schema.ids import digest
from synaptide_schema.rows import DOCUMENTS, Edge, Node

_OWNS = frozenset({"contains", "defines", "method"})
_DOCSTRING = re.compile(r"_rationale_\d+$")


def is_docstring(id: str) -> bool:
    """graphify names a docstring by its line, so its id may pass to another docstring."""
    return "_rationale_" in id and _DOCSTRING.search(id) is not None


def signature_under(node: Node, owner: Node | None) -> str:
    return digest(node.kind, "" if node.is_file else node.label, owner.label if owner and not owner.is_file else "")


class Outline:
    def __init__(self, nodes: Mapping[str, Node], edges: Iterable[Edge]) -> None:
        self.nodes = nodes
        self.edges = edges

    @cached_property
    def owners(self) -> dict[str, str]:
        """The class of each method, the symbol of each docstring, the file of the rest."""
        owners: dict[str, str] = {}
        for edge in self.edges:
            if edge.relation in _OWNS:
                start, end = edge.end, edge.start
            elif edge.relation == DOCUMENTS:
                start, end = edge.start, edge.end
            else:
                continue
            if start not in owners or end < owners[start]:  # The same choice in whatever order edges come.
                owners[start] = end
        return owners

    @cached_property
    def documented(self) -> dict[str, list[str]]:
        """All the symbols of each docstring: graphify may give one to several, such as sync and async twins."""
        documented: dict[str, list[str]] = {}
        for start, relation, end, *_ in self.edges:
            if relation == DOCUMENTS:
                documented.setdefault(start, []).append(end)
        return documented

    def docstrings_of(self, id: str) -> list[Node]:
        """Those that document this symbol and no other."""
        own = (docstring for docstring, symbols in self.documented.items() if symbols == [id])
        return [self.nodes[docstring] for docstring in own if is_docstring(docstring) and docstring in self.nodes]

    @cached_property
    def files(self) -> dict[str, list[Node]]:
        files: dict[str, list[Node]] = {}
        for node in self.nodes.values():
            if node.file:
                files.setdefault(node.file, []).append(node)
        return files

    @cached_property
    def neighbours(self) -> dict[str, list[tuple[str, bool, str]]]:
        """For each node (relation, whether it comes in, the other end), ownership apart."""
        neighbours: dict[str, list[tuple[str, bool, str]]] = {}
        for start, relation, end, *_ in self.edges:
            if relation not in _OWNS and relation != DOCUMENTS:
                neighbours.setdefault(start, []).append((relation, False, end))
                neighbours.setdefault(end, []).append((relation, True, start))
        return neighbours

    def signature(self, node: Node) -> str:
        """A hash that tells a node from the others in its file, and stays when the file is renamed."""
        owner = self.nodes.get(self.owners.get(node.id, ""))
        return signature_under(node, owner)
