"""A floor under the ranking: one small shop, and for each stage a question whose answer that stage helps to find.

The data and its answers are model-written. A stage that stops scoring, or scores the wrong way, fails its question.
"""

import pytest

from service import edge, node, wait_until
from synaptide.admin import consolidating
from synaptide.admin.stats import stats
from synaptide.briefs.selecting import context
from synaptide.code.sources import sync_upload
from synaptide.facts.remembering import remember_batch
from synaptide.search.pipeline import STAGES
from synaptide.search.search import search
from synaptide.service.assembly import open_brain
from synaptide.service.settings import Settings
from synaptide.usage.beliefs.feedback import feedback
from synaptide.usage.cues.vectors import embed_cues
from synaptide.usage.observing import observe
from synaptide_schema.api.facts import RememberBatch
from synaptide_schema.api.finding import Context, Search
from synaptide_schema.api.learning import Consolidate, Feedback, Observe
from synaptide_schema.api.sources import SyncOptions
from synaptide_schema.codec import to_json
from synaptide_schema.settings import DEFAULT_MODEL

FILES = {
    "billing/cards.py": ["charge_card", "refund_card", "retry_request"],
    "billing/tax.py": ["add_levy", "get_rate", "get_rate_by_region"],
    "export/report.py": ["export_report", "draw_chart"],
    "export/sheet.py": ["export_rows", "write_csv"],
    "mail/stub.py": ["send_parcel_note"],
    "mail/engine.py": ["send_parcel_slip", "sort_letters"],
    "examples/mail.py": ["sort_mail_again"],
    "images/small.py": ["resize_photo"],
    "images/large.py": ["resize_picture"],
    "stock/shelf.py": ["count_items"],
    "stock/depot.py": ["count_crates"],
}
CALLS = [("send_parcel_slip", other) for other in ("charge_card", "get_rate", "draw_chart", "write_csv")]
FACTS = {
    "backup": {"text": "Backups are copied to Glacier every night."},
    "physician": {"text": "A physician signs each order of pills."},
    "nurse": {"text": "A courier signs each order of parts."},
    "invoices": {"text": "Invoices are emailed to customers on the first of the month."},
    "retry": {"text": "We give up after we retry a request twice, and page whoever is on call."},
    "asked": {"text": "Which database backs the queue?", "episode": "call", "at": "2025-01-06T10:00"},
    "answered": {"text": "Postgres, for its row locks.", "episode": "call", "at": "2025-01-06T10:01"},
    "outage": {"text": "The gateway outage began at noon.", "episode": "outage", "at": "2025-02-03T12:00"},
    "coffee": {"text": "Fetching coffee.", "episode": "outage", "at": "2025-02-03T12:01"},
    "back": {"text": "Back again.", "episode": "outage", "at": "2025-02-03T12:02"},
    "cause": {"text": "A certificate had expired.", "episode": "outage", "at": "2025-02-03T12:03"},
    "short": {"text": "Kubernetes!", "episode": "monday", "at": "2025-03-03"},
    "long": {
        "text": "Kubernetes runs the workers in three zones, each with two replicas and a health probe.",
        "episode": "tuesday",
        "at": "2025-03-04",
    },
    "tabs": {"text": "Tabs are best for indenting.", "author": "Ann Lee"},
    "spaces": {"text": "Spaces are best for indenting.", "author": "Bo Chen"},
    "lock": {"text": "The deploy failed on a lock.", "at": "2023-05-10"},
    "quota": {"text": "The deploy failed on a quota.", "at": "2024-11-04"},
    "owner": {"text": "The loyalty scheme is owned by team Kestrel.", "title": "Loyalty scheme"},
    "kestrel": {"text": "They sit in Lisbon.", "title": "Kestrel"},
    "legal": {"text": "Legal insisted on this.", "links": ["refund_card"]},
    "cold": {"text": "The cache is cleared on Mondays."},
    "warm": {"text": "The cache is cleared on Fridays."},
    "echo": {"text": "Nobody asked how many people live in Berlin."},
    "berlin": {"text": "Berlin has a population of 3.5 million inhabitants."},
}
RIDDLES = [f"{first}{second}zx" for first in "bcdfghjklm" for second in "aeiouybcdf"]
"""Words that mean nothing, for each of which one user always wants the longer of two matches."""

