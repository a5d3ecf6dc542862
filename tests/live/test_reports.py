"""From a bug report to the code of its fix. Each group of signals decides one of these."""

# ruff: noqa: E501

import dataclasses

import pytest

from synaptide.briefs.briefing import brief
from synaptide.history.storing import take_commits
from synaptide.index.reports import read_report
from synaptide.index.roles import role_of
from synaptide.search.search import search
from synaptide.usage.observing import observe
from synaptide_migrations.steps import upgrade_record
from synaptide_schema.api.finding import Context, Search
from synaptide_schema.api.history import SentHistory
from synaptide_schema.api.learning import Observe
from synaptide_schema.settings import DEFAULT_MODEL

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
        ("    (shop 1.2.0) lib/cart.ex:3: Shop.Cart.pay/2", ("lib/cart.ex", "pay")),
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
    paths = "numpy/testing/utils.py testing/helpers.py src/test/Cart.java examples/a.py docs/a.rst CHANGES a.toml dist/a.js a.snap"
    assert " ".join(map(role_of, paths.split())) == "product test test aside document changelog data aside test"


@pytest.mark.parametrize(
    ("query", "kind"),
    [
        ("how are fixes applied to a cart?", "question"),
        ("radix tree path matching", "question"),
        ("Engine", "question"),
        ("Fix the total of an empty cart", "task"),
        ("cart: round the total", "task"),
        ("the total is wrong for refunds", "task"),
        (f"It crashes{FORM}", "report"),
    ],
)
def test_a_query_is_a_question_a_task_or_a_report(query, kind):
    assert read_report(query).kind == kind


def first_hits(repo, query, **fields):
    return [(hit["file"], hit["label"]) for hit in search(repo.now(), Search(query=query, **fields))["hits"]]


ENGINE = {
    "engine.go": "package web\n\n// Engine serves requests.\ntype Engine struct {\n\troutes []string\n}\n",
    "single/one.go": "package single\n\nfunc engine() *Engine {\n\tengine := start(engine)\n\treturn engine\n}\n",
    "use.go": "package web\n\nfunc RunEngine(engine *Engine) *Engine {\n\treturn engine\n}\n",
}


def test_a_name_finds_its_definition_before_its_users_and_namesakes(make_repo):
    repo = make_repo(ENGINE)
    assert first_hits(repo, "Engine")[0] == ("engine.go", "Engine")
    assert first_hits(repo, "engine")[0][1] in ("engine()", "Engine")


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("Shop.Cart.total", ("lib/cart.ex", "total")),
        ("Shop.Till.total/1", ("lib/till.ex", "total")),
        ("Shop.Cart", ("lib/cart.ex", "Cart")),
        ("money::total", ("src/money.rs", "total")),
    ],
)
def test_a_name_with_its_owners_finds_that_definition(make_repo, query, answer):
    files = {
        f"lib/{n.lower()}.ex": f"defmodule Shop.{n} do\n  def total(x) do\n    x\n  end\nend\n"
        for n in ("Cart", "Till")
    }
    repo = make_repo(
        files | {"src/money.rs": "pub fn total() {}\n", "README.md": "# Shop.Cart\n\nThe Shop.Cart total.\n"}
    )
    file, label = first_hits(repo, query)[0]
    assert (file, label.strip(".()")) == answer


def test_a_type_is_found_by_its_name_in_separate_words(make_repo):
    repo = make_repo(
        {
            "JsonObject.java": "/** A set of members. */\npublic class JsonObject {\n  int size() { return 0; }\n}\n",
            "Reader.java": "class Reader {\n  void read(String json, Object object) {\n    parse(json, object);\n  }\n}\n",
        }
    )
    assert first_hits(repo, "JSON object with members")[0] == ("JsonObject.java", "JsonObject")


