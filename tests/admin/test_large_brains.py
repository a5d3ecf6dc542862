"""A brain with many sources and long texts."""

import json

import pytest

from service import chain
from synaptide.briefs.briefing import brief
from synaptide.code.live.asking import Asker, as_it_is_now
from synaptide.code.sources import list_sources, sync_upload
from synaptide.core import waiting
from synaptide.facts.reading import list_facts, show
from synaptide.facts.remembering import remember, remember_batch
from synaptide.questions.checking import check
from synaptide.search.search import search
from synaptide.usage.observing import observe
from synaptide_schema import limits
from synaptide_schema.api.code import Check
from synaptide_schema.api.facts import FactFilter, Remember, RememberBatch, Show
from synaptide_schema.api.finding import Context, Search
from synaptide_schema.api.learning import Observe
from synaptide_schema.api.sources import SyncOptions
from synaptide_schema.record import Record


def sync(brain, source):
    sync_upload(brain, source, json.dumps(chain("pay", "refund")).encode(), SyncOptions())


def rows(brain):
    with brain.reading() as view:
        return Record(view.record)


@pytest.fixture
def restarted(make_brain, monkeypatch):
    """Gives the brain after a start, and its rows before."""
    brain = make_brain()
    for source in ("shop", "till", "bank", "ledger", "shared"):
        sync(brain, source)
        remember(brain, Remember(text=f"Pay in {source}.", key=source, project=source, links=[f"{source}:pay"]))
        observe(brain, Observe(events=[{"refs": [f"{source}:pay", f"{source}:refund"], "cue": "money"}]))
    observe(brain, Observe(events=[{"refs": ["bank:pay", "ledger:pay"]}]))
    remember(brain, Remember(text="Pay, says everybody.", key="all", links=["shared:pay"]))
    before = rows(brain)
    monkeypatch.setattr(waiting, "LARGE_RECORD", 0)
    return make_brain(), before


def test_after_a_start_a_question_waits_only_for_its_own_source(restarted):
    brain, before = restarted
    assert {(each["nodes"], each["edges"]) for each in list_sources(brain)["sources"]} == {(2, 1)}
    assert sorted(brain.writer.waiting) == ["bank", "ledger", "shop", "till"]
    asker = Asker(["Shop", "remember"], is_confined=True)
    hits = search(as_it_is_now(brain, asker), Search(query="pay", sources=asker.sources))["hits"]
    assert {hit["id"] for hit in hits} >= {"shop:pay", "remember:shop", "remember:all"}
    assert not any(hit["stale"] for hit in hits)
    brain.writer.take_in(["bank"])
    assert brain.writer.waiting == ["till"]
    assert rows(brain) == before and not brain.writer.waiting


def test_an_event_is_kept_beside_waiting_sources_and_a_write_sees_them_all(restarted, make_brain):
    brain, before = restarted
    observe(as_it_is_now(brain, Asker(["shop"], is_confined=True)), Observe(events=[{"refs": ["shop:pay"]}]))
    brain.writer.flush()
    assert "till" in brain.writer.waiting
    assert remember(brain, Remember(text="Refunds.", links=["till:refund"]))["links"] == ["till:refund"]
    after = rows(brain)
    assert rows(make_brain()) == after and after.nodes == before.nodes and len(after) == len(before) + 3


def test_long_texts_make_no_long_reply(brain):
    sync(brain, "shop")
    line = "worker started and stopped\n"
    for number in range(3):
        text = f"log {number}\n{line * 20_000}the quota was exceeded\n{line * 10_000}"
        id = remember(brain, Remember(text=text, links=["shop:pay"]))["id"]
    found, told = search(brain, Search(query="quota exceeded")), brief(brain, Context(query="quota exceeded"))[0]
    touched = check(brain, Check(refs=["pay"]))
    for entries in (found["hits"][:3], touched["facts"], list_facts(brain, FactFilter())["facts"]):
        assert [each["truncated"] for each in entries] == [True] * 3
        assert sum(len(each["text"]) for each in entries) <= limits.REPLY_TEXT_CHARS
    assert "quota was exceeded" in found["hits"][0]["text"] and "quota was exceeded" in told["text"]
    assert len(json.dumps(told)) < 2 * limits.REPLY_TEXT_CHARS and show(brain, id, Show())["text"] == text


def test_a_change_names_a_bounded_number_of_facts(brain):
    sync(brain, "shop")
    facts = [{"text": f"Note {n}.", "links": ["shop:pay"]} for n in range(23)]
    remember_batch(brain, RememberBatch(facts=facts))
    reply = check(brain, Check(refs=["pay"]))
    assert len(reply["facts"]) == 20 and "## Facts (showing 20 of 23)" in reply["markdown"]
