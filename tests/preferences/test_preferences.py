import json
from collections import Counter

import pytest

from service import node
from synaptide import NotFound, SynaptideError
from synaptide.index.search_index import SearchIndex
from synaptide.preferences import choosing, editing, regions
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.preferences import Choose, EditPreferences, RateChoice
from synaptide_schema.callers import Caller


@pytest.fixture
def user(shared_service, request):
    """Calls the routes as a user of the test's own."""

    class User:
        name = request.node.name[:80].replace("/", "").replace(":", "").replace(" ", "")

        def get(self, route=""):
            return shared_service.get(f"preferences{route}", user=self.name)

        def post(self, route, **body):
            return shared_service.post(f"preferences/{route}", user=self.name, **body)

        def edit(self, **body):
            return shared_service.client._connection.send("PATCH", "preferences", json=body | {"user": self.name})

        def run(self, *arguments, **options):
            return shared_service.run("preferences", *arguments, "--user", self.name, **options)

        def tones(self):
            return {info["option"]: info for info in self.get()["beliefs"]["tone"]}

    return User()


def test_forced_options_make_the_prefix_in_any_letter_case(user):
    force = {"domain": "work", "intent": "SUMMARIZE", "tone": "Concise"}
    assert user.post("choose", force=force)["prefix"] == "[Concise] [Summarize] [Work]"
    with pytest.raises(NotFound, match="Use one of Concise, Technical"):
        user.post("choose", force={"tone": "Grumpy"})


def test_feedback_moves_a_belief_and_its_weight(user):
    for useful in (True, True, True, False):
        user.post("feedback", choice={"tone": "casual"}, useful=useful)
    casual = user.tones()["Casual"]
    assert (casual["alpha"], casual["beta"]) == (4, 2) and casual["weight"] == pytest.approx(0.1 + 2.9 * 4 / 6)


@pytest.mark.parametrize(
    ("hour", "time"), [(4, "evening"), (5, "morning"), (11, "morning"), (12, "afternoon"), (17, "evening")]
)
def test_the_day_has_three_parts(user, hour, time):
    assert user.post("choose", hour=hour)["time"] == time


def test_triggers_multiply_when_all_their_conditions_hold(user):
    casual = {"dimension": "tone", "option": "casual"}
    user.edit(
        triggers=[casual | {"app": "Slack", "factor": 2}, casual | {"focus": "low", "time": "evening", "factor": 3}]
    )

    def chance(**moment):
        return user.post("choose", **moment)["chances"]["tone"]["Casual"]

    assert chance(hour=9, focus="low") == pytest.approx(1 / 5)
    assert chance(hour=9, app="slack") == pytest.approx(2 / 6)
    assert chance(hour=20, app="slack", focus="low") == pytest.approx(6 / 10)


def test_draws_follow_the_weights_and_repeat_by_seed(brain):
    editing.edit(brain, EditPreferences(means={"tone": {"Concise": 0.99, "Casual": 0.01}}))
    draws = [choosing.choose(brain, Choose(seed=seed, hour=14)) for seed in range(2000)]
    counts = Counter(chosen["choice"]["tone"] for chosen in draws)
    assert {tone: count / 2000 for tone, count in counts.items()} == pytest.approx(
        draws[0]["chances"]["tone"], abs=0.03
    )
    assert choosing.choose(brain, Choose(seed=7, hour=14)) == draws[7]


def test_preferences_last_and_are_kept_apart_by_token_and_user(make_brain):
    ada = Caller("ada", "write")
    editing.rate(make_brain().acting_for(ada), RateChoice(choice={"tone": "Concise"}, useful=True))
    brain = make_brain()
    readers = [(brain.acting_for(ada), None), (brain.acting_for(ada), "bot"), (brain, None)]
    alphas = [editing.show(who, Learner(user=name))["beliefs"]["tone"][0]["alpha"] for who, name in readers]
    assert alphas == [2, 1, 1]


def test_options_are_added_and_removed_with_their_triggers(user):
    user.edit(means={"tone": {"Dry": 0.05, "technical": None}})
    assert user.tones()["Dry"]["mean"] == pytest.approx(0.05) and "Technical" not in user.tones()
    assert "Technical" not in json.dumps(user.get()["triggers"])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"means": {"tone": dict.fromkeys(["Concise", "Technical", "Casual", "Persuasive", "Creative"])}}, "no tone"),
        ({"means": {"tone": {"Dry] [Other": 0.5}}}, "square brackets"),
        ({"means": {"tone": {f"t{n}": 0.5 for n in range(100)}}}, "over 100"),
        ({"triggers": [{"dimension": "tone", "option": "Concise", "factor": 2}]}, "needs `app`"),
        ({"triggers": [{"app": "a", "dimension": "tone", "option": "Dry", "factor": 2}]}, "no tone 'Dry'"),
        ({"regions": {"void": {"vector": [0, 0]}}}, "no direction"),
    ],
)
def test_a_bad_edit_names_its_cause_and_changes_nothing(user, changes, cause):
    before = user.get("/export")
    with pytest.raises(SynaptideError, match=cause):
        user.edit(**changes)
    assert user.get("/export") == before


