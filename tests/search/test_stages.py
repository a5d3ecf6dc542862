import pytest

from service import edge, node
from synaptide.facts.forgetting import forget
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.callers import Caller
from synaptide_schema.errors import Invalid

FILLER = ["Tests run under pytest.", "Images are resized by a worker.", "The cafeteria closes early on Fridays."]


def fill(memory):
    for text in FILLER:
        memory.remember(text, at="2020-01-01")


def test_a_score_is_the_sum_of_its_reasons_and_modes_choose_them(memory):
    fill(memory)
    id = memory.remember("Invoices are emailed monthly.")
    for mode, reasons in [("fused", {"words", "vectors"}), ("keyword", {"words"}), ("semantic", {"vectors"})]:
        hit = memory.hits("emailed invoices", mode=mode)[id]
        assert hit["why"]["points"].keys() == reasons
        assert hit["score"] == pytest.approx(sum(hit["why"]["points"].values()), abs=0.01)
    assert memory.hits("emailed invoices", stages={"rank_fusion": True})[id]["score"] == pytest.approx(11)


def test_a_setting_switches_a_stage_off_and_an_unknown_one_is_refused(make_memory):
    memory = make_memory(stages={"words": False})
    id = memory.remember("The cache is warm.", episode="e", author="Ann", title="Cache")
    memory.sync("s", [node("cache"), node("warm")], [edge("cache", "warm")])
    assert "words" not in memory.hits("cache")[id]["why"]["points"]
    assert "words" in memory.hits("cache", stages={"words": True})[id]["why"]["points"]
    with pytest.raises(Invalid, match=r"no stage named 'wrods'.*words"):
        memory.search("cache", stages={"wrods": False})


def test_a_synonym_stands_in_for_a_missing_word(memory):
    fill(memory)
    id = memory.remember("The physician approved it.")
    assert memory.hits("doctor")[id]["why"]["points"]["synonyms"] > 1


def test_the_end_of_a_long_text_is_found_by_meaning(memory):
    fill(memory)
    id = memory.remember("We planned the quarter. " * 200 + "Physicians must approve each prescription. " * 20)
    assert memory.ids("doctors sign off medication", mode="semantic")[0] == id


def test_an_exact_name_comes_first_and_is_confident(wordy):
    labels = ["get_user_by_id()", "get_user()", "user_getter()", "do()"]
    wordy.sync("s", [node(f"n{number}", label, file=f"m{number}.py") for number, label in enumerate(labels)])
    for query, id in [("getUser", "s:n1"), ("do", "s:n3"), ("why would get_user_by_id bake sourdough loaves", "s:n0")]:
        found = wordy.search(query)
        assert found["hits"][0]["id"] == id and found["confident"]


def test_an_answer_is_found_through_its_question_in_whatever_order_they_arrive(wordy):
    fill(wordy)
    answer = wordy.remember("Postgres, for its locks.", episode="call", at="2026-01-01T10:01")
    wordy.remember("Lunch is here.", episode="other", at="2026-01-01T10:00:30")
    question = wordy.remember("Which database backs the queue?", episode="call", at="2026-01-01T10:00")
    hits = wordy.hits("queue database")
    assert list(hits) == [question, answer]
    assert hits[answer]["recalled"] and hits[answer]["why"]["path"] == [question, answer]
    forget(wordy.brain, Forget(ref=question))
    assert wordy.ids("queue database") == []


def test_naming_an_author_prefers_their_facts(wordy):
    ann = wordy.remember("Tabs are best for indenting.", author="Ann Lee")
    user = wordy.remember("Spaces are best for indenting.", author="user")
    assert wordy.ids("What does Ann think is best for indenting?")[0] == ann
    assert wordy.ids("indenting according to user")[0] == user
    assert "authors" not in wordy.hits("user indenting")[user]["why"]["points"]


