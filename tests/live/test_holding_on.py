"""Facts follow their code, and are marked when what they were written about changes."""

import pytest

from synaptide.facts.confirming import confirm
from synaptide.facts.forgetting import forget, restore
from synaptide.facts.remembering import remember
from synaptide.questions.differences import compare
from synaptide_schema.api.code import Compare
from synaptide_schema.api.facts import Remember
from synaptide_schema.api.finding import Confirm
from synaptide_schema.api.forgetting import Forget, Restore
from synaptide_schema.errors import Ambiguous, NotFound

SEND = '''def send_to(location, headers):
    """Answers with a redirect."""
    def status():
        return 302
    headers["Location"] = location.strip()
    return Response(status(), headers=headers, body="moved")
'''
WEB = f"""import os

MAX_HOPS = 20


{SEND}

class Session:
    def close(self):
        self.pool.drain(timeout=5)
"""
AT_FIRST = "web/redirects.py send_to()"


@pytest.fixture
def repo(make_repo):
    return make_repo({"web/redirects.py": WEB, "web/pool.py": "def close():\n    pass\n"})


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        ("302", "303", "changed"),
        ("def send_to", "@cached\ndef send_to", "changed"),
        ("Answers with", "Gives", "holds"),
        ('"Location"] =', "'Location']  =", "holds"),
        ("import os", "import os\nimport re", "holds"),
        ("timeout=5", "timeout=6", "holds"),
    ],
)
def test_a_fact_about_a_function_is_marked_by_its_code_alone(repo, old, new, state):
    fact = repo.remember("Browsers may repeat a POST after this.", "send_to")
    repo.edit("web/redirects.py", old, new)
    assert repo.state(fact) == (state, AT_FIRST)
    repo.git("checkout", ".")
    assert repo.state(fact) == ("holds", AT_FIRST)


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [("= 20", "= 30", "changed"), ("import os", "import os\nimport re", "holds"), ("302", "303", "holds")],
)
def test_a_fact_about_a_file_is_marked_by_the_lines_that_it_points_to(repo, old, new, state):
    fact = repo.remember("We give up after 20 hops.", "web/redirects.py")
    repo.edit("web/redirects.py", old, new)
    assert repo.state(fact)[0] == state


def test_the_difference_is_shown_until_the_fact_is_confirmed(repo):
    fact = repo.remember("It answers 302.", "send_to")
    repo.edit("web/redirects.py", "302", "303")
    (difference,) = compare(repo.now(), Compare(ref=fact))["differences"]
    assert "-        return 302\n+        return 303" in difference["diff"]
    confirm(repo.now(), Confirm(ref=fact))
    assert compare(repo.now(), Compare(ref=fact))["differences"] == []


def test_a_link_follows_a_file_a_class_and_a_function(repo):
    function, method = repo.remember("One.", "send_to"), repo.remember("Two.", "Session.close")
    repo.git("mv", "web/redirects.py", "moves.py")
    assert repo.state(function) == ("holds", "moves.py send_to()")
    repo.edit("moves.py", "send_to", "redirect")
    repo.edit("moves.py", "Session", "Visit")
    # The name of a function this short is much of what it says, so the fact is marked.
    assert repo.state(function) == ("changed", "moves.py redirect()")
    assert repo.state(method) == ("holds", "moves.py .close()")


@pytest.mark.parametrize("order", [1, -1], ids=["cut first", "pasted first"])
def test_a_function_that_is_moved_in_two_saves_is_followed(repo, order):
    fact = repo.remember("One.", "send_to")
    for save in [{"web/redirects.py": WEB.replace(SEND, "")}, {"web/sending.py": SEND}][::order]:
        repo.write(save)
        repo.now()
    assert repo.state(fact) == ("holds", "web/sending.py send_to()")


def test_in_doubt_it_is_no_rename(repo):
    fact = repo.remember("One.", "send_to")
    twins = {f"{name}.py": SEND.replace("send_to", name) for name in ("north", "south")}
    repo.write({"web/redirects.py": WEB.replace(SEND, ""), **twins})
    assert repo.state(fact) == ("stale",)


@pytest.mark.parametrize("saved", ["", WEB[:60], "def broken(:\n" + WEB, None], ids=["empty", "cut", "broken", "gone"])
def test_a_half_written_file_costs_no_link(repo, saved):
    fact = repo.remember("One.", "send_to")
    repo.write({"web/redirects.py": saved})
    repo.now()
    repo.write({"web/redirects.py": WEB})
    assert repo.state(fact) == ("holds", AT_FIRST)


def test_a_forgotten_fact_is_marked_on_its_return(repo):
    fact = repo.remember("It answers 302.", "send_to")
    forget(repo.now(), Forget(ref=fact))
    repo.edit("web/redirects.py", "302", "303")
    restore(repo.now(), Restore(ref=fact))
    assert repo.state(fact) == ("changed", AT_FIRST)


