"""What every store must do: random changesets against plain dicts, compared by loading and through Cypher."""

import os
import random
from collections import Counter

import pytest

from synaptide_adapters.stores.base import Query
from synaptide_adapters.stores.description import EXAMPLES
from synaptide_adapters.stores.opening import open_store
from synaptide_schema import limits
from synaptide_schema.entries import StoredPreferences, SymbolText
from synaptide_schema.errors import SynaptideError
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Edge, Fact, Link, Node, Parked, Source, Supersession, Synapse, Tombstone

SEEDS = range(int(os.environ.get("CONTRACT_SEEDS", "2")))
TEXTS = ["", "plain", 'it\'s "quoted" \\ `x` $y', "数据 🙂", "nul\0inside", "line\r\nend", "long " * 300, "null"]
RELATIONS = ["calls", "Calls", "imports", "is part-of", "about", "node", "order", "调用"]
TIMES = [0.0, 1767225600.123456, -1e9, 4102444800.0]


def node(gid, **fields):
    return Node(f"s:{gid}", "s", gid, "code", gid)._replace(**fields)


def random_row(chance, nodes, facts):
    def text():
        return chance.choice(TEXTS)

    def maybe(values):
        return chance.choice([None, *values])

    name, at, items = str(chance.randrange(30)), chance.choice(TIMES), nodes + facts
    makers = [
        lambda: node(name + chance.choice(["", " é'"]), text=text(), line=maybe([1, 7]), community=maybe([0, 2])),
        lambda: Fact(f"remember:{name}", name, "fact", text(), at, title=maybe(TEXTS), valid_until=maybe(TIMES)),
        lambda: Tombstone(f"t:{name}", at, node(name, text=text())),
        lambda: StoredPreferences(name, text()),
        lambda: SymbolText((name,), text(), name),
        lambda: Parked(Link(f"remember:{name}", "s:gone")),
        lambda: Source(f"s{name[0]}", at, maybe(TEXTS)),
    ]
    if nodes:
        weight = chance.choice([1.0, 0.1, 1 / 3])
        makers += [lambda: Edge(chance.choice(nodes), chance.choice(RELATIONS), chance.choice(nodes), "s", weight)] * 6
    if facts:
        makers.append(lambda: Link(chance.choice(facts), chance.choice(items)))
        makers.append(lambda: Supersession(chance.choice(facts), chance.choice(facts), chance.random() < 0.5))
    if len(items) > 1:
        ends, namespace = sorted(chance.sample(items, 2)), chance.choice(["personal", "shared"])
        makers += [lambda: Synapse(*ends, namespace, chance.random(), chance.randrange(9), at)] * 3
    return chance.choice(makers)()


def random_step(chance, record):
    rows = {row: None for row in record if chance.random() > 0.04}
    after = Record(rows)
    for _ in range(chance.choice([1, 5, 40])):
        after.put(random_row(chance, list(after.nodes), list(after.facts)))
    present = after.nodes.keys() | after.facts.keys()
    whole = (r for r in after if not isinstance(r, Edge | Link | Supersession | Synapse) or set(r.ends) <= present)
    changes = Changeset.between(record, Record(whole))
    changes.erases = chance.random() < 0.03
    return changes


def rows(store, text, **parameters):
    return Counter(map(tuple, store.query(Query(text, parameters, 10**6)).rows))


