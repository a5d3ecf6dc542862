import httpx
import psutil
import pytest

from service import chain, wait_until
from synaptide import Invalid, NotAllowed


@pytest.fixture(scope="module")
def service(shared_service):
    shared_service.client.sync("s", chain("a", "b", "c"))
    return shared_service


def test_rows_past_the_limit_are_cut_and_said_to_be(service):
    reply = service.client.recall("MATCH (n:Node {source: 's'}) RETURN n.gid AS gid ORDER BY gid", limit=2)
    assert reply == {"columns": ["gid"], "rows": [["a"], ["b"]], "truncated": True}


def test_neo4j_habits_work(service):
    query = "MATCH (a:Node {source: 's'})-[e]->(b:Node) WHERE a.gid + b.gid CONTAINS 'bc' RETURN type(e)"
    assert service.rows(query) == [("CALLS",)]


def test_a_write_needs_asking_fills_in_defaults_and_is_undone_by_a_sync(service):
    service.client.sync("w", chain("a"))
    query = "MATCH (a:Node {id: 'w:a'}) CREATE (a)-[:USES]->(:Node {id: 'w:z', label: 'zeppelin()'})"
    with pytest.raises(NotAllowed, match="write"):
        service.client.recall(query)
    service.client.recall(query, write=True)
    assert service.search("zeppelin")[0] == "w:z"
    assert [(e["relation"], e["id"]) for e in service.node("w:z")["edges"]] == [("uses", "w:a")]
    assert service.client.sync("w", chain("a"))["nodes"]["deleted"] == 1


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (n:Node {id: 's:a'}) SET n.label = 'x', n.props = 'not json'",
        "MATCH (n:Node {id: 's:a'}) SET n.label = 'x', n.gid = 'other'",
        "CREATE (:Node {id: 'no source'})",
        "CREATE (:Fact {id: 'remember:empty'})",
        "CREATE (:Fact {id: 'remember:x', text: 'x', project: 'no name!'})",
        "CREATE (f:Fact {id: 'remember:x', text: 'x'}) CREATE (f)-[:SUPERSEDES]->(f)",
        "MATCH (a:Node {id: 's:a'})-[]->(b:Node) CREATE (a)-[:SYNAPSE {weight: 1, count: 9223372036854775807}]->(b)",
        "MATCH (n) DETACH DELETE n",
        "CREATE (:Forgotten {id: 's:a'})",
    ],
)
def test_a_write_that_would_spoil_the_record_is_refused_whole(service, query):
    revision = service.client.stats()["revision"]
    with pytest.raises(Invalid, match="refused"):
        service.client.recall(query, write=True)
    assert service.client.stats()["revision"] == revision and service.node("s:a")["label"] == "a()"


def test_the_schema_lists_types_and_examples(service):
    schema = service.client.schema()
    assert schema["labels"]["Node"]["line"] == "integer" and schema["types"]["CALLS"]["joins"] == [["Node", "Node"]]
    assert "Who calls this?" in [example["title"] for example in schema["examples"]]


def test_a_query_whose_caller_has_left_is_stopped(service, tmp_path):
    slow = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a * b % 7)"
    service.client.recall("RETURN 1")
    [engine] = psutil.Process(service.process.pid).children()
    with pytest.raises(httpx.ReadTimeout):
        service.http.post("/v1/recall", json={"query": slow}, timeout=1)
    wait_until(lambda: not engine.is_running(), seconds=60)  # One that runs out of time leaves its process alive.
    assert service.client.recall("RETURN 1")["rows"] == [[1]]
