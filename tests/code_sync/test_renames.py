import random

import pytest

from plans import Plans
from service import changed, edge, node
from synaptide.core.refs import file_node, look_up
from synaptide.facts.forgetting import erase, hide
from synaptide_schema.rows import Erasure, Fact, Link, Synapse, Tombstone


def project(files, calls=()):
    """A graph as graphify names things. `files` is {path: [symbol or (symbol, line, docstring)]}."""
    nodes, links = [], [edge(a, b) for a, b in calls]
    for path, symbols in files.items():
        stem = path.removesuffix(".py").replace("/", "_")
        nodes.append(node(stem, path.rpartition("/")[2], path))
        for symbol in symbols:
            name, line, words = symbol if isinstance(symbol, tuple) else (symbol, None, None)
            nodes.append(node(f"{stem}_{name}", f"{name}()", path))
            links.append(edge(stem, f"{stem}_{name}", "contains"))
            if words:
                nodes.append(node(f"{stem}_rationale_{line}", words, path, file_type="rationale"))
                links.append(edge(f"{stem}_rationale_{line}", f"{stem}_{name}", "rationale_for"))
    return {"nodes": nodes, "links": links}


@pytest.fixture
def plans():
    return Plans()


def note(plans, target):
    plans.put(Fact("remember:f", "f", "fact", "Noted.", 0), Link("remember:f", target))


def about(plans):
    return {end for _, end in plans.record.links}


BILLING = ["run", "charge", "refund"]


def test_facts_synapses_and_tombstones_follow_a_renamed_file(plans):
    plans.sync(project({"billing.py": BILLING, "main.py": ["go"]}, [("main_go", "billing_run")]))
    note(plans, "s:billing_charge")
    plans.put(
        Synapse("s:billing", "s:main", "personal", 0.5, 2, 0),
        Tombstone.for_edge("s:main_go", "calls", "s:billing_run", 0),
    )
    plans.run(lambda draft: hide(draft, plans.record.nodes["s:billing_refund"], 0))
    after = project({"pay.py": BILLING, "main.py": ["go"]}, [("main_go", "pay_run")])
    assert changed(plans.sync(after)) == {"nodes.renamed": 3}
    assert about(plans) == {"s:pay_charge"}
    assert list(plans.record.synapses) == [("s:main", "s:pay", "personal")]
    assert set(plans.record.tombstones) == {"s:pay_refund", "(s:main_go)-[calls]->(s:pay_run)"}
    assert plans.record.tombstones["s:pay_refund"].item.file == "pay.py"
    plans.sync(after)
    assert not plans.last


@pytest.mark.parametrize(
    ("before", "after", "renamed"),
    [
        ({"billing.py": ["run", "charge", "refund"]}, {"mail.py": ["run", "send", "bounce"]}, 0),
        ({"billing.py": ["run"]}, {"mail.py": ["run"]}, 0),
        ({"billing.py": ["charge_card"]}, {"pay.py": ["charge_card"]}, 2),
        ({"billing.py": BILLING}, {"one.py": BILLING, "two.py": BILLING}, 0),
        ({"billing.py": BILLING}, {"pay.py": [*BILLING, "new"]}, 4),
        ({"a/m1.py": ["up"], "b/m1.py": ["up"]}, {"a/m2.py": ["up"], "b/m1.py": ["up"]}, 0),
        ({"lib/a.py": BILLING, "lib/__init__.py": []}, {"src/a.py": BILLING, "src/__init__.py": []}, 5),
        ({"docs/conf.py": []}, {"manual/conf.py": []}, 1),
        ({"a/__init__.py": [], "b/__init__.py": []}, {"a/__init__.py": [], "c/__init__.py": []}, 0),
        ({"a/util.py": ["run"]}, {"b/util.py": ["send"]}, 0),
        ({"x/a/f.py": BILLING, "x/b/f.py": BILLING}, {"y/a/f.py": BILLING, "y/b/f.py": BILLING}, 8),
    ],
)
def test_a_rename_needs_clear_evidence(plans, before, after, renamed):
    plans.sync(project(before))
    assert plans.sync(project(after))["nodes"]["renamed"] == renamed


def test_a_function_that_moves_is_known_by_its_callers(plans):
    plans.sync(project({"a.py": ["main", "parse_date"], "b.py": ["x"]}, [("a_main", "a_parse_date")]))
    note(plans, "s:a_parse_date")
    plans.sync(project({"a.py": ["main"], "b.py": ["x", "parse_date"]}, [("a_main", "b_parse_date")]))
    assert about(plans) == {"s:b_parse_date"}


def test_an_outside_name_moves_with_the_file_that_uses_it(plans):
    def graph(stem):
        whole = project({f"{stem}.py": BILLING}, [(f"{stem}_run", f"{stem}_py_any")])
        return whole | {"nodes": [*whole["nodes"], node(f"{stem}_py_any", "Any", "")]}

    plans.sync(graph("old"))
    assert changed(plans.sync(graph("new"))) == {"nodes.renamed": 5}


