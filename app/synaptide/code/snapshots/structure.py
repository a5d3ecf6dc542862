"""Works out from a snapshot's edges which node owns which, and which are neighbours. Its renames are found by these."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from synaptide.code.file_moves import ENOUGH_HINTS, FileSummary, find_moves
from synaptide.code.likeness import is_distinctive
from synaptide.code.summaries import DOCSTRING, Neighbour, Place, SymbolSummary, name_hash
from synaptide.core.refs import path_mark
from synaptide.core.view import View
from synaptide_adapters.extractors.outline import FILE
from synaptide_schema.record import Record
from synaptide_schema.rows import DOCUMENTS, Edge, Erasure, Node

_OWNS = frozenset({"contains", "defines", "method"})
_DOCSTRING_ID = re.compile(r"_rationale_\d+$")


def is_docstring(id: str) -> bool:
    """Tells whether this is graphify's id of a docstring. It holds a line number, so it may pass to another one."""
    return "_rationale_" in id and _DOCSTRING_ID.search(id) is not None


class Structure:
    """Holds the nodes and edges of a snapshot, or of a source as it is stored."""

    def __init__(self, nodes: Mapping[str, Node], edges: Iterable[Edge]) -> None:
        self.nodes = nodes
        self.edges = edges

    @classmethod
    def of_source(cls, view: View, source: str) -> "Structure":
        """Returns the source as it was last synced, including what is soft-forgotten."""
        hidden = _hidden_nodes(view.record, source)
        nodes = {**view.nodes_of(source), **hidden} if hidden else view.nodes_of(source)
        parked = (row for (row,) in view.record.parked.values() if isinstance(row, Edge) and row.source == source)
        return cls(nodes, [*view.edges_of(source), *parked])

    @classmethod
    def in_record(cls, record: Record, source: str) -> "Structure":
        """Does the same as `of_source` for a record that has no view."""
        nodes = {node.id: node for node in record.nodes.values() if node.source == source}
        return cls(nodes | _hidden_nodes(record, source), [e for e in record.edges.values() if e.source == source])

    @cached_property
    def owners(self) -> dict[str, str]:
        """Maps each node's id to that of its owner: a method's class, a docstring's symbol, or else its file."""
        owners: dict[str, str] = {}
        for edge in self.edges:
            if edge.relation in _OWNS:
                owner, owned = edge.ends
            elif edge.relation == DOCUMENTS:
                owned, owner = edge.ends
            else:
                continue
            if owned not in owners or owner < owners[owned]:  # The choice must not depend on the order of the edges.
                owners[owned] = owner
        return owners

    def owner_of(self, node: Node) -> Node | None:
        """Returns the symbol that owns the node, or None if it belongs to its file alone."""
        owner = self.nodes.get(self.owners.get(node.id, ""))
        return owner if owner and not owner.is_file else None

    @cached_property
    def documented(self) -> dict[str, list[str]]:
        """Maps each docstring's id to the ids of its symbols. graphify may give one docstring to several."""
        documented: dict[str, list[str]] = {}
        for edge in self.edges:
            if edge.relation == DOCUMENTS:
                documented.setdefault(edge.start, []).append(edge.end)
        return documented

    def docstrings_of(self, id: str) -> list[Node]:
        """Returns the docstrings that document this symbol and no other."""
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
    def neighbours(self) -> dict[str, list[Neighbour]]:
        """Maps each node's id to its edges, except those that say who owns what."""
        neighbours: dict[str, list[Neighbour]] = {}
        for start, relation, end, *_ in self.edges:
            if relation not in _OWNS and relation != DOCUMENTS:
                neighbours.setdefault(start, []).append((relation, False, end))
                neighbours.setdefault(end, []).append((relation, True, start))
        return neighbours

    def summaries(self, ids: Iterable[str]) -> list["SnapshotSummary"]:
        """Returns the summaries of these nodes, in the order of their lines."""
        nodes = sorted(map(self.nodes.__getitem__, ids), key=lambda node: (node.line or 0, node.id))
        return [SnapshotSummary(self, node) for node in nodes]


def _hidden_nodes(record: Record, source: str) -> dict[str, Node]:
    forgotten = (tombstone.item for tombstone in record.tombstones.values())
    return {item.id: item for item in forgotten if isinstance(item, Node) and item.source == source}


