from concurrent.futures import ThreadPoolExecutor

import pytest

from service import chain
from synaptide import Invalid


@pytest.fixture
def replicas(make_service, falkor):
    url = falkor.fresh_url()
    return [make_service("--store", url) for _ in range(2)]


def test_each_replica_sees_the_others_writes_and_none_is_lost(replicas):
    one, two = replicas
    one.client.sync("s", chain("a", "b"))

    def write(number):
        writer, reader = replicas[number % 2], replicas[1 - number % 2]
        writer.client.observe([{"refs": ["s:a", "s:b"]}])
        fact = writer.client.remember(f"Note {number}.", links=["s:a"], topic="notes")["id"]
        assert reader.linked(fact) == {"s:a"}
        return fact

    with ThreadPoolExecutor(6) as pool:
        facts = list(pool.map(write, range(30)))
    for replica in replicas:
        assert replica.linked("s:a") == set(facts) and replica.client.facts()["total"] == 1
        assert replica.rows("MATCH ()-[s:SYNAPSE]->() RETURN s.count") == [(30,)]

    one.client.forget(facts[0], permanent=True)
    two.client.recall("MATCH (n:Node {id: 's:b'}) SET n.label = 'zeppelin()'", write=True)
    assert facts[0] not in two.linked("s:a") and one.search("zeppelin")[0] == "s:b"
    for query in ("CREATE (:Thing {id: 's:t'})", "MATCH (n:Node) SET n.line = 'x'", "MATCH (n:Node) SET n.colour = 1"):
        with pytest.raises(Invalid, match="refused whole"):
            two.client.recall(query, write=True)


def test_a_replica_is_not_ready_while_its_store_is_away(make_service, falkor):
    service = make_service("--store", falkor.fresh_url())
    fact = service.client.remember("Kept.")["id"]
    falkor.kill()
    try:
        assert [service.http.get(path).status_code for path in ("/healthz", "/readyz", "/v1/facts")] == [200, 503, 503]
    finally:
        falkor.start()
    assert service.http.get("/readyz").is_success and service.node(fact)["text"] == "Kept."
