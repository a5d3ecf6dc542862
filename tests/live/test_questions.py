"""A symbol in one call, outlines, and what a change reaches."""

import pytest

from synaptide.briefs.selecting import context
from synaptide.questions.checking import check
from synaptide.questions.dangling import names_defined_in
from synaptide.questions.outlines import outline
from synaptide_schema.api.code import Check, Survey
from synaptide_schema.api.finding import Context

FILES = {
    "shop/tax.py": "RATE = 1.2\n\n\ndef add_vat(net):\n    return cents(net * RATE)\n\n\ndef cents(x):\n    return x\n",
    "shop/cart.py": """from shop.tax import add_vat


class Cart:
    def total(self):
        return add_vat(self.net)

    def get(self, name):
        return name
""",
    "shop/mail.py": "def receipt(basket):\n    return basket.total(), basket.get('name')\n",
    "shop/about.py": "def version():\n    return 1\n",
    "tests/test_cart.py": "from shop.cart import Cart\n\n\ndef test_total():\n    cart = Cart()\n    cart.total()\n",
}


@pytest.fixture
def repo(make_repo):
    return make_repo(FILES)


def names(entries):
    return [entry["name"] for entry in entries]


def test_a_symbol_comes_with_its_callers_callees_tests_and_facts(repo):
    fact = repo.remember("VAT is rounded per line.", "add_vat")
    reply = repo.symbol("add_vat")
    assert (reply["start"], reply["end"], reply["text"]) == (4, 5, "def add_vat(net):\n    return cents(net * RATE)")
    assert [(each["file"], each["line"], each["code"]) for each in reply["callers"]] == [
        ("shop/cart.py", 6, "return add_vat(self.net)")
    ]
    assert names(reply["callees"]) == ["cents"]
    assert [(each["name"], each["through"]) for each in reply["tests"]] == [("test_total", ["Cart.total"])]
    assert ([each["id"] for each in reply["facts"]], reply["incomplete"]) == ([fact], [])


def test_a_call_on_an_object_of_unknown_type_is_marked_or_owned_up_to(repo):
    total = repo.symbol("Cart.total")
    assert [(each["name"], each["resolved"]) for each in total["callers"]] == [("test_total", True), ("receipt", False)]
    assert "(by name)" in total["markdown"]
    get = repo.symbol("Cart.get")
    assert get["callers"] == [] and "shop/mail.py" in get["incomplete"][0]


def test_an_answer_that_is_cut_says_so(repo):
    repo.write({"long.py": "def long():\n" + "    step()\n" * 100})
    assert "cut after line 18" in repo.symbol("long", budget=200)["markdown"]
    assert "The list of callers is cut after the first 1." in repo.symbol("Cart.total", limit=1)["markdown"]


def test_an_outline_puts_the_central_first_and_keeps_its_budget(repo):
    files = [each["file"] for each in outline(repo.now(), Survey())["files"]]
    assert files[0] == "shop/tax.py" and set(files) == set(FILES)
    short = outline(repo.now(), Survey(path="shop", budget=300))
    assert len(short["markdown"]) <= 300 and short["incomplete"]
    assert all(each["file"].startswith("shop/") for each in short["files"])


def test_the_uncommitted_change_reaches_code_tests_and_facts(repo):
    fact = repo.remember("The RATE is 1.2.")
    assert check(repo.now(), Check())["changed"] == []
    repo.edit("shop/tax.py", "1.2", "1.3")
    reply = check(repo.now(), Check())
    assert [names(reply[part]) for part in ("changed", "reached", "tests")] == [
        ["RATE"],
        ["add_vat", "Cart.total"],
        ["test_total"],
    ]
    assert [(each["id"], each["changed"]) for each in reply["facts"]] == [(fact, True)]


def test_a_removed_name_that_is_still_used_is_reported(repo):
    repo.edit("shop/tax.py", "def add_vat", "def with_vat")
    assert check(repo.now(), Check())["dangling"] == {"add_vat": ["shop/cart.py"]}


def test_imports_that_a_move_left_behind_are_reported(make_repo):
    tax, cart = "def add_vat(net):\n    return net\n", "from shop.tax import add_vat\n\nadd_vat(1)\n"
    repo = make_repo({"shop/tax.py": f"RATE = 1\n\n\n{tax}", "shop/cart.py": cart})
    repo.write({"shop/tax.py": "RATE = 1\n", "shop/vat.py": tax})
    assert check(repo.now(), Check())["dangling"] == {"add_vat": ["shop/cart.py"]}
    repo.edit("shop/cart.py", "shop.tax", "shop.vat")
    assert check(repo.now(), Check())["dangling"] == {}
    repo.commit()
    repo.git("mv", "shop/vat.py", "shop/duty.py")
    assert check(repo.now(), Check())["dangling"] == {"shop/vat.py": ["shop/cart.py"]}


def test_a_renamed_method_dangles_though_another_type_has_its_name(make_repo):
    types = "package a\ntype Tx struct{}\ntype DB struct{}\nfunc (Tx) grow() {}\n"
    other, user = "package a\nfunc (d DB) grow() { d.grow() }\n", "package a\nfunc f(t Tx) { t.grow() }\n"
    repo = make_repo({"tx.go": types, "db.go": other, "use.go": user})
    repo.commit()
    repo.edit("tx.go", "grow", "enlarge")
    assert check(repo.now(), Check())["dangling"] == {"grow": ["use.go"]}