class SnapshotSummary(SymbolSummary):
    """Summarises a snapshot's node by its label, its owner and its neighbours."""

    __slots__ = ("node", "structure")

    def __init__(self, structure: Structure, node: Node) -> None:
        self.structure, self.node = structure, node
        type = FILE if node.is_file else DOCSTRING if is_docstring(node.id) else ""
        super().__init__(node.id, node.file, type, self._qualified(node), line=node.line or 0)

    def _qualified(self, node: Node) -> str:
        owner = self.structure.owner_of(node)
        return "" if node.is_file else f"{owner.label if owner else ''}\n{node.label}"

    @property
    def name(self) -> str:
        return self.kind if self.type == FILE else f"{self.kind}\n{self.label}"

    @property
    def owner(self) -> Place:
        owner = self.structure.owner_of(self.node)
        return (owner.file, self._qualified(owner)) if owner else (self.path, "")

    @property
    def kind(self) -> str:
        return self.node.kind

    @property
    def label(self) -> str:
        return self.node.label

    @property
    def neighbours(self) -> Collection[Neighbour]:
        return self.structure.neighbours.get(self.id, ())

    @property
    def is_orphan(self) -> bool:
        return self.id not in self.structure.owners

    def name_hashes(self, erased: Collection[str] = ()) -> list[str]:
        """Returns the hashes of its label and its owner under which this node may have been erased.

        If the owner was erased first, the node was then stored without an owner, or under another symbol that it
        documents. So those hashes are returned too.
        """
        structure, owner = self.structure, self.structure.owner_of(self.node)
        owners = [owner]
        if owner and any(_name_hash(owner, above) in erased for above in (structure.owner_of(owner), None)):
            owners += [None, *map(structure.nodes.get, structure.documented.get(self.id, ()))]
        return [_name_hash(self.node, each) for each in owners]


def _name_hash(node: Node, owner: Node | None) -> str:
    return name_hash(node.kind, "" if node.is_file else node.label, owner.label if owner and not owner.is_file else "")


def moved_files(before: Structure, after: Structure, erasures: Collection[Erasure]) -> dict[str, str]:
    """Returns the new path of each file that has moved. A wholly erased file goes by the hash of its path."""
    arrived = after.files.keys() - before.files.keys()
    left = before.files.keys() - after.files.keys()
    if not arrived or not (left or erasures):
        return {}
    stayed = before.files.keys() & after.files.keys()
    common = Counter(node.label for path in stayed for node in before.files[path])
    common.update(map(_file_name, stayed))
    old = _file_summaries(before, left, after, common)
    paths = {path_mark(path): path for path in left}
    present = set(map(path_mark, after.files))
    for erasure in erasures:
        is_whole_file = erasure.file in erasure.aliases
        if erasure.file and erasure.file not in present and not is_whole_file:
            file = old.setdefault(paths.get(erasure.file, erasure.file), FileSummary("", {}, {}))
            file.content[erasure.signature] = 1
            file.hints[erasure.signature] = ENOUGH_HINTS  # In doubt, what was erased stays out.
    return find_moves(old, _file_summaries(after, arrived, before, common))


def _file_summaries(
    structure: Structure, paths: Iterable[str], other: Structure, common: Counter[str]
) -> dict[str, FileSummary]:
    """Summarises each of these files by its name, its symbols and its users, so that a move can be recognised.

    A name counts for less if other files have it too.
    """
    namesakes = Counter(map(_file_name, structure.files))
    summaries = {}
    for path in paths:
        name = _file_name(path)
        file = summaries[path] = FileSummary(
            name, {}, {name: 1 / (1 + common[name])}, has_own_name=namesakes[name] == 1
        )
        for node in structure.files[path]:
            if not node.is_file:
                symbol = _name_hash(node, structure.owner_of(node))
                file.content[symbol] = 1
                file.hints[symbol] = (2 if is_distinctive(node.label) else 1) / (1 + common[node.label])
            for relation, points_here, user in structure.neighbours.get(node.id, ()):
                if points_here and user in other.nodes:
                    file.hints[relation, user] = 1
    return summaries


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]
