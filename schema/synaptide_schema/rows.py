"""The rows of the record. Each has an `identity`, unique in its table.

Nodes and facts are *items*. Edges, links, supersessions, synapses and most entries are *relations*: each names the
items at its `ends`, follows them through renames, and is parked while one of them is absent.
"""

import math
from collections.abc import Callable, Hashable
from typing import NamedTuple

from synaptide_schema.entries import BrainEntry, ItemEntry
from synaptide_schema.ids import FACTS, gid_of

NO_PROPS = "{}"
CONCEPT = "concept"
"""The kind of a fact that is derived from others, and may quote them."""
DOCSTRING = "rationale"
"""graphify's kind for a docstring or a telling comment."""
DOCUMENTS = "rationale_for"
"""Its relation from a docstring to the symbol."""
Rename = Callable[[str], str]


class Node(NamedTuple):
    id: str
    source: str
    gid: str
    kind: str
    label: str
    file: str = ""
    line: int | None = None
    community: int | None = None
    text: str = ""
    props: str = NO_PROPS

    @property
    def identity(self) -> str:
        return self.id

    @property
    def is_file(self) -> bool:
        """Whether this is its file's own node: its label is the path, or the end of it."""
        label = self.label.replace("\\", "/")
        return bool(self.file) and (self.file == label or self.file.endswith(f"/{label}"))


class Fact(NamedTuple):
    id: str
    """`remember:<key>`, or `remember:<project>/<key>` if another project had that key first."""
    key: str
    kind: str
    text: str
    at: float
    title: str | None = None
    author: str | None = None
    episode: str | None = None
    topic: str | None = None
    project: str | None = None
    expires_at: float | None = None
    valid_until: float | None = None
    sequence: int = 0
    """Order of arrival, which settles the order of facts with the same `at`."""
    digest: str = ""
    """A hash of the request that stored it, by which a retry is known."""
    props: str = NO_PROPS
    stamped: bool = False
    """Its `at` is when the service stored it. So it has begun, even if the clock was set back since."""
    ended: bool = False
    """It was retired, or a later version is `stamped`. So it has ended, whatever the clock says."""

    @property
    def identity(self) -> str:
        return self.id

    @property
    def source(self) -> str:
        return FACTS

    @property
    def gid(self) -> str:
        return gid_of(self.id)

    @property
    def label(self) -> str:
        line = self.title or self.text.strip()[:81].partition("\n")[0].rstrip()
        return line if self.title or len(line) <= 80 else f"{line[:79]}…"

    @property
    def file(self) -> str:
        return ""

    @property
    def line(self) -> None:
        return None

    @property
    def current_from(self) -> float:
        """With `current_until`, the readings of the clock between which it is current."""
        return -math.inf if self.stamped else self.at

    @property
    def current_until(self) -> float:
        return -math.inf if self.ended else math.inf if self.valid_until is None else self.valid_until

    def is_current(self, clock: float) -> bool:
        return self.current_from <= clock < self.current_until

    def holds_at(self, moment: float) -> bool:
        """By its dates alone, for a question about a given time."""
        return self.at <= moment and (self.valid_until is None or moment < self.valid_until)


class Edge(NamedTuple):
    start: str
    relation: str
    end: str
    source: str
    weight: float = 1.0
    trust: float = 1.0
    props: str = NO_PROPS

    @property
    def identity(self) -> tuple[str, str, str]:
        return self[:3]

    @property
    def ends(self) -> tuple[str, ...]:
        return self.start, self.end

    def renamed(self, rename: Rename) -> "Edge":
        return self._replace(start=rename(self.start), end=rename(self.end))


class Link(NamedTuple):
    """A fact is about a node or another fact."""

    start: str
    end: str

    @property
    def identity(self) -> tuple[str, str]:
        return self.start, self.end

    @property
    def relation(self) -> str:
        return "about"

    @property
    def ends(self) -> tuple[str, ...]:
        return self.start, self.end

    def renamed(self, rename: Rename) -> "Link":
        return Link(rename(self.start), rename(self.end))


