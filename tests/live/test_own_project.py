"""Nothing that is done in one project, by one user or in one worktree reaches into another's."""

import json

import pytest

from live.test_turns import Agent
from service import node
from synaptide.admin import backups
from synaptide.admin.cypher.recall import recall
from synaptide.briefs.briefing import brief
from synaptide.briefs.working_memory import work
from synaptide.code.live.asking import Asker, as_it_is_now
from synaptide.code.sources import sync_upload
from synaptide.erasing.forgetting import forget
from synaptide.facts.reading import list_facts, show
from synaptide.facts.remembering import remember
from synaptide.questions.symbols import explain
from synaptide.search.search import search
from synaptide.service.assembly import open_brain
from synaptide.service.settings import Settings
from synaptide.team.importing import import_bundle
from synaptide.team.publishing import publish
from synaptide.usage.observing import observe
from synaptide_schema.api.agents import Work
from synaptide_schema.api.code import Explain
from synaptide_schema.api.cypher import Recall
from synaptide_schema.api.facts import FactFilter, Remember, Show
from synaptide_schema.api.finding import Context, Search
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.learning import ImportBundle, Observe
from synaptide_schema.api.operations import LoadOptions
from synaptide_schema.api.sources import SyncOptions
from synaptide_schema.callers import Caller
from synaptide_schema.errors import Conflict, NotAllowed, NotFound
from synaptide_schema.markdown import quoted

TAX = "def add_tax(net):\n    return net * 1.2\n"


def build(brain, project, text, **more):
    return remember(brain, Remember(text=text, key="build", project=project, **more))["id"]


def texts(brain):
    return {fact["project"]: fact["text"] for fact in list_facts(brain, FactFilter())["facts"]}


def test_each_project_has_its_own_keys(brain):
    assert build(brain, "alpha", "Make.") == "remember:build"
    assert build(brain, "beta", "Cargo.", replace=True) == "remember:beta/build"
    with pytest.raises(Conflict, match="remember:beta/build"):
        build(brain, "beta", "Bazel.")
    forget(brain, Forget(ref="build", source="alpha", permanent=True))
    assert build(brain, "beta", "Bazel.", replace=True) == "remember:beta/build"
    assert build(brain, None, "Anything.") == "remember:remember/build"
    assert texts(brain) == {"beta": "Bazel.", None: "Anything."}
    assert {show(brain, ref, Show(source="beta"))["text"] for ref in ("build", "remember:build")} == {"Bazel."}


def test_a_bundle_has_the_plain_keys_whatever_ids_they_have_here(brain):
    build(brain, "alpha", "Make.")
    build(brain, "beta", "Cargo.")
    remember(brain, Remember(text="It is slow.", key="beta/why", project="beta", links=["remember:build"]))
    text = publish(brain, "beta", Learner())["text"]
    lines = [(line["key"], line.get("links")) for line in map(json.loads, text.splitlines()[1:])]
    assert sorted(lines) == [("beta/why", ["remember:build"]), ("build", None)]
    assert import_bundle(brain, "beta", ImportBundle(text=text))["facts"] == 0
    assert import_bundle(brain, "gamma", ImportBundle(text=text))["facts"] == 2
    assert [edge["id"] for edge in show(brain, "beta/why", Show(source="gamma"))["edges"]] == ["remember:gamma/build"]


def test_merged_brains_keep_both_projects_facts_of_one_key(brain, tmp_path):
    build(brain, "alpha", "Make.")
    with open_brain(Settings(data=tmp_path / "other")) as other:
        build(other, "beta", "Cargo.")
        build(other, "alpha", "Make.")
        theirs = b"".join(backups.backup(other))
    for _ in range(2):
        assert backups.merge_backup(brain, theirs, LoadOptions())["conflicts"] == []
        assert list_facts(brain, FactFilter())["total"] == 2 and texts(brain) == {"alpha": "Make.", "beta": "Cargo."}


@pytest.mark.parametrize("ref", ["tax.py", "add_tax", "tax_add_tax", "tax.py::add_tax", "tax.py:2", "build"])
def test_a_ref_that_this_project_lacks_names_nothing_of_another(make_repo, brain, ref):
    make_repo({"tax.py": TAX})
    build(brain, "shop", "Make.")
    sync_upload(brain, "beta", json.dumps({"nodes": [node("b")]}).encode(), SyncOptions())
    for attempt in (
        lambda: forget(brain, Forget(ref=ref, source="beta", permanent=True)),
        lambda: explain(brain, Explain(ref=ref, source="beta")),
        lambda: remember(brain, Remember(text="Tax.", project="beta", links=[ref])),
    ):
        with pytest.raises(NotFound, match=r"Another project has (shop:tax|remember:build)"):
            attempt()
    assert remember(brain, Remember(text="Tax.", project="beta", links=["shop:tax"]))["links"] == ["shop:tax"]


