import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from service import edge, node
from synaptide_adapters.sources.graph_json import parse
from synaptide_schema.errors import Invalid, SynaptideError
from synaptide_schema.rows import Edge, Node

GRAPH = {"nodes": [node("a", "größe()", source_location="L42", tag=1), node("b")], "links": [edge("a", "b")]}


def read(graph):
    return parse(json.dumps(graph).encode(), "s")


def test_known_fields_become_columns_and_the_rest_props():
    snapshot = read(GRAPH)
    assert snapshot.nodes["s:a"] == Node("s:a", "s", "a", "code", "größe()", "src/app.py", 42, None, "", '{"tag":1}')
    assert list(snapshot.edges.values()) == [Edge("s:a", "calls", "s:b", "s")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    text = json.dumps(GRAPH, indent=1, ensure_ascii=False).replace("\n", "\r\n").replace("src/", "src\\\\")
    assert parse(text.encode(encoding), "s") == read(GRAPH)


def test_d3_and_json_graph_format():
    d3 = read({"nodes": [{"name": "x"}, {"name": "y"}], "links": [{"source": 1, "target": 0, "value": 2.5}]})
    nodes, edges = {"x": {}, "y": {}}, [{"source": "y", "target": "x", "metadata": {"value": 2.5}}]
    for snapshot in (d3, read({"graph": {"nodes": nodes, "edges": edges}})):
        assert [edge[:5] for edge in snapshot.edges.values()] == [("s:y", "related", "s:x", "s", 2.5)]


def test_the_most_trusted_repeat_counts_in_either_order():
    links = [edge("a", "b", confidence="inferred"), edge("b", "a", _src="a", _tgt="b", confidence_score=0.9)]
    for order in (links, links[::-1]):
        assert [edge.trust for edge in read(GRAPH | {"links": order}).edges.values()] == [0.9]


def test_a_hyperedge_given_twice_is_one_node_with_members():
    groups = [{"id": "h", "label": "Flow", "members": ["a", "b", "missing"]}]
    snapshot = read(GRAPH | {"links": [], "hyperedges": groups, "graph": {"hyperedges": groups}})
    assert snapshot.nodes["s:hyperedge:h"][3:5] == ("hyperedge", "Flow")
    assert set(snapshot.edges) == {("s:hyperedge:h", "member", "s:a"), ("s:hyperedge:h", "member", "s:b")}
    assert "'missing'" in snapshot.all_warnings()[0]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "empty"),
        (b'{"nodes": [\n{"id": "a"', "line 2, column 11"),
        (b"[1]", "top level is a list"),
        (b'{"name": "package"}', "no `nodes`"),
        (b'{"nodes": [{"id": "a"}, {"label": "b"}]}', r"nodes\[1\], `id` is missing"),
        (b'{"nodes": [{"id": "\\ud800"}]}', "surrogate"),
        (b'{"nodes": [{"id": 1}], "links": [{"source": 1, "target": 1, "weight": "heavy"}]}', r"links\[0\], `weight`"),
        (b'{"nodes": [], "links": "none"}', "`links` must be a list"),
        (b"[" * 100_000, "nested"),
        (b'{"nodes": ["\xe9"]}', "UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_named_with_its_place(body, cause):
    with pytest.raises(Invalid, match=cause):
        parse(body, "s")


KEYS = "id name label source target relation weight confidence source_location source_file community nodes metadata"
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["a", "b", "", "L1", "\ud800"])
OBJECTS = st.dictionaries(st.sampled_from(KEYS.split()), LEAVES | st.lists(LEAVES, max_size=2), max_size=4)
PARTS = st.lists(OBJECTS, max_size=3) | OBJECTS | LEAVES


@given(st.fixed_dictionaries({"nodes": PARTS}, optional={"links": PARTS, "hyperedges": PARTS, "graph": PARTS}))
def test_any_json_gives_a_sound_snapshot_or_a_refusal(document):
    try:
        snapshot = read(document)
    except SynaptideError as error:
        assert error.status < 500
        return
    assert all(edge.start in snapshot.nodes and edge.end in snapshot.nodes for edge in snapshot.edges.values())
    assert all(node.label.encode() and isinstance(json.loads(node.props), dict) for node in snapshot.nodes.values())


def test_the_quick_way_for_graphifys_edges_reads_what_the_general_way_does():
    usual = edge("a", "b", weight=2.0, confidence_score=0.5, source_file="a.py", type="x")
    assert read(GRAPH | {"links": [usual]}) == read(GRAPH | {"links": [usual | {"weight": 2}]})


@pytest.mark.parametrize(("written", "number"), [(3, 3), (3.0, 3), ("3", 3), ("core", None), (3.5, None)])
def test_a_community_is_a_whole_number_however_it_is_written(written, number):
    [read] = parse(json.dumps({"nodes": [{"id": "a", "community": written}]}).encode(), "s").nodes.values()
    assert read.community == number and ("community" in read.props) == (number is None)
