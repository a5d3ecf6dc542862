"""How the record's rows appear as labels, types and properties, in every store."""

import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple

import orjson

from synaptide_adapters.stores.cipher import Cipher
from synaptide_schema import codec, limits
from synaptide_schema.entries import PersonalEntry, RunKey
from synaptide_schema.ids import FACTS, digest, is_private, source_of
from synaptide_schema.rows import NO_PROPS, Edge, Fact, Link, Node, Parked, Row, Supersession, Synapse, Tombstone

ColumnType = Literal["text", "integer", "number", "boolean", "time"]
Values = Sequence[Any]


class Shape(NamedTuple):
    """The properties of a label or type. A relationship's values start with the ids of its two ends."""

    columns: dict[str, ColumnType]
    values: Callable[[Any], Values]
    row: Callable[[Values], Row]
    pairs: tuple[tuple[str, str], ...] = ()
    """The labels that a relationship may join."""


def _shared(text: Any) -> Any:
    """One string for all equal ones: ids and names repeat on every edge."""
    return sys.intern(text) if type(text) is str else text


def _node(values: Values) -> Node:
    id, source, gid, kind, label, file, *rest = values
    return Node(_shared(id), _shared(source), gid, _shared(kind), label, _shared(file), *rest)


def _edge(values: Values) -> Edge:
    start, end, source, relation, *rest = values
    return Edge(_shared(start), _shared(relation), _shared(end), _shared(source), *rest)


def _synapse(values: Values) -> Synapse:
    start, end, namespace, weight, count, at, props = values
    return Synapse(_shared(start), _shared(end), _shared(namespace), weight, count, at, props or NO_PROPS)


def bookkeeping_id(row: Row) -> str:
    return digest(type(row).__name__, codec.to_json(row.identity))


# A new column goes last: FalkorDB keeps exact values by position, and rows of earlier formats must still be read.
_FACT_COLUMNS: dict[str, ColumnType] = {
    "id": "text",
    "source": "text",
    "key": "text",
    "kind": "text",
    "title": "text",
    "text": "text",
    "author": "text",
    "episode": "text",
    "topic": "text",
    "project": "text",
    "at": "time",
    "valid_until": "time",
    "expires_at": "time",
    "sequence": "integer",
    "digest": "text",
    "props": "text",
    "stamped": "boolean",
    "ended": "boolean",
}

BOOKKEEPING = "Bookkeeping"
"""Holds, as JSON, the rows that are no part of the graph, and the revision."""
REVISION = "revision"
RELATED = "RELATED"

LABELS = {
    "Node": Shape(
        {name: "integer" if name in ("line", "community") else "text" for name in Node._fields}, tuple, _node
    ),
    "Fact": Shape(
        _FACT_COLUMNS,
        lambda fact: [getattr(fact, name) for name in _FACT_COLUMNS],
        lambda values: Fact(**{n: v for n, v in zip(_FACT_COLUMNS, values, strict=True) if n != "source"}),
    ),
    "Forgotten": Shape(
        {"id": "text", "at": "time", "data": "text"},
        lambda tombstone: (tombstone.id, tombstone.at, codec.encode(tombstone)),
        lambda values: codec.decode(values[2]),
    ),
    BOOKKEEPING: Shape(
        {"id": "text", "data": "text"},
        lambda row: (bookkeeping_id(row), codec.encode(row)),
        lambda values: codec.decode(values[1]),
    ),
}

EDGE = Shape(
    {"source": "text", "relation": "text", "weight": "number", "trust": "number", "props": "text"},
    lambda edge: (edge.start, edge.end, edge.source, edge.relation, edge.weight, edge.trust, edge.props),
    _edge,
    (("Node", "Node"),),
)

OWN_TYPES = {
    "ABOUT": Shape(
        {"source": "text", "relation": "text"},
        lambda link: (link.start, link.end, FACTS, link.relation),
        lambda values: Link(*values[:2]),
        (("Fact", "Node"), ("Fact", "Fact")),
    ),
    "SUPERSEDES": Shape(
        {"stated": "boolean"},
        tuple,
        lambda values: Supersession(values[0], values[1], values[2] is not False),
        (("Fact", "Fact"),),
    ),
    "SYNAPSE": Shape(
        {"namespace": "text", "weight": "number", "count": "integer", "at": "time", "props": "text"},
        tuple,
        _synapse,
        (("Node", "Node"), ("Node", "Fact"), ("Fact", "Node"), ("Fact", "Fact")),
    ),
}

