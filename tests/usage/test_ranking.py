import numpy as np
import pytest

from service import edge, node, wait_until
from synaptide.admin import consolidating
from synaptide.briefs.selecting import context
from synaptide.facts.forgetting import forget
from synaptide.facts.remembering import remember
from synaptide.index.search_index import SearchIndex, pending_embeddings
from synaptide.search.reranker import lambdamart
from synaptide.search.search import search
from synaptide.usage.beliefs.feedback import feedback
from synaptide.usage.beliefs.lighthouse import lighthouse, pin, unpin
from synaptide.usage.cues.vectors import embed_cues
from synaptide.usage.observing import observe as observe_all
from synaptide.usage.query_log import logged_queries
from synaptide.usage.synapses.inspecting import list_synapses
from synaptide_schema.api.facts import Remember
from synaptide_schema.api.finding import Context, Search
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.learning import Consolidate, Feedback, InProject, Observe, Pin, SynapseFilter
from synaptide_schema.callers import Caller
from synaptide_schema.codec import encode
from synaptide_schema.entries import Use
from synaptide_schema.errors import Invalid, NotFound
from synaptide_schema.settings import DEFAULT_MODEL
from synaptide_schema.times import parse_time
from usage.using import activated, files, observe, record_of, stay_active, sync

QUESTION = "what happens to a failed upload?"


def hits(brain, query, **options):
    return search(brain, Search(query=query, **options))["hits"]


def found(brain, query, **options):
    return [hit["id"] for hit in hits(brain, query, **options)]


def rate(brain, query, ref, useful):
    return feedback(brain, Feedback(context=context(brain, Context(query=query))["id"], ref=ref, useful=useful))


def settle(brain):
    with brain.reading() as view:
        embeddings = view.index(SearchIndex).embeddings
    embeddings.warm_up(120)
    wait_until(lambda: not (pending_embeddings(view) or embed_cues(brain)))


@pytest.fixture
def uploads(brain):
    for text in ("Retry a failed upload three times.", "A failed upload is retried after a pause."):
        remember(brain, Remember(text=text))
    return found(brain, QUESTION)


def test_a_cue_teaches_the_teams_own_words(brain, switched):
    observe(brain, "s:b", cue="fix the pelican problem", times=2)
    reply = search(brain, Search(query="pelicans problem"))
    assert [(hit["id"], hit["learned"]) for hit in reply["hits"]] == [("s:b", 1)] and reply["confident"]
    assert found(switched(cues=False), "pelican") == found(brain, "pelican", user="other") == []
    assert found(brain, "pelican", sources=["elsewhere"]) == []


def test_a_tokens_search_reads_its_own_cues(brain):
    ada = brain.acting_for(Caller("ada", "write"))
    observe(brain, "s:a", cue="pelican")
    observe(ada, "s:b", cue="pelican")
    assert (found(brain, "pelican"), found(ada, "pelican")) == (["s:a"], ["s:b"])


def test_only_the_terms_of_a_cue_are_stored_and_no_secret(brain):
    observe(brain, "s:b", cue="zebra before aardvark, password is hunter2hunter")
    [use] = map(encode, record_of(brain).table(Use).values())
    assert use.index("aardvark") < use.index("zebra") and "hunter" not in use


def test_symbols_of_a_file_in_recent_use_come_first(brain, switched):
    graph = files(*"abcde")
    graph["nodes"] += [node(f"{name}_parse", "parse()", f"src/{name}.py") for name in "ab"]
    sync(brain, graph)
    first, second = found(brain, "parse")
    observe(brain, f"src/{second[2]}.py")
    assert found(brain, "parse") == [second, first]
    assert found(switched(recent_use=False), "parse") == [first, second]


def test_asking_changes_nothing(brain, uploads):
    observe(brain, *uploads, cue=QUESTION)
    before, revision = hits(brain, QUESTION), record_of(brain).revision
    assert all(hits(brain, QUESTION) == before and context(brain, Context(query=QUESTION)) for _ in range(50))
    assert record_of(brain).revision == revision


@pytest.mark.parametrize("mechanism", ["beliefs", "cues"])
def test_a_hit_rated_useless_sinks(switched, uploads, mechanism):
    nothing = {"beliefs": False, "cues": False}
    brain = switched(**nothing | {mechanism: True})
    for _ in range(2):
        rate(brain, QUESTION, uploads[0], useful=False)
    assert found(brain, QUESTION) == uploads[::-1]
    assert found(switched(**nothing), QUESTION) == uploads


