import random

import pytest
from pydantic import ValidationError

from synaptide.admin.consolidating import consolidate
from synaptide.briefs.hook_events import on_touch
from synaptide.facts.forgetting import forget, restore
from synaptide.usage import observing
from synaptide.usage.commits import learn_history
from synaptide.usage.synapses import pair_draft
from synaptide.usage.synapses.successors import successors
from synaptide_schema.api.agents import Touch
from synaptide_schema.api.forgetting import Forget, Restore
from synaptide_schema.api.learning import Consolidate, LearnHistory, Next, Observe
from synaptide_schema.entries import Use
from synaptide_schema.errors import TooLarge
from usage.using import activated, files, observe, record_of, stay_active, synapses, sync

START = "2020-01-01"


def weight(brain, at=START, ref="s:a", other="s:b"):
    return synapses(brain, ref, at=at)[other]["weight"]


def test_the_hebbian_step_grows_with_strength_and_stops_at_one(brain, switched):
    observe(switched(hebbian=False), "s:a", "s:b", at=START)
    assert synapses(brain, "s:a") == {}
    observe(brain, "s:a", "s:b", at=START, strength=0.5)
    assert weight(brain) == 0.15
    observe(brain, "src/a.py", "src/b.py", at=START, times=4)
    assert (weight(brain), synapses(brain, "s:b")["s:a"]["count"]) == (1, 5)


def test_a_weight_halves_in_thirty_days_of_activity(brain, switched):
    observe(brain, "s:a", "s:b", at=START)
    stay_active(brain, 1)
    assert weight(brain, "2020-01-31") == 0.15
    assert weight(switched(decay=False), "2020-01-31") == 0.3


def test_years_of_absence_count_as_a_fortnight(brain):
    observe(brain, "s:a", "s:b", at=START)
    observe(brain, "s:c", "s:d")
    assert weight(brain, None) == pytest.approx(0.3 * 0.5 ** (14 / 30), rel=0.03)


def test_events_teach_the_same_in_any_order(brain):
    stay_active(brain, 1, 2)
    for other, days in (("s:b", (START, "2020-02-10")), ("s:c", ("2020-02-10", START))):
        for day in days:
            observe(brain, "s:a", other, at=day)
    assert weight(brain, "2020-02-20") == weight(brain, "2020-02-20", other="s:c")


def test_five_uses_earn_a_floor(brain, switched):
    observe(brain, "s:a", "s:b", at=START, times=5)
    observe(brain, "s:a", "s:c", at=START, times=4)
    stay_active(brain, *range(1, 13))
    assert weight(brain, "2020-12-01") == 0.2
    assert weight(brain, "2020-12-01", other="s:c") < 0.01
    assert weight(switched(potentiation=False), "2020-12-01") < 0.01


def test_what_has_faded_is_pruned_and_what_lasts_is_not(brain, switched):
    observe(brain, "s:a", "s:b", at=START, strength=0.04)
    observe(brain, "s:a", "s:c", at=START)
    stay_active(brain, *range(1, 13))
    assert consolidate(switched(pruning=False, replay=False), Consolidate())["pruned"] == 0
    assert consolidate(brain, Consolidate())["pruned"] == 1
    assert set(synapses(brain, "s:a")) == {"s:c"}


def test_a_long_habit_outlasts_its_weight_by_its_trace(brain, switched):
    observe(brain, "s:a", "s:b", at=START, times=4)
    observe(brain, "s:a", "s:c", at="2020-06-01")
    stay_active(brain, *range(1, 13))
    assert next(iter(activated(switched(priming=False), "s:a"))) == "s:b"
    assert next(iter(activated(switched(priming=False, traces=False), "s:a"))) == "s:c"


def test_a_tag_lasts_only_if_it_is_repeated_within_a_day_or_so(switched):
    brain = switched(tag_and_capture=True)
    observe(brain, "s:a", "s:b", at=START, times=3)
    for day in ("01", "05", "09"):
        observe(brain, "s:a", "s:c", at=f"2020-01-{day}")
    assert "s:c" in activated(brain, "s:a", at="2020-01-09")
    assert (weight(brain), weight(brain, other="s:c")) == (0.3, 0)
    consolidate(brain, Consolidate())
    assert set(synapses(brain, "s:a")) == {"s:b"}


def test_using_one_neighbour_weakens_its_rivals(brain, switched):
    observe(brain, "s:a", "s:b", at=START)
    observe(brain, "s:a", "s:c", at=START)
    assert weight(brain) == 0.3
    observe(switched(induced_forgetting=True), "s:a", "s:c", at=START)
    assert weight(brain) == 0.27


@pytest.mark.parametrize(("pooled", "least", "most"), [(True, 9, 10), (False, 15, 15)])
def test_a_nodes_synapses_share_a_finite_pool(switched, pooled, least, most):
    brain = switched(resource_pool=pooled)
    for number in range(15):
        observe(brain, "s:a", f"{number}.txt", at=START, times=4)
    assert least - 0.01 <= sum(synapse["weight"] for synapse in synapses(brain, "s:a", at=START).values()) <= most


