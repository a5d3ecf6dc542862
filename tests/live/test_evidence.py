"""A fact is `changed` when the code that it speaks of is, wherever that lies, and `nearby` when other code beneath is."""

# ruff: noqa: E501

import pytest

from live.disk import files_holding
from synaptide.briefs.hook_events import on_prompt, on_stop, on_tool
from synaptide.code.live.asking import Asker, as_it_is_now
from synaptide.facts.confirming import confirm
from synaptide.facts.forgetting import forget
from synaptide.facts.reading import list_facts
from synaptide.facts.remembering import remember
from synaptide.questions.checking import check
from synaptide.questions.differences import compare
from synaptide_schema.api.agents import Prompt, Stop, ToolUse
from synaptide_schema.api.code import Check, Compare
from synaptide_schema.api.facts import FactFilter, Remember
from synaptide_schema.api.finding import Confirm
from synaptide_schema.api.forgetting import Forget

SHOP = {
    "limits.py": "MOST_LINES = 50\nUNUSED = 1\n",
    "prices.py": """import math


def adjusted(price, customer):
    price = max(price, 0)
    currency = customer.currency.upper()
    audit.append((currency, price))
    if customer.is_student:
        price = price * 0.85
    ledger.touch(customer)
    cents = math.floor(price * 100)
    history.write(cents, currency)
    return cents


def label(cart):
    return cart.name.title()
""",
    "cart.py": """from limits import MOST_LINES
from prices import adjusted, label


def total(cart, customer):
    print(label(cart))
    return sum(adjusted(line, customer) for line in cart.lines[:MOST_LINES])


def unrelated():
    return 1
""",
}
STUDENTS = "Students get 15 percent off."


@pytest.fixture
def shop(make_repo):
    return make_repo(SHOP)


@pytest.mark.parametrize(
    ("path", "old", "new", "mark"),
    [
        ("prices.py", "0.85", "0.9", "changed"),
        ("prices.py", "if customer.is_student", "if customer.is_student and customer.age < 26", "changed"),
        ("prices.py", "    return cents", "    cents -= cents * SURCHARGE_PERCENT\n    return cents", "changed"),
        ("limits.py", "50", "5", "changed"),
        ("prices.py", "history.write(cents, currency)", "history.write(cents)", "nearby"),
        ("prices.py", ".title()", ".upper()", "nearby"),
        ("prices.py", "price = price * 0.85", "price = (\n            price * 0.85  # by law\n        )", "holds"),
        ("limits.py", "UNUSED = 1", "UNUSED = 2", "holds"),
        ("cart.py", "return 1", "return 2", "holds"),
    ],
)
def test_an_edit_beneath_the_symbol_marks_its_fact_until_it_is_reverted(shop, path, old, new, mark):
    id = shop.remember(STUDENTS, "total")
    shop.edit(path, old, new)
    assert shop.mark(id) == mark
    shop.write(SHOP)
    assert shop.mark(id) == "holds"


DEFAULTS = {
    "python": ("a.py", "class Client:\n    def __init__(self):\n        self.retries = 3\n\n    def send(self):\n        return call(self.retries)\n"),
    "go": ("a.go", "package a\ntype Client struct{ retries int }\nfunc New() *Client {\n\treturn &Client{retries: 3}\n}\nfunc (c *Client) send() { call(c.retries) }\n"),
    "rust": ("src/lib.rs", "struct Client { retries: u8 }\nimpl Default for Client {\n    fn default() -> Self { Client { retries: 3 } }\n}\nimpl Client {\n    fn send(&self) { call(self.retries) }\n}\n"),
    "java": ("Client.java", "class Client {\n  int retries = 3;\n  void send() { call(retries); }\n}\n"),
    "typescript": ("a.ts", "export class Client {\n  #retries = 3\n  send() { call(this.#retries) }\n}\n"),
}  # fmt: skip


@pytest.mark.parametrize("language", DEFAULTS)
def test_a_default_that_the_symbol_reads_is_evidence(make_repo, language):
    path, code = DEFAULTS[language]
    repo = make_repo({path: code})
    id = repo.remember("A request is retried three times.", "send")
    repo.edit(path, "3", "5")
    assert repo.mark(id) == "changed"


def test_a_helper_that_only_moves_or_is_hidden_marks_nothing_and_one_that_goes_does(shop):
    id = shop.remember(STUDENTS, "total")
    shop.write({"prices.py": None, "money.py": SHOP["prices.py"]})
    shop.edit("cart.py", "from prices", "from money")
    assert shop.mark(id) == "holds"
    forget(shop.now(), Forget(ref="adjusted"))
    assert shop.mark(id) == "holds"
    shop.write({"money.py": "def label(cart):\n    return cart.name.title()\n"})
    assert shop.mark(id) == "changed"


