"""What a prompt's brief says and leaves out, and the chance by which it names code."""

import pytest

from synaptide.briefs.briefing import brief
from synaptide.briefs.hook_events import on_prompt
from synaptide.briefs.working_memory import work
from synaptide.facts.remembering import remember
from synaptide.search.search import search
from synaptide_schema.api.agents import Prompt, Work
from synaptide_schema.api.facts import Remember
from synaptide_schema.api.finding import Context, Search

EXPORT = 'def export(rows):\n    """Write the report to a sheet."""\n    return rows\n'
FILES = {
    "shop/cart.py": "from shop.money import round_total\n\n\ndef check_out(cart):\n    return round_total(cart)\n",
    "shop/money.py": "def round_total(total):\n    return total // 1\n\n\ndef tally(total):\n    return total // 2\n",
    "shop/mail.py": "def send(letter):\n    stamp = letter.postage * 2\n    return stamp\n",
    **{f"shop/{name}.py": EXPORT for name in ("north", "south", "east", "west", "hill", "dale", "town", "port")},
}
TRACEBACK = """Totals are halved
Traceback (most recent call last):
  File "/usr/lib/shop/cart.py", line 5, in check_out
  File "/usr/lib/shop/money.py", line 6, in tally
"""
VAGUE = "write the report to a sheet"


@pytest.fixture
def repo(make_repo):
    return make_repo(FILES)


def told(repo, text):
    return on_prompt(repo.now(), Prompt(source="shop", session="one", episode="shop@main", text=text))["text"]


def remembers(repo, text, **more):
    return remember(repo.now(), Remember(text=text, project="shop", **more))["id"]


@pytest.mark.parametrize(
    ("prompt", "pointer"),
    [
        ("why does round_total lose the cents when somebody pays by card?", "shop/money.py::round_total"),
        ("double the postage stamp", "shop/mail.py::send"),
        ("what is send() for, and could we drop it before Friday?", "shop/mail.py::send"),
        (TRACEBACK, "shop/money.py::tally"),
    ],
)
def test_code_that_is_sure_is_pointed_to_and_not_quoted(repo, prompt, pointer):
    text = told(repo, prompt)
    assert f"## Where to look\n- `{pointer}`\n" in text and ">" not in text
    assert repo.symbol(pointer)["name"] == pointer.partition("::")[2]


def test_a_prompt_that_fits_many_files_gets_no_code_although_asking_does(repo):
    assert told(repo, VAGUE) == ""
    assert "def export" in brief(repo.now(), Context(query=VAGUE))[0]["text"]


@pytest.mark.parametrize("prompt", ["no, round_total must keep the cents", "From now on round_total keeps the cents."])
def test_a_correction_gets_facts_but_no_code(repo, prompt):
    remembers(repo, "The tax office wants the cents kept in each total.", links=["round_total"])
    text = told(repo, prompt)
    assert "tax office" in text and "Where to look" not in text


def test_one_word_in_common_with_a_longer_prompt_does_not_bring_a_fact(repo):
    remembers(repo, "merge_codes flattens every failure.")
    assert told(repo, "Merge the pull request about the security policy") == ""
    assert "flattens" in told(repo, "Merge the codes of each failure in the security policy")


def test_a_rule_is_said_to_be_enforced(repo):
    rule = remembers(repo, "Add packages with uv.", kind="decision", rule={"never_run": ["pip install"]})
    plain = remembers(repo, "We add few packages, since each is audited.", kind="decision")
    text = told(repo, "add packages")
    assert f"`{rule}` enforced decision," in text and f"`{plain}` decision," in text


def test_a_fact_that_only_the_graph_recalled_is_told_only_when_asked_for(repo):
    remembers(repo, "Finance signs off every edit.", links=["round_total"])
    assert "Finance" not in told(repo, "speed up round_total")
    assert "Finance" in brief(repo.now(), Context(query="speed up round_total"))[0]["text"]


def test_working_state_is_told_once_even_without_a_hit(repo):
    work(repo.now(), Work(episode="shop@main", goal="Open on Sundays"))
    assert "Open on Sundays" in told(repo, VAGUE)
    assert "Open on Sundays" not in told(repo, "speed up round_total")
    assert told(repo, VAGUE) == ""


@pytest.mark.parametrize("group_by", [None, "file"])
def test_the_chance_is_high_for_a_name_or_a_frame_and_low_among_like_files(repo, group_by):
    def chance(query):
        return search(repo.now(), Search(query=query, group_by=group_by))["chance"]

    assert chance("round_total") > 0.7 and chance(TRACEBACK) > 0.5
    assert 0 < chance(VAGUE) < 0.5
    assert chance("sourdough pancakes") == 0


def test_a_brief_has_the_chance_of_its_search(repo):
    asked = brief(repo.now(), Context(query="round_total"))[0]
    assert asked["chance"] == search(repo.now(), Search(query="round_total"))["chance"] > 0


@pytest.mark.parametrize("options", [{"stages": {"fitted": False}}, {"stages": {"words": False}}, {"mode": "keyword"}])
def test_there_is_a_chance_whichever_stages_run(repo, options):
    assert 0 < search(repo.now(), Search(query="round_total", **options))["chance"] <= 1