def test_replay_strengthens_new_and_old_events_once(brain, switched):
    observe(brain, "s:a", "s:b", at=START)
    assert consolidate(switched(replay=False), Consolidate())["replayed"] == 0
    observe(brain, "s:a", "s:c", at=START)
    assert [consolidate(switched(replay=True), Consolidate())["replayed"] for _ in range(2)] == [2, 0]
    assert (weight(brain), weight(brain, other="s:c")) == (0.45, 0.45)
    assert synapses(brain, "s:a")["s:b"]["count"] == 1


def test_a_large_event_is_discounted_and_a_sweeping_one_teaches_nothing(brain):
    observe(brain, "s:a", "s:b", "s:c", "s:d", at=START)
    assert weight(brain) == 0.1
    revision = record_of(brain).revision
    assert observe(brain, *(f"{number}.txt" for number in range(1000))) == {"events": 0, "sweeping": 1, "created": []}
    assert record_of(brain).revision == revision
    with pytest.raises(TooLarge, match="pairs, over the limit"):
        observe(brain, *map(str, range(30)), times=2000)
    with pytest.raises(ValidationError, match="at most 10000"):
        observe(brain, *map(str, range(10_001)))


def test_endless_use_stays_within_bounds(brain, monkeypatch):
    monkeypatch.setattr(pair_draft, "MOST_PAIRS", 400)
    chance = random.Random(1)
    for batch in range(3):
        events = [{"refs": ["s:a", f"{batch}-{n}.txt", f"{chance.randrange(99)}.txt"]} for n in range(500)]
        observing.observe(brain, Observe(events=events))
        assert len(record_of(brain).synapses) <= 400
        assert len(synapses(brain, "s:a")) <= pair_draft.MOST_PARTNERS
    consolidate(brain, Consolidate())
    assert len(record_of(brain).table(Use)) == 1000
    assert len(record_of(brain).nodes) < 1500


def test_learning_goes_with_what_is_forgotten_and_comes_back_with_it(brain, make_brain):
    observe(brain, "s:a", "s:b", cue="pelican", times=3)
    before = activated(brain, "s:a", at="2100-01-01")
    forget(brain, Forget(ref="s:b"))
    assert observe(brain, "src/b.py")["events"] == 0
    assert activated(brain, "s:a") == {}
    restore(brain, Restore(ref="s:b"))
    assert activated(make_brain(model="none"), "s:a", at="2100-01-01") == pytest.approx(before)


def test_a_source_takes_over_synapses_and_transitions(brain):
    for path in ("src/x.py", "src/y.py"):
        assert observe(brain, path, episode="one")["created"] == [f"file:{path}"]
    observe(brain, "src/x.py", "src/y.py")
    sync(brain, files(*"abcdexy"))
    assert list(activated(brain, "s:x")) == ["s:y"]
    assert [result["id"] for result in successors(brain, Next(ref="s:x"))["results"]] == ["s:y"]


def test_next_gives_what_followed_within_episodes(brain, switched):
    for number, then in enumerate("bbbc"):
        observe(brain, "s:a", episode=f"e{number}", at=START)
        observe(brain, "s:e", episode=f"elsewhere {number}", at=START)
        observe(brain, f"s:{then}", episode=f"e{number}", at=START)
    results = successors(brain, Next(ref="s:a"))["results"]
    assert [result["id"] for result in results] == ["s:b", "s:c"]
    assert results[0]["probability"] == pytest.approx(0.75, abs=0.01)
    observe(switched(transitions=False), "s:d", episode="e0")
    assert successors(brain, Next(ref="s:b")) == successors(brain, Next(ref="unknown.py")) == {"results": []}


def test_one_switch_stops_all_learning_and_keeps_what_was_learned(brain, switched):
    observe(brain, "s:a", "s:b")
    revision = record_of(brain).revision
    assert observe(switched(enabled=False), "s:a", "new.py")["events"] == 0
    assert record_of(brain).revision == revision
    assert list(activated(switched(enabled=False), "s:a")) == ["s:b"]


@pytest.mark.parametrize("others", [["t"], ["t", "u"]])
@pytest.mark.parametrize("way", ["commit", "hook"])
def test_a_repositorys_file_is_not_taken_for_anothers_of_the_same_path(brain, way, others):
    for source in others:
        sync(brain, files("x", "y"), source)
    forget(brain, Forget(ref="t:y"))
    forget(brain, Forget(ref="s:b"))
    paths = ["src/a.py", "src/b.py", "src/x.py", "src/y.py"]
    if way == "commit":
        learn_history(brain, "s", LearnHistory(commits=[{"key": "1", "refs": paths, "at": START}]))
    else:
        for path in paths:
            on_touch(brain, Touch(source="s", session="one", episode="e", ref=path, edited=True))
    assert synapses(brain, "s:a").keys() == {"file:s/src/x.py", "file:s/src/y.py"}
