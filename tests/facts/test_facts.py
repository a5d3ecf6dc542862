import itertools

import pytest

from service import chain, node
from synaptide import Conflict, Invalid, NotFound


@pytest.fixture
def service(shared_service):
    return shared_service


@pytest.fixture
def remember(service, request):
    """Stores a fact in a project of the test's own."""
    project = "p" + "".join(filter(str.isalnum, request.node.name))[-80:]

    def store(text, **fields):
        return service.client.remember(text, project=project, **fields)["id"]

    store.holding = lambda **filters: [fact["id"] for fact in service.client.facts(project=project, **filters)["facts"]]
    store.project = project
    return store


def test_links_by_gid_path_and_words(service, remember):
    nodes = [node("a", "charge_card()"), node("b", "send_receipt()"), node("f", "app.py"), node("h", "Intro", "doc.md")]
    service.client.sync(remember.project, {"nodes": nodes})
    fact = remember("Retries must be idempotent.", links=["a", ".\\src\\app.py", {"search": "receipt"}, "doc.md"])
    assert service.linked(fact) == {f"{remember.project}:{gid}" for gid in "abf"} | {f"file:{remember.project}/doc.md"}
    other = remember("Only about one function.", links=["a"])
    assert remember.holding(about="src/app.py", source=remember.project) == [other, fact]


def test_a_retry_stores_nothing_and_a_key_is_replaced_only_on_request(service, remember):
    assert (
        remember("Deploy on Tuesdays.")
        == remember("Deploy on Tuesdays.")
        != remember("Deploy on Tuesdays.", kind="adr")
    )
    remember("Port 80.", key="port")
    with pytest.raises(Conflict, match="replace"):
        remember("Port 81.", key="port")
    assert service.node(remember("Port 81.", key="port", replace=True))["text"] == "Port 81."


def test_a_batch_is_all_or_nothing_and_may_refer_to_itself(service):
    facts = [
        {"text": "First.", "key": "b1"},
        {"text": "Second.", "key": "b2", "supersedes": ["b1"], "links": ["nothing"]},
    ]
    with pytest.raises(NotFound, match=r"facts\[1\]"):
        service.client.remember_batch(facts)
    with pytest.raises(NotFound):
        service.node("remember:b1")
    service.client.remember_batch([facts[0], facts[1] | {"links": ["remember:b1"]}])
    assert service.node("remember:b1")["valid_until"] == service.node("remember:b2")["at"]


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))), ids=str)
def test_a_topic_is_ordered_by_time_whatever_the_arrival(service, remember, order):
    times = ["2026-05-01T18:00:00+09:00", "2026-05-01 12:00", "2026-05-01T09:00:00-05:00"]
    ids = {place: remember(f"Timeout {place}.", topic="timeout", at=times[place]) for place in order}
    assert remember.holding() == [ids[2]]
    assert remember.holding(as_of="2026-05-01T13:00:00Z") == [ids[1]]
    chain_query = "MATCH (a:Fact {project: $p})-[:SUPERSEDES]->(b) RETURN a.text, b.text"
    assert service.rows(chain_query, p=remember.project) == [("Timeout 1.", "Timeout 0."), ("Timeout 2.", "Timeout 1.")]


@pytest.mark.parametrize("by", ["topic", "ref"])
def test_a_fact_holds_again_while_its_successor_is_forgotten(service, remember, by):
    old = remember("Redis.", at="2026-01-01", topic="queue" if by == "topic" else None)
    new = remember("Postgres.", at="2026-02-01", **({"topic": "queue"} if by == "topic" else {"supersedes": [old]}))
    service.client.forget(new)
    assert remember.holding() == [old]
    service.client.restore(new)
    assert remember.holding() == [new]
    service.client.forget(new, permanent=True)
    assert remember.holding(history=True) == [old] and service.node(old)["valid_until"] is None


def test_a_bare_date_ends_its_day_in_until_and_as_of(remember):
    fact = remember("Freeze.", at="2020-01-01T15:00:00Z", expires_at="2020-01-03")
    assert remember.holding() == remember.holding(as_of="2020-01-03") == []
    assert remember.holding(as_of="2020-01-01") == remember.holding(history=True, until="2020-01-01") == [fact]


def test_pages_neither_repeat_nor_skip_when_facts_arrive(service, remember):
    ids = [remember(f"Note {number}.", at="2026-01-01") for number in range(5)]
    first = service.client.facts(project=remember.project, limit=3)
    remember("A later one.")
    assert [fact["id"] for fact in first["facts"]] + remember.holding(cursor=first["next"]) == ids[::-1]


def test_relinking_mends_a_stale_fact(service, remember):
    service.client.sync(remember.project, chain("old", "new"))
    fact = remember("Mind the order.", links=["old"])
    service.client.sync(remember.project, chain("new"))
    assert remember.holding(stale=True) == [fact]
    assert not service.post("relink", ref=fact, links=["new"])["stale"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"text": " "}, "blank"),
        ({"at": "soon"}, "ISO 8601"),
        ({"link": []}, "`link` is not a known"),
        ({"at": 5}, "`at`"),
    ],
)
def test_a_bad_fact_is_refused_with_its_cause(service, fields, cause):
    with pytest.raises(Invalid, match=cause):
        service.post("remember", **{"text": "x"} | fields)


def test_a_fact_that_supersedes_its_own_successor_holds_again(shared_service):
    client = shared_service.client
    first = client.remember("We use tabs.", key="tabs")["id"]
    second = client.remember("We use spaces.", key="spaces", supersedes=[first])["id"]
    client.remember("We use tabs again.", key="tabs", supersedes=[second], replace=True)
    assert client.show(first)["valid_until"] is None and client.show(second)["valid_until"]