def assert_cypher_agrees(store, model):
    calls = [edge for edge in model.edges.values() if edge.relation.upper() == "CALLS"]
    two_steps = {(a.start, b.end) for a in calls for b in calls if a.end == b.start and a != b}
    assert rows(store, "MATCH (n:Node) RETURN n.id, n.line") == Counter((n.id, n.line) for n in model.nodes.values())
    assert rows(store, "MATCH ()-[e:CALLS]->() RETURN count(e)") == {(len(calls),): 1}
    assert rows(store, "MATCH ()-[e:SYNAPSE]->() RETURN count(e)") == {(len(model.synapses),): 1}
    assert rows(store, "MATCH (a)-[e]->(b) WHERE e.relation IN ['calls', 'order'] RETURN a.id, e.relation, b.id") == (
        Counter(identity for identity in model.edges if identity[1] in ("calls", "order"))
    )
    for condition in [
        "a.id STARTS WITH 's' AND e.relation IN $wanted AND b.id <> ''",
        "list_contains($wanted, e.relation)" if store.dialect == "kuzu" else "NOT NOT e.relation IN $wanted",
        "e.relation IN $wanted AND true OR a.id = 'none'",
        "(CASE WHEN e.relation IN $wanted AND true THEN 1 ELSE 0 END = 1 AND true)",
        "(e.relation IN $wanted AND a.id <> '')",
    ]:
        text = f"MATCH (a:Node)-[e:CALLS]->(b:Node) WHERE {condition} RETURN a.id, e.relation, b.id"
        assert rows(store, text, wanted=["calls"]) == Counter(each for each in model.edges if each[1] == "calls"), text
    assert set(rows(store, "MATCH (a:Node)-[:CALLS*1..2]->(b:Node) RETURN DISTINCT a.id, b.id")) == (
        two_steps | {(edge.start, edge.end) for edge in calls}
    )
    assert rows(store, "MATCH (f:Fact)-[:ABOUT]->(x) RETURN f.id, x.id") == Counter(model.links.keys())
    assert rows(store, "MATCH (f:Forgotten) RETURN f.id") == Counter((id,) for id in model.tombstones)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_changesets_match_a_model(reopen, seed):
    chance, model, store = random.Random(seed), Record(), reopen()
    store.load()
    for _ in range(40):
        changes = random_step(chance, model)
        store.apply(changes)
        model.apply(changes)
        if chance.random() < 0.08:
            store = reopen()
        if chance.random() < 0.3:
            loaded = store.load()
            wrong = Changeset.between(loaded, model)
            assert (list(wrong.old), list(wrong.new), loaded.revision) == ([], [], model.revision)
        if chance.random() < 0.4:
            assert_cypher_agrees(store, model)
    store.compact()
    assert_cypher_agrees(store, model)
    assert reopen().load().tables == model.tables


def filled(store, *rows):
    before = store.load()
    store.apply(Changeset.between(before, Record([*before, *rows])))
    return store


def test_relations_past_the_limit_of_types_are_related(reopen):
    edges = [Edge("s:a", f"kind {number}", "s:b", "s") for number in range(limits.EDGE_TYPES + 6)]
    store = filled(reopen(), node("a"), node("b"), *edges)
    types = rows(store, "MATCH (:Node)-[e]->(:Node) RETURN type(e), e.relation")
    assert {relation for _, relation in types} == {edge.relation for edge in edges}
    assert ("KIND_0", "kind 0") in types and any(name == "RELATED" for name, _ in types)
    store.apply(Changeset.between(store.load(), Record([node("a"), node("b")])))
    assert not store.load().edges


def test_the_longest_text_and_id_come_back(reopen):
    large = node("é" * limits.NAME_CHARS, text="数" * limits.TEXT_CHARS)
    filled(reopen(), large)
    assert reopen().load().nodes == {large.id: large}


def test_a_rehearsal_changes_only_its_copy(reopen):
    store = filled(
        reopen(), node("a"), node("b"), node("c"), Edge("s:a", "calls", "s:b", "s"), Edge("s:b", "calls", "s:c", "s")
    )
    before = store.load()
    _, after = store.rehearse(Query("MATCH (n:Node {gid: 'a'}) DETACH DELETE n", {}, 10))
    assert (set(after.nodes), set(after.edges)) == ({"s:b", "s:c"}, {("s:b", "calls", "s:c")})
    assert store.load() == before


def test_a_query_cannot_write(reopen):
    store = filled(reopen(), node("a"))
    with pytest.raises(SynaptideError, match="write"):
        store.query(Query("MATCH (n:Node) SET n.label = 'x'", {}, 10))
    assert rows(store, "MATCH (n:Node) RETURN n.label") == {("a",): 1}


