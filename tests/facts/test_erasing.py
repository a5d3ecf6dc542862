"""What is forgotten for good stays out, however it could come back."""

import gzip
import json

import pytest

from service import changed, edge, node
from synaptide.admin import backups
from synaptide.code.sources import sync_upload
from synaptide.facts.forgetting import forget, restore
from synaptide.facts.remembering import remember
from synaptide_adapters.data_folder.own_backups import OwnBackups
from synaptide_schema.api.facts import Remember
from synaptide_schema.api.forgetting import Forget, Restore
from synaptide_schema.api.operations import LoadOptions, RestoreOptions
from synaptide_schema.api.sources import SyncOptions
from synaptide_schema.callers import Caller
from synaptide_schema.errors import NotAllowed, NotFound

SECRET = "zqxjvkwpgh"
C = f"""#include <pay.h>

int charge_card(int card) {{
    int code = 1;
    return {SECRET}(card);
}}

int refund_card(int card) {{
    return undo(card);
}}
"""
JAVA = f"""class Till {{
    @Audited
    int charge_card(int card) {{
        return {SECRET}(card);
    }}
    int refund_card(int card) {{
        return undo(card);
    }}
}}
"""
PYTHON = f'''def charge_card(card):
    """Ask {SECRET} first."""
    return pay(card)

def refund_card(card):
    return undo(card)
'''


def symbols(file, charge, refund, docstring=None):
    """As graphify names them: after their file, and a docstring after its line."""
    stem = file.partition(".")[0]

    def at(line, gid, label, **more):
        return node(f"{stem}{gid}", label, file, source_location=f"L{line}", **more)

    nodes = [at(1, "", file), at(charge, "_charge", "charge_card()"), at(refund, "_refund", "refund_card()")]
    links = [edge(stem, f"{stem}_{name}", "contains") for name in ("charge", "refund")]
    if docstring:
        nodes.append(at(docstring, f"_rationale_{docstring}", f"Ask {SECRET} first.", file_type="rationale"))
        links.append(edge(nodes[-1]["id"], f"{stem}_charge", "rationale_for"))
    return {"nodes": nodes, "links": links}


@pytest.fixture
def learn(brain, tmp_path):
    def save_and_sync(graph, code=None):
        if code:
            (tmp_path / graph["nodes"][0]["source_file"]).write_text(code)
        return sync_upload(brain, "s", json.dumps(graph).encode(), SyncOptions(path=str(tmp_path)))

    return save_and_sync


def erase(brain, *refs):
    for ref in refs:
        forget(brain, Forget(ref=ref, permanent=True))


def everything(brain):
    return b"".join(backups.backup(brain)).decode()


@pytest.mark.parametrize(
    ("file", "code", "lines"),
    [("pay.c", C, (3, 8)), ("pay.c", C.partition("\n\n")[2], (1, 6)), ("pay.java", JAVA, (2, 6))],
    ids=["c", "on the first line", "java"],
)
def test_a_symbols_lines_do_not_pass_to_what_is_around_it(brain, learn, file, code, lines):
    learn(symbols(file, *lines), code)
    assert SECRET in everything(brain)
    erase(brain, "s:pay_charge")
    assert SECRET not in everything(brain)
    learn(symbols(file, *lines), code)
    learn(symbols(f"re{file}", *(line + 2 for line in lines)), f"\n\n{code}".replace("undo", "reverse"))
    assert SECRET not in everything(brain) and "reverse(card)" in everything(brain)


def test_nor_when_the_file_is_newer_than_its_graph(brain, learn):
    graph, head = symbols("pay.c", 9, 14), "#include <more.h>\n"
    learn(graph, head * 6 + C)
    erase(brain, "s:pay_charge")
    grown = [head * 6 + C.replace("    int code = 1;\n", "    int code = 1;\n" * count) for count in (2, 4, 6)]
    for code in (*(head * count + C for count in (0, 3, 5, 7, 9, 11)), *grown):
        learn(graph, code)
        assert SECRET not in everything(brain)


def test_a_docstring_leaves_its_symbols_lines_too(brain, learn):
    learn(symbols("pay.py", 1, 5, docstring=2), PYTHON)
    erase(brain, "s:pay_rationale_2")
    assert SECRET not in everything(brain)
    learn(symbols("pay.py", 1, 5, docstring=2), PYTHON)
    assert SECRET not in everything(brain) and "def charge_card" in everything(brain)


@pytest.mark.parametrize("file", ["pay.py", "till.py"])
def test_a_symbols_docstring_is_erased_and_restored_with_it(brain, learn, file):
    learn(symbols("pay.py", 1, 5, docstring=2), PYTHON)
    erase(brain, "s:pay_charge")
    assert SECRET not in everything(brain)
    moved = symbols(file, 2, 6, docstring=3)
    assert learn(moved, f"\n{PYTHON}")["nodes"]["skipped"] == 2
    assert SECRET not in everything(brain) and "undo(card)" in everything(brain)
    erase(brain, f"s:{file[:-3]}_refund")
    restore(brain, Restore(ref=f"s:{file[:-3]}_charge"))
    counts = learn(moved)["nodes"]
    assert (counts["created"], counts["skipped"]) == (2, 1)


