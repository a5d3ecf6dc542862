import json
import os
import subprocess

import pytest

from live.disk import files_holding
from service import node, run_command
from synaptide.facts.confirming import confirm
from synaptide.facts.forgetting import forget
from synaptide_adapters.git.source_tree import read_files
from synaptide_schema.api.finding import Confirm
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.entries import SymbolText

CODE = """import stripe

def charge(card):
    return stripe.pay(card, idempotency_key=card.nonce)

@audited
def refund(card):
    return stripe.undo(card)
"""


def symbols(shift=0):
    places = {"charge": 3, "refund": 7}
    return [node(name, file="pay.py", source_location=f"L{line + shift}") for name, line in places.items()]


@pytest.fixture
def learn(wordy, tmp_path):
    (project := tmp_path / "project").mkdir()

    def save_and_sync(code, shift=0, saved_at=None, nodes=None):
        (project / "pay.py").write_bytes(code.encode())
        if saved_at:
            os.utime(project / "pay.py", (saved_at, saved_at))
        wordy.sync("s", symbols(shift) if nodes is None else nodes, path=str(project))

    return save_and_sync


def revision(memory):
    with memory.brain.reading() as view:
        return view.record.revision


def test_a_symbol_is_found_by_its_body_and_shown_with_line_numbers(wordy, learn):
    learn(CODE)
    [hit] = wordy.search("nonce")["hits"]
    assert hit["id"] == "s:charge" and hit["snippet"] == {"line": 3, "text": "\n".join(CODE.split("\n")[2:4])}
    assert "snippet" not in wordy.search("nonce", snippets=False)["hits"][0]
    assert "> 4:     return stripe.pay(" in wordy.brief("nonce")["text"]
    before = revision(wordy)
    learn("\ufeff" + CODE.replace("\n", "\r\n"))
    assert revision(wordy) == before


def test_a_fact_is_changed_by_an_edit_to_its_symbol_until_confirmed(wordy, learn):
    learn(CODE)
    fact = wordy.remember("Legal signed this off.", links=["s:charge"], at="2020-01-01")

    def is_changed():
        return wordy.hits("legal")[fact]["changed"]

    learn("\n\n" + CODE.replace("undo", "reverse").replace("audited", "logged"), shift=2)
    assert not is_changed()
    learn(CODE.replace("nonce", "id"))
    assert is_changed() and "[changed" in wordy.brief("legal")["text"] and wordy.ids("nonce") == []
    learn(CODE)
    assert not is_changed()
    learn(CODE.replace("nonce", "id"))
    assert confirm(wordy.brain, Confirm(ref=fact))["was_changed"] and not is_changed()


def test_replacing_a_changed_fact_clears_its_mark(wordy, learn):
    learn(CODE)
    fact = wordy.remember("Legal signed this off.", key="legal", links=["s:charge"], at="2020-01-01")
    learn(CODE.replace("nonce", "id"))
    wordy.remember("Legal signed it off again.", key="legal", links=["s:charge"], replace=True)
    assert not wordy.hits("legal")[fact]["changed"]


def test_a_fact_written_after_the_edit_is_not_changed_by_the_next_sync(wordy, learn):
    learn(CODE)
    fact = wordy.remember("Legal signed this off.", links=["s:charge"])
    learn(CODE.replace("nonce", "id"), saved_at=1e9)
    assert not wordy.hits("legal")[fact]["changed"]


def test_a_symbol_is_found_by_its_name_in_a_file_that_is_newer_than_its_graph(wordy, learn):
    learn(CODE)
    fact = wordy.remember("Legal signed this off.", links=["s:charge"], at="2020-01-01")
    learn("x = 1\n" * 30 + CODE)
    assert not wordy.hits("legal")[fact]["changed"]
    assert wordy.hits("nonce")["s:charge"]["snippet"] == {"line": 33, "text": "\n".join(CODE.split("\n")[2:4])}


def test_an_erased_symbol_stays_out_under_another_name(wordy, learn):
    learn(CODE)
    forget(wordy.brain, Forget(ref="s:charge", permanent=True))
    renamed = [node("billquorvath", file="pay.py", source_location="L3"), symbols()[1]]
    for _ in range(2):
        learn(CODE.replace("charge", "billquorvath").replace("undo", "reverse"), nodes=renamed)
        assert wordy.ids("nonce") == [] and wordy.ids("reverse") == ["s:refund"]
        assert files_holding(wordy.brain, "billquorvath") == []