def test_naming_a_period_prefers_its_facts(wordy):
    may = wordy.remember("The deploy failed on a lock.", at="2023-05-10")
    recent = wordy.remember("The deploy failed on a quota.", at="2026-03-04")
    assert wordy.ids("deploy failure in May 2023", at="2026-03-11")[0] == may
    assert wordy.ids("deploy failure last week", at="2026-03-11")[0] == recent
    brief = wordy.brief("what happened last week?", at="2026-03-11")
    assert [hit["id"] for hit in brief["hits"]] == [recent]


def test_the_question_chooses_between_code_and_prose(wordy):
    wordy.sync("s", [node("a", "retry_request()")])
    fact = wordy.remember("Retry a request twice.")
    assert wordy.ids("where is the request retry implemented?")[0] == "s:a"
    assert wordy.ids("why is there a request retry?")[0] == fact


def test_a_mention_leads_to_the_second_hop(wordy):
    fill(wordy)
    first = wordy.remember("The billing service is owned by team Kestrel.", title="Billing")
    second = wordy.remember("They sit in Lisbon.", title="Kestrel")
    hits = wordy.hits("where is the owner of the billing service based?")
    assert list(hits) == [first, second] and hits[second]["why"]["path"] == [first, second]


def test_the_graph_recalls_owners_neighbours_and_facts(wordy):
    docstring = node("doc", "Compare scheme and host.", file_type="rationale")
    nodes = [node("file", "app.py"), node("owner"), node("sure"), node("unsure"), docstring]
    edges = [
        edge("doc", "owner", "rationale_for"),
        edge("owner", "sure"),
        edge("owner", "unsure", confidence_score=0.2),
    ]
    wordy.sync("s", nodes, edges)
    legal = wordy.remember("Legal insisted on this.", links=["s:owner"])
    frozen = wordy.remember("Nothing here may move.", links=["src/app.py"])
    hits = wordy.hits("compare scheme")
    assert hits[legal]["recalled"] and hits[legal]["why"]["path"] == ["s:doc", "s:owner", legal]
    assert hits[frozen]["recalled"]
    hits = wordy.hits("owner")
    assert hits["s:sure"]["score"] > hits["s:unsure"]["score"]


def test_the_newest_facts_about_a_much_discussed_symbol_come_right_after_it(wordy):
    wordy.sync("s", [node("charge"), *(node(f"charge_{letter}x") for letter in "abcdefghijkl")])
    facts = [wordy.remember(f"Rule {day}.", links=["s:charge"], at=f"2026-01-{day}") for day in range(10, 30)]
    first, *others = wordy.ids("charge", limit=4)
    assert first == "s:charge" and set(others) == set(facts[-3:])


def test_filters_hold_for_spreading(wordy):
    wordy.sync("s", [node("charge")])
    old = wordy.remember("Use Stripe.", links=["s:charge"], at="2026-01-01", episode="e", project="s")
    new = wordy.remember("Use Adyen.", links=["s:charge"], at="2026-02-01", episode="e", project="s", supersedes=[old])
    elsewhere = wordy.remember("Mind the fees.", links=["s:charge"], at="2026-03-01")
    assert set(wordy.ids("charge")) == {"s:charge", new, elsewhere}
    assert set(wordy.ids("charge", as_of="2026-01-15")) == {"s:charge", old}
    assert set(wordy.ids("charge", sources=["s"])) == {"s:charge", new}
    assert wordy.ids("charge", kinds=["code"]) == ["s:charge"]
    assert wordy.ids("stripe") == []
    assert wordy.ids("adyen fees", until="2026-02-01") == [new]
    wordy.brain = wordy.brain.acting_for(Caller("ci", "read", frozenset(["s"])))
    assert set(wordy.ids("charge fees", sources=["s", "remember"])) == {"s:charge", new}


def test_kinds_match_in_any_letter_case(wordy):
    wordy.sync("s", [node("charge"), node("charge_plan", file_type="Diagram")])
    decision = wordy.remember("Charge monthly.", kind="decision")
    assert wordy.ids("charge", kinds=["Decision"]) == [decision]
    assert [hit["kind"] for hit in wordy.search("charge", kinds=["diagram"])["hits"]] == ["Diagram"]