# For each stage: the question, its answer, the place that the answer must reach, and the search's options.
QUESTIONS = {
    "words": ("Glacier", "remember:backup", 1, {}),
    "synonyms": ("doctor signs order", "remember:physician", 1, {}),
    "vectors": ("when do clients get billed?", "remember:invoices", 1, {"kinds": ["fact"]}),
    "rank_fusion": ("doctor signs order", "remember:nurse", 2, {}),
    "names": ("getRate", "shop:get_rate", 1, {}),
    "turns": ("queue database", "remember:answered", 2, {}),
    "episodes": ("gateway outage", "remember:cause", 4, {}),
    "substance": ("Kubernetes", "remember:long", 2, {}),
    "authors": ("What does Ann think is best for indenting?", "remember:tabs", 1, {}),
    "dates": ("deploy failure in May 2023", "remember:lock", 1, {}),
    "intent": ("where is the request retry implemented?", "shop:retry_request", 1, {}),
    "mentions": ("where is the owner of the loyalty scheme based?", "remember:kestrel", 2, {}),
    "edges": ("compute value added duty", "shop:add_levy", 2, {}),
    "file_words": ("csv export", "shop:write_csv", 1, {"group_by": "file"}),
    "fitted": ("sort the mail", "shop:sort_letters", 1, {}),
    "cues": ("blurry thumbnails", "shop:resize_picture", 1, {"user": "cued"}),
    "recent_use": ("count", "shop:count_crates", 1, {"user": "busy"}),
    "links": ("refund_card", "remember:legal", 2, {}),
    "beliefs": ("cache cleared", "remember:warm", 1, {"user": "rater"}),
    "reranker": (RIDDLES[0], f"riddles:{RIDDLES[0]}-long", 1, {"user": "odd", "sources": ["riddles"]}),
    "cross_encoder": ("how many people live in Berlin", "remember:berlin", 2, {}),
}


def sync(brain, source, nodes, links=()):
    sync_upload(brain, source, to_json({"nodes": nodes, "links": links}).encode(), SyncOptions())


def settle(brain):
    wait_until(lambda: not (embed_cues(brain) or stats(brain)["pending_embeddings"]))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with open_brain(Settings(data=tmp_path_factory.mktemp("floor"), model=DEFAULT_MODEL)) as brain:
        nodes = [node(name, file=file) for file, names in FILES.items() for name in names]
        nodes.append(node("doc", "Compute the value added duty.", "billing/tax.py", file_type="rationale"))
        sync(brain, "shop", nodes, [edge("doc", "add_levy", "rationale_for"), *(edge(*call) for call in CALLS)])
        labels = {f"{word}-{size}": word + more for word in RIDDLES for size, more in (("short", ""), ("long", " x y"))}
        sync(brain, "riddles", [node(gid, label, file="") for gid, label in labels.items()])
        remember_batch(brain, RememberBatch(facts=[{"key": key, **fact} for key, fact in FACTS.items()]))

        observe(brain, Observe(user="cued", events=[{"refs": ["resize_picture"], "cue": "blurry thumbnails"}] * 3))
        observe(brain, Observe(user="busy", events=[{"refs": ["count_crates"]}] * 3))
        observe(brain, Observe(user="odd", events=[{"refs": [f"{word}-long"], "cue": word} for word in RIDDLES[1:]]))
        settle(brain)
        brief = context(brain, Context(query="cache cleared", user="rater"))
        feedback(brain, Feedback(context=brief["id"], ref="remember:warm", useful=True))
        consolidating.consolidate(brain, Consolidate(user="odd"))
        settle(brain)
        yield brain


def lead(hits, answer):
    """How far the answer's score is above that of the best other hit."""
    scores = {hit["id"]: hit["score"] for hit in hits}
    return scores.pop(answer, 0) - max(scores.values())


@pytest.mark.parametrize(
    "stage", [*(stage.name for stage in STAGES if stage.name not in ("bodies", "its_test")), "file_words"]
)
def test_each_stage_helps_its_answer_and_can_be_switched_off(shop, stage):
    if stage == "cross_encoder":
        pytest.importorskip("sentence_transformers")
    query, answer, place, options = QUESTIONS[stage]
    asked = {"query": query, "limit": 50, "sources": ["shop", "remember"]} | options
    on, off = (search(shop, Search(**asked, stages={stage: state}))["hits"] for state in (True, False))

    assert answer in [hit["id"] for hit in on[:place]]
    assert lead(on, answer) > lead(off, answer) + 0.1
    assert [any(stage in hit["why"]["points"] for hit in hits) for hits in (on, off)] == [True, False]
