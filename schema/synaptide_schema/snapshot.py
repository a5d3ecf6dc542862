"""What a source holds at one moment, in the record's own words."""

from dataclasses import dataclass, field

from synaptide_schema.ids import gid_of, make_id
from synaptide_schema.rows import Edge, Node

_EXAMPLES = 3


@dataclass
class Snapshot:
    """Add every node first, then the edges."""

    source: str
    nodes: dict[str, Node] = field(default_factory=dict)
    edges: dict[tuple[str, str, str], Edge] = field(default_factory=dict)
    dangling: set[tuple[str, str, str]] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)

    def id_of(self, gid: str) -> str:
        return make_id(self.source, gid)

    def add_node(self, node: Node) -> None:
        self.nodes[node.id] = node

    def add_edge(self, edge: Edge) -> None:
        """A repeat is the same edge and the most trusted one counts, whichever comes first."""
        start, _, end = identity = edge[:3]
        if start not in self.nodes or end not in self.nodes:
            self.dangling.add(identity)
        elif (known := self.edges.setdefault(identity, edge)) is not edge and _rank(edge) > _rank(known):
            self.edges[identity] = edge

    def all_warnings(self) -> list[str]:
        if not self.dangling:
            return self.warnings
        missing = {gid_of(id) for start, _, end in self.dangling for id in (start, end) if id not in self.nodes}
        return [*self.warnings, f"Skipped {len(self.dangling)} edges with an end that is no node: {some_of(missing)}."]


def some_of(names: set[str]) -> str:
    """A few of the names, for a message."""
    shown = ", ".join(repr(name[:80]) for name in sorted(names)[:_EXAMPLES])
    return shown if len(names) <= _EXAMPLES else f"{shown} and {len(names) - _EXAMPLES} more"


def _rank(edge: Edge) -> tuple[float, float, str]:
    return edge.trust, edge.weight, edge.props
