import pytest

from service import chain, edge, node
from synaptide.facts.remembering import remember
from synaptide.search.activation import activate
from synaptide_schema.api.facts import Remember
from synaptide_schema.api.learning import Activate
from synaptide_schema.callers import Caller
from usage.using import activated, files, observe, sync


def test_activation_follows_weight_and_trust_both_ways_and_fades(brain):
    graph = chain("a", "b", "c", "d")
    graph["nodes"] += [node("weak"), node("guess")]
    graph["links"] += [edge("weak", "a", weight=0.1), edge("a", "guess", confidence="INFERRED")]
    sync(brain, graph, "t")
    assert activated(brain, "t:a") == pytest.approx({"t:b": 0.5, "t:guess": 0.25, "t:c": 0.15, "t:weak": 0.05}, rel=0.2)
    reply = activate(brain, Activate(seeds=["t:a", "nothing"], depth=3))
    assert {result["id"]: result["path"] for result in reply["results"]}["t:d"] == ["t:a", "t:b", "t:c", "t:d"]
    assert reply["unknown"] == ["nothing"]
    sync(brain, chain("a", "d", "b", "c"), "t")
    assert list(activated(brain, "t:a")) == ["t:d", "t:b"]


def test_a_hub_passes_on_less(brain, switched):
    graph = chain("a", "hub")
    graph["nodes"] += [node(f"n{number}") for number in range(199)]
    graph["links"] += [edge("hub", f"n{number}") for number in range(199)]
    sync(brain, graph, "t")
    assert activated(brain, "t:a")["t:n0"] == pytest.approx(activated(switched(hub_damping=False), "t:a")["t:n0"] / 2)


def test_a_file_that_changes_with_everything_ranks_under_a_loyal_one(brain, switched):
    for other in ("s:b", "s:c"):
        observe(brain, "s:a", other, at="2020-01-01")
    for number in range(9):
        observe(brain, "s:b", f"{number}.txt", at="2020-01-01")
    assert next(iter(activated(switched(priming=False), "s:a"))) == "s:c"
    assert next(iter(activated(switched(priming=False, hub_damping=False), "s:a"))) == "s:b"


def test_what_was_just_used_comes_to_mind_first(brain, switched):
    observe(brain, "s:a", "s:b", "s:c", at="2020-01-01")
    observe(brain, "s:c")
    assert list(activated(brain, "s:a")) == ["s:c", "s:b"]
    assert list(activated(switched(priming=False), "s:a")) == ["s:b", "s:c"]


def test_a_file_named_like_the_seed_comes_first(brain, switched):
    observe(brain, "auth.py", "billing.py", "tests/test_auth.py")
    assert next(iter(activated(brain, "auth.py"))) == "file:tests/test_auth.py"
    assert next(iter(activated(switched(kinship=False), "auth.py"))) == "file:billing.py"


def test_the_strongest_cluster_holds_back_its_rivals(brain, switched):
    nodes = [node("seed", file="s.py"), node("best", file="x.py"), node("kin", file="x.py"), node("rival", file="y.py")]
    weights = {"best": 1, "kin": 0.5, "rival": 0.52}
    sync(brain, {"nodes": nodes, "links": [edge("seed", gid, weight=w) for gid, w in weights.items()]}, "t")
    assert list(activated(switched(lateral_inhibition=True), "t:seed")) == ["t:best", "t:kin", "t:rival"]
    assert list(activated(switched(lateral_inhibition=False), "t:seed")) == ["t:best", "t:rival", "t:kin"]


def test_a_habit_outranks_an_edge(brain):
    sync(brain, files(*"abcde") | {"links": [edge("a", "b")]})
    observe(brain, "s:a", "s:c", times=2)
    assert list(activated(brain, "s:a")) == ["s:c", "s:b"]


def test_a_superseded_fact_does_not_come_to_mind(brain):
    old, new = (
        remember(brain, Remember(text=text, topic="db", links=["s:a"], at=at))["id"]
        for text, at in (("Use MySQL.", "2020-01-01"), ("Use Postgres.", "2021-01-01"))
    )
    assert list(activated(brain, "s:a")) == [new]
    assert old in activated(brain, "s:a", at="2020-06-01")


def test_activation_does_not_pass_through_a_source_that_a_token_cannot_see(brain):
    sync(brain, chain("secret"), "private")
    remember(brain, Remember(text="Both.", links=["s:a", "s:b", "private:secret"], project="private"))
    assert "s:b" in activated(brain, "s:a")
    assert activated(brain.acting_for(Caller("ci", "read", frozenset({"s"}))), "s:a") == {}


def test_a_library_that_the_seed_imports_ranks_under_the_projects_own_code(shared_service):
    nodes = [{"id": "main", "source_file": "main.py"}, {"id": "abc"}, {"id": "own", "source_file": "own.py"}]
    links = [{"source": "main", "target": target} for target in ("abc", "own")]
    shared_service.client.sync("outside", {"nodes": nodes, "links": links})
    assert [r["id"] for r in shared_service.client.activate(["outside:main"])["results"]] == [
        "outside:own",
        "outside:abc",
    ]