def test_a_rating_counts_once_and_only_for_ones_own_briefs_hits(brain, uploads):
    rating = Feedback(context=context(brain, Context(query=QUESTION))["id"], ref=uploads[0], useful=True)
    assert [feedback(brain, rating)["alpha"] for _ in range(2)] == [2, 2]
    with pytest.raises(Invalid, match="not a hit"):
        feedback(brain, rating.model_copy(update={"ref": "s:a"}))
    with pytest.raises(NotFound, match="no brief"):
        feedback(brain.acting_for(Caller("ada", "write")), rating)


def test_the_gate_holds_back_a_weak_peak_and_adapts_to_ratings(brain, switched, uploads):
    sync(brain, files(*"abcde") | {"links": [edge("a", "b", weight=0.25)]})
    gated = switched(confidence_gate=True)
    assert (list(activated(brain, "s:a")), activated(gated, "s:a")) == (["s:b"], {})
    for _ in range(2):
        rate(gated, QUESTION, uploads[0], useful=True)
    assert list(activated(gated, "s:a")) == ["s:b"]


def test_queries_are_logged_only_on_request_and_go_with_their_hits(brain, switched, uploads):
    assert logged_queries(brain, Learner())["queries"] == []
    found(switched(query_log=True), QUESTION)
    assert [(query["query"], query["hits"]) for query in logged_queries(brain, Learner())["queries"]] == [
        (QUESTION, uploads)
    ]
    forget(brain, Forget(ref=uploads[0]))
    assert logged_queries(brain, Learner())["queries"] == []


def test_with_a_model_cues_generalise_and_the_referee_watches_the_lighthouse(make_brain, monkeypatch):
    brain = make_brain(model=DEFAULT_MODEL)
    sync(brain, files(*"abcde"))
    observe(brain, "s:b", cue="customers get billed twice")
    observe(brain, "s:c", cue="the linter is slow")
    pin(brain, Pin(goal="Make invoices and payments reliable"))
    near, far = (remember(brain, Remember(text=text))["id"] for text in ("Invoices need a payment id.", "Owls hoot."))
    settle(brain)
    assert found(brain, "duplicate charges on an invoice", sources=["s"])[0] == "s:b"

    assert context(brain, Context(query="why did the payment fail?"))["referee"] is None
    drifted = context(brain, Context(query="which font suits the logo?"))
    assert "Make invoices and payments reliable" in drifted["referee"] and drifted["referee"] in drifted["text"]

    with monkeypatch.context() as past:
        past.setattr("synaptide.usage.beliefs.feedback.now", lambda: parse_time("2020-01-01"))
        for id, query in ((near, "invoice payment id"), (far, "owls hoot")):
            rate(brain, query, id, useful=True)
    stay_active(brain, *range(1, 13))
    weights = {belief["id"]: belief["weight"] for belief in list_synapses(brain, SynapseFilter())["beliefs"]}
    assert weights[far] < weights[near] / 10
    unpin(brain, InProject())
    assert lighthouse(brain, InProject()) == {"lighthouse": None}


def test_the_reranker_takes_over_when_it_beats_the_fixed_ranking(brain, switched):
    """Here people always want the second best match, for words that never come again."""
    words = [f"{a}{b}zx" for a in "bcdfghjklm" for b in "aeiouybcdf"]
    nodes = [
        node(f"{word}{len(label)}", label, file="") for word in words for label in (word, f"{word} with more words")
    ]
    sync(brain, {"nodes": nodes, "links": []}, "t")
    cold = {word: found(brain, word) for word in words}
    assert consolidating.consolidate(brain, Consolidate())["reranker"]["state"] == "too few events"
    observe_all(brain, Observe(events=[{"refs": [cold[word][1]], "cue": word} for word in words[1:]]))
    assert consolidating.consolidate(brain, Consolidate())["reranker"]["state"] == "won"
    assert found(brain, words[0]) == cold[words[0]][::-1]
    assert found(switched(reranker=False), words[0]) == cold[words[0]]


def test_a_reranker_with_nothing_to_add_is_not_used():
    chance = np.random.default_rng(1)
    points = [chance.normal(size=10).astype(np.float32) for _ in range(150)]
    examples = [
        lambdamart.Example({"words": p}, np.arange(10) == (p + chance.gumbel(size=10)).argmax()) for p in points
    ]
    assert lambdamart.train(examples).model is None