class Supersession(NamedTuple):
    """The fact `start` ends the validity of the fact `end`."""

    start: str
    end: str
    stated: bool = True
    """Asked for by ref, rather than derived from a shared topic."""

    @property
    def identity(self) -> tuple[str, str]:
        return self.start, self.end

    @property
    def relation(self) -> str:
        return "supersedes"

    @property
    def ends(self) -> tuple[str, ...]:
        return self.start, self.end

    def renamed(self, rename: Rename) -> "Supersession":
        return self._replace(start=rename(self.start), end=rename(self.end))


class Synapse(NamedTuple):
    """Two items that are used together. It has no direction: `start` sorts before `end`."""

    start: str
    end: str
    namespace: str
    weight: float
    uses: int
    at: float
    props: str = NO_PROPS

    @property
    def identity(self) -> tuple[str, str, str]:
        return self[:3]

    @property
    def ends(self) -> tuple[str, ...]:
        return self.start, self.end

    def renamed(self, rename: Rename) -> "Synapse":
        start, end = sorted((rename(self.start), rename(self.end)))
        return self._replace(start=start, end=end)


Item = Node | Fact
Relation = Edge | Link | Supersession | Synapse | ItemEntry


class Parked(NamedTuple):
    """A relation that waits, out of the graph, for an absent end to return or for its tombstone to go."""

    row: Relation

    @property
    def identity(self) -> tuple[str, Hashable]:
        return type(self.row).__name__, self.row.identity

    @property
    def ends(self) -> tuple[str, ...]:
        return self.row.ends


class Tombstone(NamedTuple):
    """Something soft-forgotten: an item, or (with `relation` and `ends`) one edge or link."""

    id: str
    at: float
    item: Item | None = None
    """What `restore` brings back; None once the source no longer has it."""
    relation: str | None = None
    ends: tuple[str, ...] = ()

    @property
    def identity(self) -> str:
        return self.id

    @classmethod
    def for_edge(cls, start: str, relation: str, end: str, at: float) -> "Tombstone":
        return cls(edge_id(start, relation, end), at, None, relation, (start, end))


class Erasure(NamedTuple):
    """An item forgotten for good. Only hashes stay, enough to know it again and keep it out."""

    mark: str
    """The hash of its id."""
    at: float
    source: str
    aliases: tuple[str, ...] = ()
    """Hashes of its other names: earlier ids, and its path if it is a file's own node."""
    file: str = ""
    signature: str = ""
    line: int | None = None
    """Where its source last had it, so that its lines are not kept as a neighbour's."""
    name: str = ""
    """The hash of the name that stands there."""
    body: str = ""
    """In a live source, a hash of its tokens, by which it is known under another name or in another file."""
    tokens: str = ""
    """A hash of its tokens without its name, by which even short code is known after a rename within its file."""
    phrases: tuple[str, ...] = ()
    """Hashes of some phrases that nothing else in its source had, by which it is known after an edit too."""
    size: int = 0
    """How many words it had."""
    version: str = ""
    """Of a file, the version that was last seen at its path."""

    @property
    def identity(self) -> str:
        return self.mark


class Source(NamedTuple):
    name: str
    synced_at: float
    path: str | None = None
    commit: str | None = None
    at: float | None = None
    """When the last snapshot that said so was taken."""
    changes: str = NO_PROPS
    """The counts of the last sync that changed something, as JSON text."""

    @property
    def identity(self) -> str:
        return self.name


Row = Item | Relation | Parked | Tombstone | Erasure | Source | BrainEntry


def renamed(row: Relation, rename: Rename) -> Relation:
    """The relation with each of its ends under its new id."""
    return row._replace(ends=tuple(map(rename, row.ends))) if isinstance(row, ItemEntry) else row.renamed(rename)


def edge_id(start: str, relation: str, end: str) -> str:
    """How an edge is named among the forgotten. No item's id starts with a bracket."""
    return f"({start})-[{relation}]->({end})"