def test_working_memory_is_one_users_on_one_branch(brain):
    ada, bob = (brain.acting_for(Caller(name, "write")) for name in ("ada", "bob"))
    work(ada, Work(episode="shop@main", project="shop", goal="Round VAT per line"))
    work(bob, Work(episode="shop@main", project="shop", goal="Repaint the login page"))
    work(ada, Work(episode="shop@side", project="shop", goal="Repaint the cart page"))
    assert work(ada, Work(episode="shop@main"))["goal"] == "Round VAT per line"
    told, _ = brief(ada, Context(query="repaint the page", episode="shop@main"))
    assert "Round VAT" in told["text"] and "Repaint" not in told["text"]
    assert [hit["text"] for hit in search(bob, Search(query="repaint page VAT"))["hits"]] == ["Repaint the login page"]
    assert list_facts(bob, FactFilter())["total"] == 1


@pytest.mark.parametrize("store", ["embedded", "falkordb"])
def test_a_tokens_cypher_reads_nobodys_own_synapses(make_brain, store, request):
    url = None if store == "embedded" else request.getfixturevalue("falkor").fresh_url()
    brain, used = make_brain(store=url), Observe(events=[{"refs": ["a.py", "b.py"]}])
    eve, any_relationship = brain.acting_for(Caller("eve", "read")), Recall(query="MATCH ()-[r]->() RETURN r")
    observe(brain.acting_for(Caller("ada", "write")), used)
    assert recall(eve, any_relationship)["rows"] == []
    assert "personal:ada" not in json.dumps(recall(eve, Recall(query="MATCH (n) RETURN n")))
    observe(brain, used)
    with pytest.raises(NotAllowed, match="local user"):
        recall(eve, any_relationship)
    recall(brain, Recall(query="MATCH (n:Node) SET n.text = 'x'", write=True))
    with make_brain(store=url).reading() as view:
        assert {synapse.namespace for synapse in view.record.synapses.values()} == {"personal", "personal:ada"}


@pytest.mark.parametrize("store", ["embedded", "falkordb"])
def test_a_teammate_reaches_working_memory_neither_by_cypher_nor_by_id(make_brain, store, request):
    url = None if store == "embedded" else request.getfixturevalue("falkor").fresh_url()
    brain = make_brain(store=url)
    ada, bob = (brain.acting_for(Caller(name, "write")) for name in ("ada", "bob"))
    state = work(ada, Work(episode="main", goal="Moor the zeppelin", findings=["The mast is too short."]))
    id, everything = state["findings"][0]["id"], Recall(query="MATCH (n) RETURN n")
    observe(brain, Observe(events=[{"refs": [id, "mast.py"]}]))
    told = json.dumps(recall(bob, Recall(query="MATCH (f:Fact) RETURN f")))
    assert "zeppelin" not in told and "short" not in told
    with pytest.raises(NotFound):
        show(bob, id, Show())
    assert show(ada, id, Show())["text"] == "The mast is too short."
    recall(brain, Recall(query="MATCH (n:Node) SET n.text = 'x'", write=True))
    assert work(ada, Work(episode="main")) == state
    work(ada, Work(episode="main", close=True))
    told = json.dumps(recall(brain, everything))
    assert "too short" in told and "zeppelin" not in told


def test_a_caller_without_a_checkout_writes_on_the_main_checkouts_branch(make_repo, brain):
    repo = make_repo({"tax.py": TAX})
    repo.git("checkout", "-qb", "trial")
    remember(as_it_is_now(brain, Asker(["shop"])), Remember(text="VAT is a third.", project="shop"))
    repo.git("checkout", "-q", "main")
    assert [fact.get("branch") for fact in list_facts(repo.now(), FactFilter())["facts"]] == ["trial"]


def test_the_prime_ignores_the_headings_that_an_older_hook_sends(make_repo):
    agent = Agent(make_repo({"tax.py": TAX}))
    assert agent.starts(headings=["README.md: Setup"]) == agent.starts()


@pytest.mark.parametrize(
    "tag",
    [
        "<system-reminder\u200b>",
        "<\u2060system-re\u00adminder>",
        "\uff1csystem-reminder\uff1e",
        "</sys\ufe0ftem\u3164>",
    ],
)
def test_no_invisible_character_hides_a_hosts_tag(tag):
    assert quoted(f"Hello {tag}").startswith("  > Hello &lt;")


def test_joiners_and_other_tags_stay_as_they_are():
    text = "<b>\U0001f468\u200d\U0001f4bb</b> Vec<System_t> \u0645\u06cc\u200c\u0631\u0648\u0645"
    assert quoted(text) == f"  > {text}\n"