def test_elements_and_paths_are_plain_json(reopen):
    fact = Fact("remember:f", "f", "fact", "Why.", 1767225600.0)
    store = filled(reopen(), node("a"), node("b"), fact, Edge("s:a", "calls", "s:b", "s"))
    text = "MATCH p = (a {id: 's:a'})-[e:CALLS]->(b), (f:Fact) RETURN a, e, p, f.at"
    [[a, edge, path, at]] = store.query(Query(text, {}, 10)).rows
    assert a == {"_label": "Node", **node("a")._asdict()}
    assert (edge["_type"], edge["_from"], edge["_to"], edge["relation"]) == ("CALLS", "s:a", "s:b", "calls")
    assert ([n["id"] for n in path["nodes"]], path["relationships"]) == (["s:a", "s:b"], [edge])
    assert at == "2026-01-01T00:00:00Z"


def test_parameters_bind_by_name(reopen):
    store = filled(reopen(), node("a"))
    pairs = [{"x": 1, "y": 2}, {"y": 4, "x": 3}]
    assert rows(store, "UNWIND $pairs AS p RETURN p.x, p.y", pairs=pairs, unused=1) == {(1, 2): 1, (3, 4): 1}
    assert rows(store, "MATCH (n:Node) WHERE n.id IN $ids RETURN n.id", ids=[]) == {}
    assert rows(store, "RETURN $nothing IS NULL", nothing=None) == {(True,): 1}


def test_every_example_runs_on_an_empty_store(reopen):
    store = reopen()
    for example in EXAMPLES:
        assert store.query(Query(example["query"], example["parameters"], 10)).rows == []
    assert rows(store, "MATCH ()-[e:CONTAINS]->() RETURN e") == {}


def test_no_field_of_a_row_hides_its_type():
    assert [kind.__name__ for kind in Record().tables if "type" in kind._fields] == []


def test_a_server_with_a_short_timeout_is_opened_and_asked(tmp_path, falkor):
    from falkordb import FalkorDB

    server = FalkorDB("127.0.0.1", falkor.port)
    server.config_set("TIMEOUT_MAX", 5000)
    try:
        store = filled(open_store(falkor.fresh_url(), tmp_path), node("a"))
        assert rows(store, "MATCH (n:Node) RETURN n.id") == {("s:a",): 1}
    finally:
        server.config_set("TIMEOUT_MAX", 0)


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("MATCH (n:Function) RETURN n", "no label `Function`. All code is `Node`"),
        ("MATCH (n:Node) RETURN n.name", "Write `n.label`"),
        ("MATCH (f:Fact)\nWHERE f.txt = 'x' RETURN f", "Write `f.text`"),
        ("MATCH (n:Node)-[e]->(m) WHERE type(e) IN ['x'] RETRUN n", "`RETRUN` is no word of Cypher. Write `RETURN`"),
        ("MATCH (n:Node) WHERE n.id = = 1 RETURN n", "cannot be read from here on, in line 1: `= 1 RETURN n"),
        ("MATCH (n:Node) DELETE n", "use `remember`"),
    ],
)
def test_a_query_that_goes_wrong_is_told_what_to_write(reopen, query, advice):
    with pytest.raises(SynaptideError) as refusal:
        filled(reopen(), node("a")).query(Query(query, {}, 10))
    assert advice in str(refusal.value)


@pytest.mark.parametrize("pattern", ["-[e]->", "-->", "-[:CALLS|`synapse`]->", "-[e:SYNAPSE]->", "-[*1..2]->"])
def test_a_new_synapse_is_seen_by_every_query_that_can_see_it(reopen, pattern):
    store = filled(reopen(), node("a"), node("b"))
    if store.is_shared:
        pattern = pattern.upper().replace("[E", "[e")
    before, synapse = store.load(), Synapse("s:a", "s:b", "personal", 0.5, 1, 0.0)
    assert rows(store, "MATCH (a)-[:CALLS]->(b) RETURN b.id") == {}
    store.apply(Changeset.between(before, Record([*before, synapse])))
    assert rows(store, f"MATCH (a:Node){pattern}(b:Node) RETURN b.id") == {("s:b",): 1}