def test_refs_as_people_write_them(repo):
    for ref in ("send_to", "send_to()", "web/redirects.py::send_to", "redirects.py:10", "web.redirects.send_to"):
        assert repo.symbol(ref)["name"] == "send_to", ref
    assert repo.symbol("Session.close")["file"] == "web/redirects.py"
    with pytest.raises(Ambiguous, match=r"web/pool\.py:1"):
        repo.symbol("close")
    with pytest.raises(NotFound):
        repo.symbol("web/pool.py::send_to")


def test_a_fact_is_linked_to_what_it_names_beyond_doubt(repo):
    assert repo.state(repo.remember("MAX_HOPS is what browsers allow.")) == ("holds", "web/redirects.py MAX_HOPS")
    assert repo.state(repo.remember("Never call close() twice in one session.")) == ("holds",)


@pytest.mark.parametrize("permanent", [False, True])
def test_a_forgotten_symbol_stays_out_through_edits_and_moves(repo, permanent):
    forget(repo.now(), Forget(ref="send_to", permanent=permanent))
    for change in (lambda: repo.edit("web/redirects.py", "moved", "away"), lambda: repo.git("mv", "web", "site")):
        change()
        with pytest.raises(NotFound):
            repo.symbol("send_to")
        assert "Location" not in (text := repo.symbol("redirects.py")["text"]) and "MAX_HOPS" in text


def test_an_erased_symbol_is_in_no_file_of_the_data_folder(repo):
    repo.remember("It holds the redirects, with their Location.", "web/redirects.py")
    forget(repo.now(), Forget(ref="send_to", permanent=True))
    repo.edit("web/redirects.py", "= 20", "= 30")
    repo.now().writer.flush()
    stored = b"".join(file.read_bytes() for file in repo.brain.folder.path.rglob("*") if file.is_file())
    assert b"MAX_HOPS" in stored and b"location.strip" not in stored and b"send_to" not in stored


def test_a_fact_that_waits_for_its_symbol_outlasts_a_restart(make_repo, make_brain):
    repo = make_repo({"tax.py": (whole := "def add_vat(net):\n    return net * 1.2\n")})
    fact = repo.remember("It is a fifth.", "add_vat")
    repo.write({"tax.py": "x = 1\n"})
    assert repo.state(fact) == ("stale",)
    repo.brain = make_brain()
    repo.write({"tax.py": whole})
    assert repo.state(fact) == ("holds", "tax.py add_vat()")


def test_a_name_means_the_symbol_before_a_facts_key_and_is_in_doubt_beside_a_script(make_repo):
    repo = make_repo({"tax.py": "def add_vat():\n    pass\n\n\ndef lint():\n    pass\n", "scripts/lint": "ruff .\n"})
    remember(repo.now(), Remember(text="It is a fifth.", key="add_vat", project="shop"))
    assert repo.state(repo.remember("It rounds.", "add_vat")) == ("holds", "tax.py add_vat()")
    assert repo.symbol("add_vat")["file"] == "tax.py"
    with pytest.raises(Ambiguous):
        repo.symbol("lint")


def test_confirming_in_a_worktree_leaves_the_main_checkout_unmarked(make_repo):
    main = make_repo({"tax.py": "def add_vat(net):\n    return net * 1.2\n"})
    fact, side = main.remember("It takes the net price.", "add_vat"), main.worktree()
    side.edit("tax.py", "1.2", "1.3")
    assert confirm(side.now(), Confirm(ref=fact))["was_changed"]
    assert side.state(fact)[0] == main.state(fact)[0] == "holds"


def test_a_symbol_that_a_syntax_error_hides_is_said_to_be_hidden(make_repo):
    repo = make_repo({"tax.py": "def first(a: str = (\n    return a\n\n\ndef add_vat(net):\n    return net\n"})
    with pytest.raises(NotFound, match=r"tax\.py has that name and a syntax error"):
        repo.symbol("add_vat", source="shop")


@pytest.mark.parametrize(("content", "state"), [("a==1\n", ("holds", "dev.lock dev.lock")), ("b==2\n", ("stale",))])
def test_a_fact_follows_a_lock_file_that_is_renamed_but_not_one_that_is_replaced(make_repo, content, state):
    repo = make_repo({"requirements.lock": "a==1\n", "app.py": "X = 1\n"})
    fact = repo.remember("Only the bot updates this.", "requirements.lock")
    repo.write({"requirements.lock": None, "dev.lock": content})
    assert repo.state(fact) == state
    repo.write({"dev.lock": "a==3\n"})
    assert repo.state(fact) == state
