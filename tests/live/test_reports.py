"""From a bug report to the code of its fix. Each group of signals decides one of these."""

import numpy as np
import pytest

from synaptide.briefs.briefing import brief
from synaptide.history.storing import take_commits
from synaptide.index.reports import read_report
from synaptide.index.roles import role_of
from synaptide.search.code.fitting import Example, fit, places
from synaptide.search.code.tuning import tune_if_due
from synaptide.search.search import search
from synaptide_schema.api.finding import Context, Search
from synaptide_schema.api.history import SentHistory
from synaptide_schema.entries import TunedWeights

STEPS = "".join(f"    step_{number} = prepare({number})\n" for number in range(40))
FILES = {
    "shop/cart.py": "from shop.money import settle\n\n\ndef check_out(cart):\n    return settle(cart.total)\n",
    "shop/money.py": "def settle(total):\n    return total // 1\n\n\ndef tally(total):\n    return total // 2\n",
    "shop/stock.py": 'def reserve(item):\n    raise ValueError("shelf has no room left")\n',
    "shop/shelf.py": "def shelf_room(left):\n    return left.room\n",
    "shop/mail.py": f'def send(letter):\n    """Post it."""\n{STEPS}    stamp = letter.postage * 2\n    return stamp\n',
    "tests/test_coupons.py": "def test_coupon_expires_at_midnight():\n    assert coupon_expires(midnight)\n",
    "shop/offers.py": "def lapse(coupon):\n    return coupon.expires\n",
    "CHANGES.md": "# Changes\n\nA coupon expires at midnight.\n",
}
FORM = "\n### Describe the bug\n<!-- Tell us about the shelf. -->\n" + "This happens to me each and every day now. " * 4
TRACEBACK = """Traceback (most recent call last):
  File "/usr/lib/shop/cart.py", line 5, in check_out
  File "/usr/lib/shop/money.py", line 6, in tally
"""


@pytest.fixture
def repo(make_repo):
    return make_repo(FILES)


def send(repo, commits):
    made = (
        {
            "key": f"{number:012x}",
            "at": f"2026-01-01T{number // 60:02}:{number % 60:02}",
            "author": "Ann",
            "message": text,
        }
        | {"changed": [{"path": path}, {"path": path, "name": name}]}
        for number, (text, path, name) in enumerate(commits)
    )
    take_commits(repo.now(), "shop", SentHistory(commits=list(made)))


def lead(repo, query, label, **stages):
    hits = search(repo.now(), Search(query=query, limit=50, stages=stages))["hits"]
    assert all(hit["score"] == pytest.approx(sum(hit["why"]["points"].values()), abs=0.01) for hit in hits)
    scores = {hit["label"]: hit["score"] for hit in reversed(hits)}
    return scores.pop(label, -9) - max(scores.values())


@pytest.mark.parametrize(
    ("group", "query", "answer", "is_first"),
    [
        ("report", f"It crashes{FORM}\n{TRACEBACK}", "tally()", False),
        ("report", f"It crashes{FORM}\nValueError: shelf has no room left", "reserve()", True),
        ("roles", f"A coupon expires at midnight in my test{FORM}", "lapse()", False),
        ("calls", f"The total of `check_out` is rounded{FORM}", "settle()", False),
        ("history", f"The total loses pennies{FORM}", "tally()", True),
    ],
)
def test_each_group_of_signals_helps_its_answer(repo, group, query, answer, is_first):
    send(repo, [("Stop losing pennies", "shop/money.py", "tally")] * (group == "history"))
    on, off = (lead(repo, query, answer, **{group: state}) for state in (True, False))
    assert on > off + 0.1 and (on > 0 or not is_first)


@pytest.mark.parametrize("query", ["test for a coupon that expires", "test_coupon_expires_at_midnight"])
def test_a_test_is_not_hidden_from_someone_who_asks_for_one(repo, query):
    assert search(repo.now(), Search(query=query))["hits"][0]["file"] == "tests/test_coupons.py"


def test_a_long_text_about_something_else_gets_no_brief(repo):
    assert brief(repo.now(), Context(query=f"Best sourdough pancake recipe{FORM} In total."))[0]["hits"] == []


def test_a_brief_quotes_the_lines_that_match_and_more_with_a_larger_budget(repo):
    small, large = (brief(repo.now(), Context(query="postage stamp", budget=n))[0]["text"] for n in (500, 4000))
    assert "1: def send(letter):" in small and "43:     stamp = letter.postage * 2" in small
    assert "Post it" not in small and "step_7 " not in small and "step_7 " in large
    assert small.count("def send") == 1


@pytest.mark.parametrize(
    ("line", "frame"),
    [
        ('  File "C:\\app\\cart.py", line 3, in pay', ("C:\\app\\cart.py", "pay")),
        ("src/cart.py:3: in pay", ("src/cart.py", "pay")),
        ("\tat com.shop.Cart.pay(Cart.java:3)", ("Cart.java", "pay")),
        ("    at Cart.pay (/app/cart.js:3:9)", ("/app/cart.js", "pay")),
        ("lib/cart.rb:3:in 'Cart#pay'", ("lib/cart.rb", "pay")),
        ("\t/app/cart.go:3 +0x1d", ("/app/cart.go", "")),
    ],
)
def test_frames_are_read_as_each_language_prints_them(line, frame):
    assert read_report(f"It crashes\r\n{line}\r\n").frames == [frame]


def test_the_form_and_the_versions_are_no_part_of_a_report():
    assert read_report(
        "Title\n### Expected behavior\n<!-- Say -->\n- numpy: 1.26.4\n- [x] I searched\nBody"
    ).text.split() == [
        "Title",
        "Body",
    ]


def test_a_files_role_is_told_by_its_path():
    paths = "numpy/testing/utils.py testing/helpers.py src/test/Cart.java examples/a.py docs/a.rst CHANGES a.toml"
    assert " ".join(map(role_of, paths.split())) == "product test test aside document changelog data"


def test_a_fit_finds_the_signal_that_tells():
    chance = np.random.default_rng(0)
    tables = [chance.random((20, 2), np.float32) for _ in range(50)]
    examples = [Example(table, table[:, 1] == table[:, 1].max()) for table in tables]
    weights = fit(examples[:40], np.array([1, 0], np.float32), pull=0.01)
    assert [places(each, weights) for each in examples[40:]] == [[1]] * 10


@pytest.mark.parametrize("names_mislead", [True, False])
def test_a_brain_keeps_weights_of_its_own_only_where_they_win_a_trial(make_repo, names_mislead):
    words = [f"{first}{second}zx" for first in "bcdfghjklmnpqrstvw" for second in "aeiouybcdfghj"]
    repo = make_repo(
        {f"{w}.py": f"def {w}():\n    return {w}\n" for w in words} | {"core.py": "def run():\n    pass\n"}
    )
    send(repo, [(word, "core.py", "run") if names_mislead else (word, f"{word}.py", word) for word in words])
    tune_if_due(repo.brain)
    with repo.brain.reading() as view:
        outcome = view.get(TunedWeights, "shop")
    assert bool(outcome.weights) == (outcome.tuned > outcome.usual) == names_mislead