def test_a_filter_that_names_nothing_is_said_without_showing_what_is_hidden(wordy):
    wordy.sync("s", [node("charge")])
    wordy.remember("Charge monthly.", kind="decision", project="unsynced")

    def said(**filters):
        return wordy.search("charge", mode="keyword", **filters)["notice"]

    assert said(kinds=["CODE"], sources=["s", "unsynced", "remember"]) is None
    assert said(kinds=["code", "bug"]) == "Nothing here has the kind 'bug'. The kinds are 'code', 'decision'."
    assert said(sources=["s", "shpo"]).startswith("Nothing is stored for the source 'shpo'.")
    assert "the source 'shpo'" in wordy.brief("charge", sources=["shpo"])["notice"]
    wordy.brain = wordy.brain.acting_for(Caller("ci", "read", frozenset(["s"])))
    assert said(kinds=["decision"]) == "Nothing here has the kind 'decision'. The kinds are 'code'."
    assert said(sources=["unsynced"]) == said(sources=["shpo"]).replace("shpo", "unsynced")


def test_a_file_whose_symbols_share_the_words_wins_and_comes_once(wordy):
    labels = {"a.py": ["export_report()", "other()"], "b.py": ["export_rows()", "write_csv()"], "c.py": ["main()"]}
    wordy.sync("s", [node(f"{file}{label}", label, file) for file in labels for label in labels[file]])
    wordy.remember("The export is slow.")
    assert [hit["file"] for hit in wordy.search("csv export", group_by="file")["hits"]] == ["b.py", "a.py"]


def test_near_duplicates_are_folded_but_contradictions_are_not(wordy):
    same = {wordy.remember("The timeout is 30 seconds."), wordy.remember("timeout is 30 seconds")}
    wordy.remember("The timeout is 10 seconds.")
    wordy.remember("The timeout is not 30 seconds.")
    hits = wordy.search("timeout")["hits"]
    assert len(hits) == 3 and same in [{hit["id"], *hit.get("duplicates", [])} for hit in hits]
    assert len(wordy.ids("timeout", stages={"duplicates": False})) == 4


@pytest.mark.parametrize("model", ["all-MiniLM-L6-v2", "none"])
def test_confidence_and_contradictions_with_and_without_vectors(make_memory, model):
    memory = make_memory(model=model)
    assert not memory.search("anything")["confident"]
    fill(memory)
    heroku = memory.remember("We deploy the API to Heroku.", project="api")
    memory.remember("We deploy the API to Render.", project="other")
    assert memory.search("where do we deploy?")["confident"]
    assert not memory.search("which early composer wrote the most operas?")["confident"]
    assert memory.similar("We deploy the API to Fly.io.", project="api", key="fly") == [heroku]
    assert memory.similar("We deploy the API to AWS.", project="api", supersedes=[heroku]) == ["remember:fly"]


@pytest.mark.parametrize("query", ["?!", '"(AND', "🙂", "a" * 100_000, "a b " * 25_000, "\x00"])
def test_any_text_is_a_query(memory, query):
    memory.remember("The cache is warm.", author="Ann", episode="e")
    assert not memory.search(query)["confident"]


def test_facts_that_differ_in_one_sign_letter_or_subject_are_not_folded(wordy):
    wordy.sync("s", [node("a"), node("b")])
    endings = [
        "= 503",
        "!= 503",
        "-d",
        "-D",
        "a && b",
        "a || b",
        "^2.1",
        "~2.1",
        "✅",
        "❌",
        "add .",
        "add",
        "1,5",
        "1.5",
    ]
    endings += ["just tests", "also tests", "Foo", "foo"]
    ids = {wordy.remember(f"Zebra {ending}") for ending in endings}
    ids |= {wordy.remember("Zebra code is frozen.", links=[gid]) for gid in "ab"}
    assert set(wordy.ids("zebra", limit=50, kinds=["fact"])) == ids