def test_a_copy_elsewhere_does_not_stand_in_for_a_constant(make_repo):
    repo = make_repo(SHOP | {"old/limits.py": SHOP["limits.py"]})
    id = repo.remember(STUDENTS, "total")
    repo.edit("limits.py", "50", "5")
    assert repo.mark(id) == "changed"


def test_an_edit_in_a_worktree_marks_the_fact_there_alone(shop):
    id, side = shop.remember(STUDENTS, "total"), shop.worktree()
    assert (shop.mark(id), side.mark(id)) == ("holds", "holds")
    side.edit("prices.py", "0.85", "0.9")
    assert (side.mark(id), shop.mark(id), side.mark(id)) == ("changed", "holds", "changed")


SETTINGS = "server:\n  port: 8080\n  workers: 4\ncache:\n  expiry: 300\n  size: 64\nlogging:\n  level: info\n"
ROUTES = "app.get('/a', (req, res) => {\n  res.status(200);\n  res.end();\n});\n\napp.get('/b', (req, res) => {\n  res.send(1);\n});\n"


@pytest.mark.parametrize(
    ("text", "link", "old", "new", "mark"),
    [
        ("Cached pages expire after five minutes.", "app.yaml", "300", "60", "changed"),
        ("Cached pages expire after five minutes.", "app.yaml", "info", "debug", "nearby"),
        ("Cached pages expire after five minutes.", "app.yaml", "300", "300  # seconds", "nearby"),
        ("Ask Operations before touching this.", "app.yaml", "info", "debug", "changed"),
        ("Ask Operations before touching this.", "app.yaml:3", "workers: 4", "workers: 8", "changed"),
        ("Ask Operations before touching this.", "app.yaml:3", "8080", "80", "nearby"),
        ("This answers without a body.", "routes.js:2", "res.end();", "res.end('ok');", "changed"),
        ("This answers without a body.", "routes.js:2", "  res.end();", "  log();\n  res.end();", "changed"),
        ("This answers without a body.", "routes.js:2", "send(1)", "send(2)", "nearby"),
    ],
)
def test_a_fact_about_a_file_watches_what_it_speaks_of_or_else_the_file(make_repo, text, link, old, new, mark):
    repo = make_repo({"app.yaml": SETTINGS, "routes.js": ROUTES})
    id = repo.remember(text, link)
    repo.edit(link.partition(":")[0], old, new)
    assert repo.mark(id) == mark


def test_statements_that_are_just_alike_are_told_apart(make_repo):
    rows = "".join(f"  - {{ target: {target}, os: ubuntu }}\n" for target in ("arm", "intel", "mips"))
    repo = make_repo({"ci.yml": f"token: FIRST\n{SETTINGS}matrix:\n{rows}"})
    id = repo.remember("Everything is built on ubuntu.", "ci.yml")
    repo.edit("ci.yml", "FIRST", "SECOND")
    assert repo.mark(id) == "nearby"


def test_a_caller_without_a_checkout_sees_the_marks_of_the_branch_that_is_checked_out(shop):
    shop.git("switch", "-qc", "work")
    writer = as_it_is_now(shop.brain, Asker(sources=["shop"]))
    remember(writer, Remember(text=STUDENTS, links=["total"], project="shop"))
    shop.edit("prices.py", "0.85", "0.9")
    [fact] = list_facts(as_it_is_now(shop.brain, Asker(has_edited=True)), FactFilter())["facts"]
    assert fact["changed"] and "branch" not in fact


def test_a_file_that_is_renamed_keeps_its_evidence_and_one_that_is_replaced_does_not(shop):
    id = shop.remember(STUDENTS, "prices.py")
    shop.write({"prices.py": None, "lib/money.py": SHOP["prices.py"].replace(".title()", ".upper()")})
    assert shop.mark(id) == "nearby"
    shop.write({"lib/money.py": "def other():\n    pass\n"})
    assert shop.mark(id) == "changed"


def test_the_reply_shows_what_is_watched_and_the_difference_names_the_helper(shop):
    reply = remember(shop.now(), Remember(text=STUDENTS, links=["total"], project="shop"))
    watched = [(each["file"], each["start"], each["end"]) for each in reply["watched"]]
    assert watched == [("cart.py", 5, 7), ("prices.py", 8, 9), ("limits.py", 1, 1)]
    shop.edit("prices.py", "0.85", "0.9")
    shop.edit("prices.py", ".title()", ".upper()")
    compared = compare(shop.now(), Compare(ref=reply["id"]))
    [difference] = compared["differences"]
    assert (difference["name"], compared["nearby"]) == ("adjusted", ["label"])
    assert "-        price = price * 0.85\n+        price = price * 0.9" in difference["diff"]


