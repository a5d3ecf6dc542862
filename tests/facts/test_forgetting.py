import pytest

from service import chain, changed, edge, node
from synaptide import Conflict, NotFound


def edges(service, source):
    return service.rows("MATCH (a:Node)-[e {source: $s}]->(b:Node) RETURN a.gid, e.relation, b.gid", s=source)


def test_two_forgotten_neighbours_get_their_edge_back_with_the_second(shared_service):
    client, graph = shared_service.client, chain("a", "b", "c")
    client.sync("soft", graph)
    fact = client.remember("Nobody owns this.", links=["soft:b"])["id"]
    client.forget("soft:b")
    client.forget("soft:c")
    assert changed(client.sync("soft", graph)) == {} and shared_service.linked(fact) == set()
    assert {"soft:b", "soft:c"} <= {entry["id"] for entry in client.forgotten()["forgotten"]}
    client.restore("b", source="soft")
    assert edges(shared_service, "soft") == [("a", "calls", "b")] and shared_service.linked(fact) == {"soft:b"}
    client.restore("soft:c")
    assert edges(shared_service, "soft") == [("a", "calls", "b"), ("b", "calls", "c")]


def test_restore_gives_what_the_source_last_said(shared_service):
    client = shared_service.client
    client.sync("late", chain("a", "b"))
    client.forget("late:b")
    client.sync("late", {"nodes": [node("a"), node("b", "newer()")], "links": [edge("b", "a", "uses")]})
    client.restore("late:b")
    assert client.show("late:b")["label"] == "newer()" and edges(shared_service, "late") == [("b", "uses", "a")]


@pytest.mark.parametrize("permanent", [False, True])
def test_sync_does_not_resurrect_a_forgotten_edge(shared_service, permanent):
    client, source = shared_service.client, f"edge{permanent}"
    graph = {"nodes": [node("a"), node("b")], "links": [edge("a", "b"), edge("a", "b", "imports")]}
    client.sync(source, graph)
    client.forget(edge=("a", "CALLS", "b"), source=source, permanent=permanent)
    assert client.sync(source, graph)["edges"]["skipped"] == 1
    assert edges(shared_service, source) == [("a", "imports", "b")]
    assert client.restore(edge=("a", "calls", "b"), source=source)["present"] is not permanent
    client.sync(source, graph)
    assert len(edges(shared_service, source)) == 2


def test_a_forgotten_fact_cannot_be_remembered_over(shared_service):
    client = shared_service.client
    client.forget(client.remember("Staging shares the mail server.")["id"])
    with pytest.raises(Conflict, match="Restore"):
        client.remember("Staging shares the mail server.")
    with pytest.raises(NotFound):
        client.restore("nothing")


def test_permanent_leaves_neither_text_nor_id_in_any_file(service):
    word, client = "zqxjvkwpgh", service.client
    graph = {"nodes": [node("a"), node(word, f"{word}.py", f"{word}.py")], "links": [edge("a", word)]}
    client.sync("s", graph)
    client.remember(f"The name is {word}.", key=word, links=["s:a"])
    kept = client.remember("This stays.", links=[f"s:{word}", "s:a", f"remember:{word}"])["id"]
    client.observe([{"refs": [f"s:{word}", "s:a"]}])
    client.show(f"s:{word}")
    client.forget(f"s:{word}")
    for ref in (f"s:{word}", f"remember:{word}"):
        client.forget(ref, permanent=True)
    client.observe([{"refs": [f"{word}.py", "s:a"]}])
    assert changed(client.sync("s", graph)) == {}
    assert service.rows("MATCH (n) WHERE n.id CONTAINS $w OR n.data CONTAINS $w RETURN n.id", w=word) == []
    files = [path for path in (*service.data.rglob("*"), service.log) if path.is_file()]
    assert [path for path in files if word.encode() in path.read_bytes()] == []
    service.kill()
    assert service.start().linked(kept) == {"s:a"} and service.node(kept)["stale"]