def test_one_file_does_not_take_all_the_first_hits(make_repo):
    many = "".join(f"def round_total_{name}(total):\n    return round(total)\n\n\n" for name in "abcdef")
    repo = make_repo({"money.py": many, "till.py": "def close(total):\n    return round(total)\n"})
    varied, plain = (
        first_hits(repo, "where is the total rounded?", limit=4, stages={"variety": on}) for on in (True, False)
    )
    assert "till.py" in dict(varied) and "till.py" not in dict(plain)


def test_an_amalgamated_copy_comes_after_its_source(make_repo):
    def function(name):
        return f"int {name}(int width) {{\n  int rest = width % 8;\n  rest = rest * 3 + pad(width, rest);\n  return width + rest;\n}}\n"

    source = "".join(function(f"align_{name}") for name in ("left", "right", "centre"))
    others = "".join(function(f"step{number}") for number in range(20))
    repo = make_repo({"lib/parts/text.c": source, "all.c": source + others})
    [first, second] = search(repo.now(), Search(query="align the width", group_by="file"))["hits"]
    assert (first["file"], second["file"]) == ("lib/parts/text.c", "all.c")
    assert second["why"]["points"]["roles"] < -1


def test_an_option_in_a_report_leads_to_the_code_that_acts_on_it(make_repo):
    acting = "def scan(lines, config):\n" + STEPS + "    return lines[: config.max_count]\n"
    repo = make_repo({"a.py": acting, "b.py": acting.replace("config.max_count", "max(config.count)")})
    hits = search(repo.now(), Search(query=f"It ignores --max-count{FORM}", group_by="file"))["hits"]
    assert hits[0]["file"] == "a.py" and hits[0]["why"]["points"]["report"] > 0


def test_what_was_used_after_like_words_counts_among_the_signals(repo):
    before = lead(repo, "fix the pennies in the total", "tally()")
    observe(repo.now(), Observe(events=[{"refs": ["shop/money.py"], "cue": "lost pennies"}], source="shop"))
    hit = search(repo.now(), Search(query="fix the pennies in the total"))["hits"][0]
    assert hit["file"] == "shop/money.py" and hit["why"]["points"]["cues"] > 0 and hit["learned"] > 0
    assert lead(repo, "fix the pennies in the total", "tally()", cues=False, recent_use=False) == pytest.approx(before)


def test_the_weights_that_an_earlier_release_tuned_are_dropped():
    rows = [{"type": "tunedweights", "source": "shop", "tried_at": 1, "usual": 0.5, "tuned": 0.6, "weights": []}]
    assert upgrade_record(rows, 2) == []


def test_a_model_that_reads_the_bodies_finds_what_no_name_or_comment_says(make_repo, real_model):
    repo = make_repo(
        {
            "a.py": "def handle(order):\n    return order.weight * tariff + postage\n",
            "b.py": "def handle(order):\n    return sorted(order.colours, key=brightness)\n",
        }
    )
    brain = dataclasses.replace(
        repo.now(), settings=repo.brain.settings.model_copy(update={"body_model": DEFAULT_MODEL})
    )
    for query, path in (("handle the shipping cost of an order", "a.py"), ("handle the hues of an order", "b.py")):
        hit = search(brain, Search(query=query, stages={"bodies": True}))["hits"][0]
        assert hit["file"] == path and hit["why"]["points"]["bodies"] > 0


def test_the_files_of_a_task_include_the_test_of_its_first_file(make_repo):
    files = {f"shop/{name}.py": "def refund(order):\n    return order.total\n" for name in ("a", "b", "c", "d", "e")}
    tests = {f"tests/test_{name}.py": "def test_it():\n    assert order\n" for name in ("a", "till")}
    repo = make_repo(files | tests | {"shop/till.py": "def round_refund(order):\n    return round(order.total)\n"})

    def first_files(query, **stages):
        return [file for file, _ in first_hits(repo, query, limit=5, group_by="file", stages=stages)]

    task = "fix how the refund of an order is rounded"
    assert first_files(task)[::3] == ["shop/till.py", "tests/test_till.py"]
    assert "tests/test_till.py" not in first_files(task, its_test=False) + first_files(
        "where is an order's refund rounded?"
    )
