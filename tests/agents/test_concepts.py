import pytest

from real_model import CHAT_MODEL, free_port
from synaptide.concepts.gathering import gather_concepts, list_concepts
from synaptide.facts.forgetting import forget
from synaptide.facts.remembering import remember_batch
from synaptide_schema.api.facts import RememberBatch
from synaptide_schema.api.forgetting import Forget

FINDINGS = {
    "pool1": "The database connection pool runs out under load.",
    "pool2": "Under heavy load the database connection pool is exhausted.",
    "pool3": "Requests hang when the database connection pool runs out.",
    "lock1": "Database migrations lock the orders table.",
    "lock2": "The orders table is locked during database migrations.",
    "lock3": "Long database migrations lock the orders table for minutes.",
    "alone": "The logo is blurry on phones.",
}


def fill(brain):
    facts = [{"key": key, "text": text, "kind": "bugfix"} for key, text in FINDINGS.items()]
    remember_batch(brain, RememberBatch(facts=facts))
    return brain


def groups(reply):
    return sorted([id.removeprefix("remember:") for id in concept["members"]] for concept in reply["concepts"])


@pytest.mark.parametrize("model", ["none", "all-MiniLM-L6-v2"])
def test_recurring_findings_become_concepts_once(make_brain, model):
    brain = fill(make_brain(model=model))
    reply = gather_concepts(brain)
    assert groups(reply) == [["lock1", "lock2", "lock3"], ["pool1", "pool2", "pool3"]]
    assert any("pool" in concept["title"] and "Found 3 times" in concept["text"] for concept in reply["concepts"])
    revision = brain.writer.store.revision()
    assert gather_concepts(brain) == reply and brain.writer.store.revision() == revision


def test_neighbouring_concepts_are_related(brain):
    texts = [
        f"slow search index {topic} {topic[0] * n}"
        for topic in ("rebuild night batch job cron", "query user page click lag")
        for n in (3, 4, 5)
    ]
    remember_batch(brain, RememberBatch(facts=[{"text": text, "kind": "note"} for text in texts]))
    first, second = gather_concepts(brain)["concepts"]
    assert (first["related"], second["related"]) == ([second["id"]], [first["id"]])


@pytest.mark.parametrize("permanent", [False, True])
def test_a_concept_goes_with_any_finding_that_it_may_quote(brain, permanent):
    gather_concepts(fill(brain))
    forget(brain, Forget(ref="remember:pool1", permanent=permanent))
    assert groups(list_concepts(brain)) == groups(gather_concepts(brain)) == [["lock1", "lock2", "lock3"]]


def test_without_its_summarizer_a_concept_has_a_members_words(make_brain):
    reply = gather_concepts(fill(make_brain(summarizer_url=f"http://127.0.0.1:{free_port()}/v1")))
    assert len(reply["warnings"]) == 1
    assert {concept["text"].partition(": ")[2] for concept in reply["concepts"]} < set(FINDINGS.values())


def test_a_real_local_model_writes_the_summaries(make_brain, real_model):
    reply = gather_concepts(fill(make_brain(summarizer_url=real_model, summarizer_model=CHAT_MODEL)))
    assert reply["warnings"] == []
    summaries = [concept["text"].partition(": ")[2] for concept in reply["concepts"]]
    assert len(summaries) == 2 and not set(summaries) <= set(FINDINGS.values())
    assert "database" in " ".join(summaries).lower()
