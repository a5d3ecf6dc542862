"""What a caller needs to know to write Cypher: labels, types and examples that run on every store."""

from synaptide_adapters.stores import layout
from synaptide_adapters.stores.base import Store
from synaptide_schema.api.cypher import Example, GraphSchema, RelationshipType

EXAMPLES = [
    Example(
        title="Who calls this?",
        query="MATCH (caller:Node)-[e:CALLS]->(n:Node {label: $label})\n"
        "RETURN caller.label, caller.file, caller.line, e.trust < 1 AS is_a_guess ORDER BY is_a_guess",
        parameters={"label": "parse()"},
    ),
    Example(
        title="What breaks if I change that?",
        query="MATCH (user:Node)-[:CALLS|IMPORTS|INHERITS|USES*1..3]->(n:Node {label: $label})\n"
        "RETURN DISTINCT user.file ORDER BY user.file",
        parameters={"label": "parse()"},
    ),
    Example(
        title="The most called code",
        # An edge whose trust is below 1 is a guess from a name, and a common name such as `get` collects many.
        query="MATCH (:Node)-[e:CALLS]->(n:Node) WHERE e.trust >= 1\n"
        "WITH n, count(e) AS callers\n"
        "RETURN n.label, n.file, callers ORDER BY callers DESC LIMIT 10",
        parameters={},
    ),
    Example(
        title="Decisions about this file",
        query="MATCH (f:Fact {kind: 'decision'})-[:ABOUT]->(n:Node {file: $file})\n"
        "RETURN DISTINCT f.text, f.at, f.valid_until ORDER BY f.at DESC",
        parameters={"file": "src/app.py"},
    ),
    Example(
        title="How a decision changed",
        query="MATCH (newer:Fact)-[:SUPERSEDES]->(older:Fact)\n"
        "RETURN older.text, newer.text, newer.at ORDER BY newer.at",
        parameters={},
    ),
    Example(
        title="What is used together",
        query="MATCH (a:Node)-[s:SYNAPSE]->(b:Node) RETURN a.label, b.label, s.weight ORDER BY s.weight DESC LIMIT 20",
        parameters={},
    ),
    Example(
        title="Some calls, as a graph",
        query="MATCH (a:Node)-[e:CALLS]->(b:Node) RETURN a, e, b LIMIT 40",
        parameters={},
    ),
]


def describe(store: Store) -> GraphSchema:
    def relationship(name: str) -> RelationshipType:
        shape = layout.shape_of(name)
        return RelationshipType(joins=[list(pair) for pair in shape.pairs], properties=dict(shape.columns))

    return GraphSchema(
        dialect=store.dialect,
        labels={name: dict(shape.columns) for name, shape in layout.LABELS.items() if name != layout.BOOKKEEPING},
        types={name: relationship(name) for name in (*layout.OWN_TYPES, *sorted(store.edge_types()))},
        examples=EXAMPLES,
    )