@pytest.mark.parametrize(
    ("files", "line"),
    [
        (
            {"Tx.java": "class Tx {\n%s}\n", "Use.java": "class Use {\n  void f(Tx t) { t.grow(); }\n}\n"},
            "  public static <T> Map<T, int[]> grow() { return null; }\n",
        ),
        (
            {"tx.go": "package a\ntype Tx interface {\n%s}\n", "use.go": "package a\nfunc f(t Tx) { t.grow(1) }\n"},
            "\tgrow(size int) (int, error)\n",
        ),
    ],
)
def test_a_removed_method_that_has_no_keyword_dangles(make_repo, files, line):
    definer, user = files
    repo = make_repo(files | {definer: files[definer] % line})
    repo.edit(definer, line, "")
    assert check(repo.now(), Check())["dangling"] == {"grow": [user]}


def test_a_call_is_not_taken_for_a_definition():
    calls = ["\treturn grow(n);", "\tgrow(n)", "\tgrow()", "\tif grow() {", "\tprint(not n)", "  Tx t = grow();"]
    calls += ["  throw new Error();", "  Tx t(1);", "SELECT now();", "Call grow() first.", "\tgrow(n) if n else 0"]
    calls.append("<a> " * 125)  # This must not be tried as every possible series of type parameters.
    assert names_defined_in(calls) == set()
    assert names_defined_in(["  int size();", "  void add(final Line line,", "\tPut(k, v []byte)"]) == {
        "size",
        "add",
        "Put",
    }


def test_a_heading_counts_only_what_belongs_under_it(make_repo):
    callers = "".join(f"def use_{number}():\n    add_vat()\n" for number in range(3))
    tests = "from tax import add_vat\n" + callers.replace("use_", "test_") + "def test_more():\n    add_vat()\n"
    repo = make_repo({"tax.py": f"def add_vat():\n    pass\n{callers}", "test_tax.py": tests})
    markdown = repo.symbol("add_vat", limit=3)["markdown"]
    assert "## Called by\n" in markdown
    assert "## Tests that reach it (showing 3 of 4)\n" in markdown
    assert "## Called by (showing 2 of 3)\n" in repo.symbol("add_vat", limit=2)["markdown"]


def test_an_import_of_the_standard_library_does_not_dangle(make_repo):
    repo = make_repo({"shop/__init__.py": "", "shop/logging.py": "LEVEL = 1\n", "shop/cart.py": "import logging\n"})
    repo.commit()
    repo.git("mv", "shop/logging.py", "shop/logs.py")
    assert check(repo.now(), Check())["dangling"] == {}


def test_a_fact_that_answers_is_told_though_much_code_outranks_it(make_repo):
    code = "def default_timeout_{0}(timeout):\n    'The default timeout.'\n    return default_timeout_0(timeout)\n"
    repo = make_repo({f"timeout_{n}.py": code.format(n) for n in range(30)})
    fact = repo.remember("We agreed with operations that five seconds is the right default for any timeout.")
    assert fact in context(repo.now(), Context(query="what is the default timeout"))["text"]


def test_blocks_count_as_tests_but_helpers_and_settings_do_not(make_repo):
    files = {
        "lib/tax.rb": "def add_vat(net); end\n",
        "test/cart_test.rb": "class CartTest\n  test 'adds vat' do\n    add_vat(1)\n  end\nend\n",
        "test/till_test.rb": "class TillTest\n  def setup; add_vat(1); end\n  def make; add_vat(1); end\nend\n",
        "spec/tax_spec.rb": "RSpec.describe 'tax' do\n  it { add_vat(1) }\nend\n",
        "test/test_helper.rb": "add_vat(1)\n",
        "test/app/config/production.rb": "add_vat(1)\n",
    }
    tests = check(make_repo(files).now(), Check(refs=["add_vat"]))["tests"]
    assert [(each["name"], each.get("through")) for each in tests] == [
        ("spec/tax_spec.rb", None),
        ("CartTest", None),
        ("TillTest", ["TillTest.setup"]),
    ]


def test_a_private_helper_is_neither_listed_nor_run_as_a_test(make_repo):
    test = """class ATest {
  private void make() { new A().grow(); }
  private void testAll() { make(); }
  @MultiLocaleTest void works() { testAll(); }
}
"""
    repo = make_repo({"pom.xml": "<project/>", "A.java": "class A { void grow() {} }", "src/test/ATest.java": test})
    reply = check(repo.now(), Check(refs=["A.grow"]))
    assert (names(reply["tests"]), reply["test_commands"]) == (["ATest.works"], ["mvn test '-Dtest=ATest#works'"])


def test_an_answer_names_the_overloads_whose_callers_it_lists_too(make_repo):
    repo = make_repo({"A.java": "class A {\n  void grow() {}\n  void grow(int n) {}\n  void f() { grow(1); }\n}\n"})
    note = "This name is also defined as `void grow(int n)` at line 3. The callers and tests that are listed are those"
    assert f"{note} of all overloads." in repo.symbol("A.java:2")["incomplete"]
    assert "overloads" not in repo.symbol("A.f")["markdown"]


@pytest.mark.parametrize("form", ["alias %s %s", "alias :%s :%s", "alias_method :%s, :%s", "alias_method(:%s, :%s)"])
def test_a_ruby_alias_uses_the_method_that_it_names_second(make_repo, form):
    alias = form % ("verify", "check!")
    repo = make_repo({"a.rb": f"class A\n  def check!; end\n  def verify; end\n  {alias}\nend\n"})
    assert [(each["name"], each["line"]) for each in repo.symbol("check!")["callers"]] == [("A", 4)]
    assert repo.symbol("verify")["callers"] == []