def test_a_comment_in_a_snapshots_symbol_puts_no_fact_in_doubt(wordy, learn):
    learn(CODE)
    fact = wordy.remember("Legal signed this off.", links=["s:charge"], at="2020-01-01")
    learn(CODE.replace("nonce)", "nonce)  # Sent once."))
    assert not wordy.hits("legal")[fact]["changed"]


def test_the_text_of_a_forgotten_or_deleted_symbol_goes_with_it(wordy, learn):
    learn(CODE)
    forget(wordy.brain, Forget(ref="s:refund", permanent=True))
    learn(CODE)
    assert wordy.ids("undo") == []
    assert not [
        path for path in wordy.brain.folder.path.rglob("*.*") if path.is_file() and b"undo(" in path.read_bytes()
    ]
    learn(CODE, nodes=[])
    with wordy.brain.reading() as view:
        assert not view.all(SymbolText) and not view.record.parked


def test_a_file_does_not_take_over_the_text_of_a_symbol_that_was_forgotten_for_good(wordy, learn):
    nodes = [node("file", "pay.py", file="pay.py", source_location="L1"), *symbols()]
    learn(CODE, nodes=nodes)
    forget(wordy.brain, Forget(ref="s:charge", permanent=True))
    learn(CODE, nodes=nodes)
    assert wordy.ids("nonce") == [] and wordy.hits("import")["s:file"]["snippet"]["text"] == "import stripe"


def test_a_folder_outside_the_roots_is_not_read(wordy, tmp_path_factory):
    (outside := tmp_path_factory.mktemp("outside")).joinpath("pay.py").write_text(CODE)
    wordy.sync("s", symbols(), path=str(outside))
    assert wordy.ids("nonce") == []


@pytest.mark.parametrize("is_repository", [True, False])
def test_only_a_projects_own_unignored_text_files_are_read(tmp_path, is_repository):
    project = tmp_path / "project"
    files = {"a.py": "a", "sub/b.py": "b", ".gitignore": "*.env\n", "sub/.gitignore": "built/\n", "x.env": "secret"}
    for path, text in (files | {"sub/built/c.py": "c", "../out.py": "secret", "blob": "\0"}).items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_text(text)
    (project / "out.py").symlink_to(tmp_path / "out.py")
    (project / "env.py").symlink_to(project / "x.env")
    if is_repository:
        subprocess.run(["git", "init", "-q", project], check=True)
    asked = ["a.py", "sub/b.py", "x.env", "env.py", "sub/built/c.py", "out.py", "../out.py", str(tmp_path / "out.py")]
    asked += ["blob", "sub", "missing", ".git/config"]
    assert [file.path for file in read_files(project, asked)] == ["a.py", "sub/b.py"]


def test_the_cli_sends_the_text_to_a_service_that_cannot_read_it(service, tmp_path):
    project = tmp_path / "shop"
    (project / "graphify-out").mkdir(parents=True)
    (project / "graphify-out/graph.json").write_text(json.dumps({"nodes": symbols(), "links": []}))

    def run(*arguments):
        done = run_command(*arguments, "--url", service.url, cwd=project, data=tmp_path / "unused")
        assert done.returncode == 0, done.stderr
        return done.stdout

    (project / "pay.py").write_text(CODE)
    run("learn")
    fact = service.client.remember("Legal signed this off.", links=["shop:charge"], at="2020-01-01")["id"]
    (project / "pay.py").write_text(CODE.replace("card.nonce", "card.id"))
    run("learn")
    brief = run("ask", "charge")
    assert "> 4:     return stripe.pay(card, idempotency_key=card.id)" in brief and "[changed" in brief
    assert fact in run("facts", "--changed") and service.node(fact)["changed"]
    assert run("confirm", fact) == f"Confirmed {fact}.\n"
    assert "links +" in run("search", "charge", "--why")


def test_the_symbols_of_a_minified_line_do_not_each_keep_all_of_it(wordy, learn):
    names = [f"f{number}" for number in range(50)]
    code = "".join(f"function {name}(){{return nonce}}" for name in names)
    learn(code, nodes=[node(name, file="pay.py", source_location="L1") for name in names])
    assert wordy.ids("nonce") == [] and wordy.ids("f7")[0] == "s:f7"


def test_a_file_with_no_lines_of_its_own_has_no_snippet(wordy, learn):
    learn("def charge(card):\n    pass\n", nodes=[node("pay", "pay.py", "pay.py", source_location="L1")])
    assert "snippet" not in wordy.hits("pay.py")["s:pay"]