STANDING_TYPES = (
    RELATED,
    "CALLS",
    "CASE_OF",
    "CONTAINS",
    "DEFINES",
    "DYNAMIC_IMPORT",
    "EMBEDS",
    "EXTENDS",
    "IMPLEMENTS",
    "IMPORTS",
    "IMPORTS_FROM",
    "INCLUDES",
    "INDIRECT_CALL",
    "INHERITS",
    "INSTANTIATES",
    "MEMBER",
    "METHOD",
    "MIXES_IN",
    "RATIONALE_FOR",
    "REFERENCES",
    "RE_EXPORTS",
    "USES",
)
"""The types that graphify writes for code. They exist in an empty brain, so a query for one is no error."""

_TAKEN = {name.upper() for name in (*LABELS, *OWN_TYPES)}
_LONGEST_TYPE = 100
_TABLES: dict[type[Row], str] = {
    Node: "Node",
    Fact: "Fact",
    Tombstone: "Forgotten",
    Link: "ABOUT",
    Supersession: "SUPERSEDES",
    Synapse: "SYNAPSE",
}
IN_THE_GRAPH = (*_TABLES, Edge)
"""The kinds of row that Cypher can ask about."""


def is_personal(row: Row) -> bool:
    """Tells whether the row must be kept from other users' Cypher.

    A synapse must if its namespace names an owner. A private fact must, and so must all that is attached to it.
    """
    if isinstance(row, Fact | Tombstone):
        return is_private(row.id)
    if isinstance(row, Link | Supersession | Synapse):
        has_an_owner = isinstance(row, Synapse) and ":" in row.namespace.removeprefix("branch:")
        return has_an_owner or any(map(is_private, row.ends))
    return isinstance(row, PersonalEntry | RunKey)


def shape_of(table: str) -> Shape:
    return LABELS.get(table) or OWN_TYPES.get(table) or EDGE


def label_of(id: str) -> str:
    return "Fact" if source_of(id) == FACTS else "Node"


@cache
def type_for(relation: str) -> str:
    name = re.sub(r"\W", "_", relation.upper())
    return RELATED if name in _TAKEN or len(name) > _LONGEST_TYPE else name


def new_types(edges: Iterable[Edge], known: Collection[str]) -> list[str]:
    """The types to add for these edges, most used first, as far as there is room."""
    uses: dict[str, int] = {}
    for edge in edges:
        if (name := type_for(edge.relation)) not in known:
            uses[name] = uses.get(name, 0) + 1
    return sorted(uses, key=lambda name: (-uses[name], name))[: max(limits.EDGE_TYPES - len(known), 0)]


class Place(NamedTuple):
    """A label, or a type between two labels."""

    table: str
    pair: tuple[str, str] | None = None


def by_place(rows: Iterable[Row], edge_types: Collection[str], cipher: Cipher) -> dict[Place, list[Values]]:
    """The values of these rows, grouped by where each belongs."""
    groups: dict[tuple[str, tuple[str, str] | None], list[Values]] = {}
    for row in rows:
        pair = None
        if type(row) is Edge:
            table, pair = name if (name := type_for(row.relation)) in edge_types else RELATED, EDGE.pairs[0]
        else:
            table = BOOKKEEPING if is_personal(row) else _TABLES.get(type(row), BOOKKEEPING)
            if table != BOOKKEEPING and isinstance(row, Link | Supersession | Synapse):
                pair = label_of(row.start), label_of(row.end)
        values = shape_of(table).values(row)
        if table == BOOKKEEPING and is_personal(row.row if isinstance(row, Parked) else row):
            values = values[0], cipher.encrypt(values[1])
        groups.setdefault((table, pair), []).append(values)
    return {Place(*place): values for place, values in groups.items()}


def identifying_column(table: str) -> str | None:
    """The property that tells apart two relationships of this type between the same ends."""
    return {"ABOUT": None, "SUPERSEDES": None, "SYNAPSE": "namespace"}.get(table, "relation")


def read_row(table: str, values: Values, cipher: Cipher) -> Row:
    row = shape_of(table).row((values[0], cipher.decrypt(values[1])) if table == BOOKKEEPING else values)
    if type(row) is Edge and not row.relation:  # A caller's CREATE may name only the type.
        return row._replace(relation=table.lower())
    return row


def plain_row(table: str, ends: Sequence[str], properties: Mapping[str, Any], cipher: Cipher) -> dict[str, Any]:
    """A stored row of any format, as a backup of that format would hold it. It has the properties that were stored."""
    fields = {name: value for name, value in properties.items() if value is not None}
    if table in (BOOKKEEPING, "Forgotten"):
        return dict(orjson.loads(cipher.decrypt(fields["data"])))
    if table == "Fact":
        del fields["source"]
    elif table == "ABOUT":
        fields = {}
    elif table == "SYNAPSE":
        fields["uses"] = fields.pop("count")
    kind = next((kind for kind, name in _TABLES.items() if name == table), Edge)
    return {"type": kind.__name__.lower(), **dict(zip(("start", "end"), ends, strict=False)), **fields}