def test_merging_averages_evidence_and_importing_replaces(user):
    user.edit(means={"tone": {"Concise": 0.9}}, regions={"ours": {"text": "billing"}})
    ours = user.get("/export")
    theirs = ours | {
        "beliefs": {"tone": {"concise": {"alpha": 3, "beta": 5}, "Dry": {"alpha": 2, "beta": 2}}},
        "regions": {"theirs": {"text": "games"}},
    }
    merged = user.post("import", profile=theirs, merge=True)
    assert (user.tones()["Concise"]["alpha"], user.tones()["Concise"]["beta"]) == pytest.approx((6, 3))
    assert user.tones()["Dry"]["alpha"] == 2 and merged["regions"] == ["ours", "theirs"]
    assert len(merged["triggers"]) == len(ours["triggers"])
    user.post("import", profile=ours)
    assert user.get("/export") == ours


def test_regions_are_compared_by_cosine_where_they_can_be(user, shared_service):
    shared_service.client.sync("till", {"nodes": [node("invoice_total"), node("add_tax")], "links": []})
    vectors = {"east": [1e300, 0], "north-east": [3, 4], "north": [0, 2], "other": [1, 1, 1]}
    worded = {"till": {"source": "till"}, "money": {"text": "tax on invoices"}, "games": {"text": "boss fights"}}
    user.edit(regions={name: {"vector": vector} for name, vector in vectors.items()} | worded)
    compared = user.get("/regions")
    assert compared["cosines"][1][:4] == [0.6, 1, 0.8, None] and "shared words" in compared["notice"]
    assert [compared["nearest"][name] for name in ("north-east", "other", "till")] == ["north", None, "money"]


def test_with_a_model_regions_are_near_in_meaning(make_brain):
    brain = make_brain(model="all-MiniLM-L6-v2")
    with brain.reading() as view:
        embeddings = view.index(SearchIndex).embeddings
    assert embeddings.wait(300)
    texts = {"games": "boss fights and level design", "money": "invoices and tax", "till": "billing and payments"}
    editing.edit(brain, EditPreferences(regions={name: {"text": text} for name, text in texts.items()}))
    compared = regions.compare_regions(brain, Learner())
    assert compared["nearest"]["till"] == "money" and compared["notice"] is None


def test_more_faults_move_choices_further_and_store_nothing(user):
    vectors = {"a": [1, 1, 1, 0, 0, 0], "b": [1, 1, 0.5, 0, 0, 0], "c": [0, 0, 0, 1, 1, 1], "d": [0, 0, 0, 1, 1, 0.5]}
    user.edit(means={"tone": {"Concise": 0.9, "Casual": 0.1}}, regions={n: {"vector": v} for n, v in vectors.items()})
    before = user.get("/export")
    none, few, many = (user.post("choose", faults=share, seed=3, hour=9)["faults"] for share in (0, 0.1, 0.8))
    for measure in (lambda r: r["changed"], lambda r: r["distance"]["tone"], lambda r: r["nearest_changed"]):
        assert 0 == measure(none) < measure(few) < measure(many)
    assert user.post("choose", faults=0.1, seed=3, hour=9)["faults"] == few and user.get("/export") == before


def test_the_commands_edit_export_and_import(user, tmp_path):
    assert "×3 for app mail" in user.run("trigger", "Tone", "casual", "3", "--app", "mail").stdout
    assert "app mail" not in user.run("trigger", "tone", "Casual", "1", "--app", "MAIL").stdout
    file = tmp_path / "saved.json"
    file.write_text(user.run("export").stdout, encoding="utf-8-sig", newline="\r\n")
    assert "finite" in user.run("set", "tone", "Dry", "nan").stderr
    assert "Dry" in user.run("set", "tone", "Dry", "0.8").stdout
    assert user.run("choose", "--tone", "dry").stdout.startswith("[Dry] [")
    assert user.run("import", file).returncode == 0 and "Dry" not in user.tones()
    assert "not JSON" in user.run("import", "-", input="{").stderr