def test_erasing_a_helper_reaches_the_lines_that_a_fact_kept_of_it(shop):
    id = shop.remember(STUDENTS, "total")
    shop.edit("prices.py", "0.85", "0.9")
    confirm(shop.now(), Confirm(ref=id))
    shop.brain.writer.flush()
    assert files_holding(shop.brain, "price * 0.85")
    forget(shop.now(), Forget(ref="adjusted", permanent=True))
    assert files_holding(shop.brain, "price * 0.85") == files_holding(shop.brain, "is_student") == []


def test_nearby_fills_no_queue_and_confirming_clears_it_for_both_versions(shop):
    id = shop.remember(STUDENTS, "total")
    shop.edit("prices.py", ".title()", ".upper()")
    assert [list_facts(shop.now(), FactFilter(**{name: True}))["total"] for name in ("marked", "nearby")] == [0, 1]
    assert confirm(shop.now(), Confirm(ref=id))["was_changed"]
    assert shop.mark(id) == "holds"
    shop.write(SHOP)
    assert shop.mark(id) == "holds"


def said_at_the_stop(repo, path, old, new):
    moment = {"source": "shop", "session": "one"}
    on_prompt(repo.now(), Prompt(text="go on", **moment))
    on_tool(repo.now(), ToolUse(read=[path], **moment))
    repo.edit(path, old, new)
    on_tool(repo.now(), ToolUse(written=[path], edited=True, **moment))
    return on_stop(repo.now(), Stop(asks=True, **moment))


def test_the_stop_and_the_check_list_what_an_edit_marks_from_beneath(shop):
    id = shop.remember(STUDENTS, "total")
    assert [fact["id"] for fact in check(shop.now(), Check(refs=["adjusted"]))["facts"]] == [id]
    told = said_at_the_stop(shop, "prices.py", "0.85", "0.9")
    assert told["cited"] == [id] and "`adjusted`" in told["text"] and "+        price = price * 0.9" in told["text"]
    assert [(fact["id"], fact["changed"]) for fact in check(shop.now(), Check())["facts"]] == [(id, True)]


def test_of_the_nearby_facts_only_the_likely_ones_are_listed_and_only_once(shop):
    likely = shop.remember("A student's price is lower.", "total")
    shop.remember("Nobody may order on Sundays.", "total")
    assert said_at_the_stop(shop, "prices.py", "write(cents, currency)", "write(cents)")["cited"] == [likely]
    assert [(fact["id"], fact["nearby"]) for fact in check(shop.now(), Check())["facts"]] == [(likely, True)]
    assert said_at_the_stop(shop, "prices.py", "ledger.touch", "ledger.poke")["cited"] == []


def test_a_fact_from_another_branch_has_that_one_mark(shop):
    side = shop.worktree()
    side.write({"new.py": "def refund():\n    return 1\n"})
    side.edit("cart.py", "return 1", "return 2")
    writer = side.now()
    writer = writer.acting_for(writer.caller._replace(branch="side"))
    remember(writer, Remember(text="Refunds are manual.", links=["refund", "unrelated"], project="shop"))
    [fact] = list_facts(shop.now(), FactFilter())["facts"]
    assert (fact["branch"], fact["stale"], fact["changed"], fact["nearby"]) == ("side", False, False, False)


def test_a_fact_about_settings_that_has_few_of_their_words_does_not_watch_all_of_them(shop):
    dependencies = "".join(f'crate{number} = "1.{number}"\n' for number in range(40))
    shop.write({"Cargo.toml": f"[dependencies]\n{dependencies}\n[profile.release]\nlto = true\nstrip = true\n"})
    id = shop.remember("Release binaries have their symbols removed, so profiles are unreadable.", "Cargo.toml")
    assert said_at_the_stop(shop, "Cargo.toml", '"1.7"', '"2.7"')["text"] == ""
    assert shop.mark(id) == "nearby"
    shop.edit("Cargo.toml", "strip = true", "strip = false")
    assert shop.mark(id) == "changed"


def test_an_edit_of_a_long_symbol_lists_only_the_nearby_facts_that_have_the_edits_words(shop):
    fields = "".join(f"    option_{word} = {number}\n" for number, word in enumerate("abcdefghijklmnopqrstuvwxyz"))
    options = f"class Options:\n    colour = 1\n{fields}    worker_cores = 4\n\n\n"
    shop.write({"options.py": options + "def workers():\n    return min(64, cores(Options()))\n"})
    id = shop.remember("There are at most 64 workers, however many cores it has.", "workers")
    assert said_at_the_stop(shop, "options.py", "colour = 1", "colour = 2")["text"] == ""
    assert shop.mark(id) == "nearby"
