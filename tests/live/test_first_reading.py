"""A large new source answers searches before all of it is read."""

import pytest

from synaptide.code.live import first_reading, folders
from synaptide.code.live.asking import Asker, as_it_is_now
from synaptide.code.live.folders import finish_first_readings, follow
from synaptide.facts.remembering import remember
from synaptide.search.search import search
from synaptide.service.assembly import open_brain
from synaptide_schema.api.code import Follow
from synaptide_schema.api.facts import Remember
from synaptide_schema.api.finding import Search
from synaptide_schema.entries import LiveFile

ROUND = "def round_tax(amount):\n    return round(amount * 119 / 100, 2) if amount > 0 else amount\n"
FILES = {
    "shop/tax.py": ROUND,
    "shop/till.py": "from shop.tax import round_tax\n\n\ndef charge(amount):\n    return round_tax(amount)\n",
    "tests/test_till.py": "from shop.till import charge\n\n\ndef test_charge():\n    assert charge(1)\n",
    "examples/tax.py": ROUND,
    "docs/guide.md": "# Guide\n\nThe till charges.\n",
}


@pytest.fixture
def repo(make_repo, monkeypatch):
    monkeypatch.setattr(folders, "LARGE_BYTES", 1)
    monkeypatch.setattr(first_reading, "_BYTES_A_PART", 1)
    monkeypatch.setattr(first_reading, "_FILES_RELATED_AT_ONCE", 2)
    return make_repo(FILES, follows=False)


def follow_early(repo):
    return follow(repo.brain, "shop", Follow(folder=str(repo.top), early=True))


def early_search(repo, query):
    found = search(as_it_is_now(repo.brain, Asker(folder=str(repo.top), takes_early_answer=True)), Search(query=query))
    return {hit["file"] for hit in found["hits"]}, "still being read" in found["notice"]


def code_of(brain):
    with brain.reading() as view:
        return view.record.nodes, view.record.edges, view.record.table(LiveFile)


def test_a_search_answers_from_the_products_code_and_says_what_it_lacks(repo):
    assert not follow_early(repo)["is_whole"]
    assert early_search(repo, "charge") == ({"shop/till.py"}, True)
    finish_first_readings(repo.brain)
    files, is_early = early_search(repo, "charge")
    assert files >= {"shop/till.py", "tests/test_till.py", "docs/guide.md"} and not is_early


def test_any_other_question_waits_for_the_rest(repo):
    follow_early(repo)
    assert [caller["file"] for caller in repo.symbol("shop/till.py::charge")["callers"]] == ["tests/test_till.py"]


@pytest.mark.parametrize("early", [True, False])
def test_the_source_ends_up_as_if_it_had_been_read_at_once(repo, tmp_path, monkeypatch, early):
    reply = follow(repo.brain, "shop", Follow(folder=str(repo.top), early=early))
    finish_first_readings(repo.brain)
    monkeypatch.undo()
    settings = repo.brain.settings.model_copy(update={"data": tmp_path / "other", "roots": [repo.top]})
    with open_brain(settings) as other:
        assert (follow(other, "shop", Follow(folder=str(repo.top))) == reply) is not early
        assert code_of(repo.brain) == code_of(other)


def test_a_service_that_was_killed_halfway_finishes_the_reading(repo):
    follow_early(repo)
    repo.brain.parts[folders.Folders] = folders.Folders()  # All that it knew of the folder was in memory.
    repo.brain.writer.flush()
    repo.brain.writer.reload()
    repo.edit("shop/till.py", "def charge", "def bill")
    finish_first_readings(repo.brain)
    assert early_search(repo, "guide") == ({"docs/guide.md"}, False)
    assert early_search(repo, "bill") == ({"shop/till.py"}, False)
    assert [caller["file"] for caller in repo.symbol("shop/tax.py::round_tax")["callers"]] == ["shop/till.py"]


def test_a_twin_that_was_read_later_does_not_inherit_a_fact(repo):
    follow_early(repo)
    fact = repo.remember("Tax is rounded to cents.", "shop/tax.py::round_tax")
    repo.write({"shop/tax.py": "RATE = 19\n"})
    assert repo.state(fact) == ("stale",)


def test_a_project_that_has_facts_is_read_whole(repo):
    remember(repo.brain, Remember(text="The guide is generated.", project="shop"))
    assert follow_early(repo)["is_whole"]