@pytest.mark.parametrize("file", ["pay.py", "till.py"])
def test_a_docstring_that_is_written_and_erased_after_its_symbol_stays_out(brain, learn, file):
    learn(symbols("pay.py", 1, 5))
    erase(brain, "s:pay_charge")
    learn(symbols("pay.py", 1, 5, docstring=2))
    erase(brain, "s:pay_rationale_2")
    assert learn(symbols(file, 1, 5, docstring=2))["nodes"]["skipped"] == 2
    assert SECRET not in everything(brain)


def test_a_later_docstring_of_an_erased_symbol_stays_itself(brain, learn):
    learn(symbols("pay.py", 1, 5))
    erase(brain, "s:pay_charge")
    learn(symbols("pay.py", 1, 5, docstring=2))
    assert changed(learn(symbols("pay.py", 1, 5, docstring=2))) == {}
    assert changed(learn(symbols("pay.py", 1, 5, docstring=3))) == {"nodes.renamed": 1}


def test_a_remark_that_goes_is_not_renamed_to_an_erased_docstring(brain, learn):
    remarked = symbols("pay.py", 1, 5, docstring=2)
    remarked["nodes"].append(node("pay_rationale_3", "NOTE: slow", "pay.py", file_type="rationale"))
    remarked["links"].append(edge("pay_rationale_3", "pay_charge", "rationale_for"))
    learn(remarked)
    erase(brain, "s:pay_rationale_2")
    learn(symbols("pay.py", 1, 5, docstring=2))
    assert SECRET not in everything(brain)


@pytest.mark.parametrize(
    ("load", "options"), [(backups.restore_backup, RestoreOptions(force=True)), (backups.merge_backup, LoadOptions())]
)
def test_a_backup_from_before_a_rename_does_not_bring_it_back(brain, learn, load, options):
    learn(symbols("pay.py", 1, 5, docstring=2), PYTHON)
    backup = everything(brain).encode()
    learn(symbols("till.py", 2, 6, docstring=3), f"\n{PYTHON}")
    erase(brain, "s:till_rationale_3", "s:till_refund")
    load(brain, backup, options)
    assert SECRET not in everything(brain) and "undo(" not in everything(brain) and "charge_card" in everything(brain)


def test_an_edge_to_something_soft_forgotten_leaves_the_services_backups(brain, learn):
    learn({"nodes": [node("a"), node("b")], "links": [edge("a", "b", note=SECRET)]})
    backups.keep_daily(brain)
    forget(brain, Forget(ref="s:b"))
    named = {"from": "s:a", "relation": "calls", "to": "s:b"}
    forget(brain, Forget(edge=named, permanent=True))
    assert [SECRET.encode() in gzip.decompress(path.read_bytes()) for path in brain.part(OwnBackups).files()] == [False]
    with pytest.raises(NotAllowed, match="admin"):
        restore(brain.acting_for(Caller("ci", "write")), Restore(edge=named))


def test_a_limited_token_cannot_erase_the_links_of_another_projects_stale_fact(brain, learn):
    learn({"nodes": [node("a"), node("b")]})
    remember(brain, Remember(text="Theirs.", key="theirs", project="s", links=["s:a", "s:b"]))
    learn({"nodes": [node("a")]})
    with pytest.raises(NotFound):
        erase(brain.acting_for(Caller("other", "admin", frozenset({"remember"}))), "remember:theirs")


def test_a_restore_spares_another_docstring_that_had_the_erased_ones_id(brain, learn):
    earlier = symbols("pay.py", 4, 1)
    earlier["nodes"].append(node("pay_rationale_2", "Gives it back.", "pay.py", file_type="rationale"))
    earlier["links"].append(edge("pay_rationale_2", "pay_refund", "rationale_for"))
    learn(earlier)
    backup = everything(brain).encode()
    learn(symbols("pay.py", 1, 5, docstring=2))
    erase(brain, "s:pay_rationale_2")
    backups.restore_backup(brain, backup, RestoreOptions(force=True))
    assert "Gives it back." in everything(brain)


def test_a_docstring_of_two_symbols_is_known_by_the_one_that_is_left(brain, learn):
    graph = symbols("pay.py", 1, 5, docstring=2)
    graph["links"].append(edge("pay_rationale_2", "pay_refund", "rationale_for"))
    learn(graph)
    erase(brain, "s:pay_charge")
    assert changed(learn(graph)) == {}
    erase(brain, "s:pay_rationale_2")
    assert changed(learn(graph)) == {} and SECRET not in everything(brain)