def test_a_docstring_keeps_its_facts_when_its_id_passes_to_a_twin(plans):
    plans.sync(project({"a.py": [("get", 2, "Send it."), ("put", 6, "Send it.")]}))
    note(plans, "s:a_rationale_2")
    reply = plans.sync(project({"a.py": [("get", 6, "Send it."), ("put", 10, "Send it.")]}))
    assert (changed(reply), about(plans)) == ({"nodes.renamed": 2}, {"s:a_rationale_6"})


def test_a_docstring_that_goes_leaves_nothing_to_the_next_on_its_line_and_can_return(plans):
    plans.sync(project({"a.py": [("get", 2, "Fetch."), "put"]}))
    note(plans, "s:a_rationale_2")
    reply = plans.sync(project({"a.py": ["get", ("put", 2, "Store.")]}))
    assert (reply["nodes"]["created"], reply["nodes"]["deleted"], about(plans)) == (1, 1, set())
    assert plans.view.is_stale(plans.record.facts["remember:f"])
    plans.sync(project({"a.py": [("get", 9, "Fetch."), ("put", 2, "Store.")]}))
    assert about(plans) == {"s:a_rationale_9"}


@pytest.mark.parametrize("symbols", [["secret"], ["secret", "charge", "refund"]])
def test_an_erased_node_stays_out_after_a_rename_and_returns_when_restored(plans, symbols):
    plans.sync(project({"old.py": symbols}))
    note(plans, "s:old_secret")
    plans.run(lambda draft: erase(draft, "s:old_secret", plans.record.nodes["s:old_secret"], 0))
    for name in ("new", "newer"):
        assert plans.sync(project({f"{name}.py": symbols}))["nodes"]["skipped"] == 1
    assert "secret" not in repr(list(plans.record))
    erasure = look_up(plans.view, "s:old_secret")
    assert isinstance(erasure, Erasure) and look_up(plans.view, "s:newer_secret") == erasure
    plans.run(lambda draft: draft.drop(erasure))
    plans.sync(project({"newer.py": symbols}))
    assert about(plans) == {"s:newer_secret"}


def test_an_erased_docstring_does_not_hide_the_next_on_its_line(plans):
    plans.sync(project({"a.py": [("get", 2, "Private."), ("put", 6, "Store.")]}))
    plans.run(lambda draft: erase(draft, "s:a_rationale_2", plans.record.nodes["s:a_rationale_2"], 0))
    plans.sync(project({"a.py": [("get", 9, "Private."), ("put", 2, "Store.")]}))
    assert {n.label for n in plans.record.nodes.values() if n.kind == "rationale"} == {"Store."}


def test_a_source_takes_over_a_file_known_from_use(plans):
    plans.put(file_node("billing.py"), file_node("billing.py", "other"))
    note(plans, "file:billing.py")
    plans.sync(project({"billing.py": BILLING}))
    assert about(plans) == {"s:billing"} and list(plans.view.nodes_of("file")) == ["file:other/billing.py"]


@pytest.mark.parametrize("seed", range(20))
def test_any_history_ends_as_its_last_snapshot_less_what_is_forgotten(plans, seed):
    chance = random.Random(seed)
    names = [f"do_{letter}" for letter in "abcdefghi"]
    for _ in range(25):
        files = {}
        for group in chance.sample([names[:3], names[3:6], names[6:]], chance.choice([2, 3])):
            lines = chance.sample(range(4), 3)
            symbols = [
                (n, line, chance.choice(["Same.", "Same.", n, None])) for n, line in zip(group, lines, strict=True)
            ]
            files[f"{chance.choice('xy')}{group[0][-1]}.py"] = symbols[: chance.choice([2, 3, 3])]
        graph = project(files)
        gids = [n["id"] for n in graph["nodes"]]
        graph["links"] += [edge(chance.choice(gids), chance.choice(gids)) for _ in range(5)]
        reply = plans.sync(graph)
        edges = {(f"s:{e['source']}", e["relation"], f"s:{e['target']}") for e in graph["links"]}
        assert sum(reply["nodes"].values()) - reply["nodes"]["deleted"] == len(gids)
        assert sum(reply["edges"].values()) - reply["edges"]["deleted"] == len(edges)
        live = {f"s:{gid}" for gid in gids} - plans.record.tombstones.keys()
        assert set(plans.record.nodes) == live
        assert set(plans.record.edges) == {e for e in edges if {e[0], e[2]} <= live}
        assert {p.row.identity for p in plans.record.parked.values()} == edges - plans.record.edges.keys()
        assert not changed(plans.sync(graph)) and not plans.last
        if chance.random() < 0.2:
            plans.run(lambda draft: hide(draft, plans.record.nodes[chance.choice(sorted(plans.record.nodes))], 0))
