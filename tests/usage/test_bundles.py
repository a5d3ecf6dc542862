import json

import pytest

from service import node
from synaptide.facts.forgetting import forget
from synaptide.facts.linking import relink
from synaptide.facts.remembering import remember
from synaptide.local.associations import as_markdown, write_markdown
from synaptide.service.assembly import open_brain
from synaptide.service.settings import Settings
from synaptide.team.importing import import_bundle
from synaptide.team.publishing import publish
from synaptide_schema.api.facts import Relink, Remember
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.learning import ImportBundle
from synaptide_schema.errors import Conflict, Invalid
from synaptide_schema.times import iso
from usage.using import activated, files, observe, record_of, synapses, sync

HEADER = {"format": "synaptide.bundle", "version": 1}


def bundle(*lines):
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in (HEADER, *lines))


def fact(key, text, at="2020-01-01", **more):
    return {"type": "fact", "key": key, "text": text, "at": at, **more}


def pair(weight, count=2):
    return {"type": "synapse", "source": "src/a.py", "target": "src/b.py", "weight": weight, "count": count}


def take(brain, text, source="s"):
    return import_bundle(brain, source, ImportBundle(text=text))


def published(brain):
    return publish(brain, "s", Learner())["text"]


def test_only_the_projects_own_is_published_and_importing_it_back_changes_no_line(brain):
    remember(brain, Remember(text="Old\u2028line.", key="old", project="s", links=["s:a"]))
    remember(brain, Remember(text="New,\n日本語.", key="new", project="s", supersedes=["old"], kind="decision"))
    remember(brain, Remember(text="Mine."))
    remember(brain, Remember(text="Scratch.", project="s", kind="session"))
    observe(brain, "s:a", "s:b", "/home/me/notes.txt", times=2, source="s", cue="zanzibar")
    observe(brain, "s:a", "s:c", times=2, user="other")
    lines = [json.loads(line) for line in published(brain).split("\n")[1:-1]]
    assert [line.get("key") or (line["source"], line["target"]) for line in lines] == [
        "old",
        "new",
        ("src/a.py", "src/b.py"),
    ]
    assert (lines[0]["links"], lines[1]["supersedes"]) == (["src/a.py"], ["old"])
    text = published(brain)
    assert take(brain, text)["facts"] == 0
    assert published(brain) == text


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"), lambda text: text * 2])
def test_an_import_adds_facts_and_shared_synapses_and_twice_is_once(brain, saved):
    observe(brain, "s:a", "s:b", at="2020-01-01")
    personal = synapses(brain, "s:a", namespace="personal", at="2020-01-01")
    text = saved(bundle(fact("new", "B", "2021-01-01", supersedes=["old"]), fact("old", "A", links=["a"]), pair(0.8)))
    assert take(brain, text) == {"facts": 2, "synapses": 1, "transitions": 0, "warnings": []}
    record = record_of(brain)
    revision = record.revision
    assert take(brain, text)["synapses"] == 0 and record.revision == revision
    assert record.facts["remember:old"].valid_until == record.facts["remember:new"].at
    assert ("remember:old", "s:a") in record.links
    assert synapses(brain, "s:a", namespace="personal", at="2020-01-01") == personal


def test_synapses_merge_by_maximum(brain):
    for line in (pair(0.5, count=9), pair(0.8), pair(0.3)):
        take(brain, bundle(line))
    [row] = record_of(brain).synapses.values()
    assert (row.namespace, row.weight, row.uses) == ("shared", 0.8, 9)


def test_a_reviewed_edit_arrives_but_undoes_neither_a_later_edit_nor_forgetting(brain):
    take(brain, bundle(*(fact(key, "First.") for key in "xyz")))
    remember(brain, Remember(text="Later.", key="y", project="s", replace=True))
    forget(brain, Forget(ref="remember:z", permanent=True))
    assert take(brain, bundle(*(fact(key, "Reviewed.") for key in "xyz")))["facts"] == 1
    assert {key: row.text for key, row in record_of(brain).facts.items()} == {
        "remember:x": "Reviewed.",
        "remember:y": "Later.",
    }


def links(brain, key="x"):
    return {end for start, end in record_of(brain).links if start == f"remember:{key}"}


@pytest.fixture
def teammate(tmp_path):
    with open_brain(Settings(data=tmp_path / "teammate")) as brain:
        sync(brain, files(*"abcde"))
        yield brain


def test_a_relink_reaches_a_teammate_and_no_older_bundle_undoes_it(brain, teammate):
    first = bundle(fact("x", "X", links=["a"]))
    remember(teammate, Remember(text="Of no project.", key="own"))
    for each in (brain, teammate):
        take(each, first)
    relink(teammate, Relink(ref="x", links=["a", "own"]))
    relink(brain, Relink(ref="x", links=["b"]))
    assert take(brain, first)["facts"] == 0
    assert take(brain, bundle(fact("x", "X, reviewed.", links=["a"])))["facts"] == 1 and links(brain) == {"s:b"}

    merged = published(brain) + bundle(fact("x", "X, reviewed.", links=["a"]))
    assert [take(teammate, merged)["facts"] for _ in range(2)] == [1, 0]
    assert links(teammate) == {"s:b", "remember:own"} and published(teammate) == published(brain)

    remember(brain, Remember(text="Anew.", key="x", project="s", links=["c"], replace=True, at="2999-01-01"))
    take(teammate, published(brain))
    assert links(teammate) == {"s:c", "remember:own"}
    relink(teammate, Relink(ref="x", links=["d"]))
    take(brain, published(teammate))
    assert links(brain) == {"s:d"}


def test_links_that_followed_a_rename_mend_a_stale_fact_and_never_spoil_a_sound_one(brain):
    before, after = (bundle(fact("x", "X", links=[name])) for name in ("old_name", "a"))
    take(brain, before)
    assert take(brain, bundle(fact("x", "X")))["facts"] == 0
    assert [take(brain, text)["facts"] for text in (after, before, after)] == [1, 0, 0]
    assert links(brain) == {"s:a"} and "old_name" not in published(brain)


def test_a_reviewed_edit_brings_live_links_but_undoes_no_rename(brain):
    take(brain, bundle(fact("y", "Y"), fact("x", "X", links=["a"])))
    for text, named, kept in [
        ("Reworded.", ["old_name"], {"s:a"}),
        ("Again.", ["src/old.py"], {"s:a"}),
        ("Moved.", ["b", "remember:y"], {"s:b", "remember:y"}),
    ]:
        assert take(brain, bundle(fact("x", text, links=named)))["facts"] == 1
        assert (record_of(brain).facts["remember:x"].text, links(brain)) == (text, kept)


@pytest.mark.parametrize("order", [1, -1])
def test_a_merge_keeps_one_sides_relink_and_the_others_edit(brain, order):
    sides = [
        fact("x", "X", links=["b"], relinked_at="2021-01-01"),
        fact("x", "Reviewed.", links=["a"], expires_at="2022-01-01"),
    ]
    assert "two wordings" in take(brain, bundle(*sides[::order]))["warnings"][0]
    stored = record_of(brain).facts["remember:x"]
    assert (stored.text, iso(stored.expires_at), links(brain)) == ("Reviewed.", "2022-01-01T00:00:00Z", {"s:b"})


def test_a_bundle_reaches_nothing_outside_its_project(brain):
    remember(brain, Remember(text="Mine.", key="mine"))
    text = bundle(fact("mine", "Theirs.", "2030-01-01"), fact("x", "X", supersedes=["mine"], links=["s:a"]), pair(1))
    assert take(brain, text, "other")["facts"] == 2
    assert record_of(brain).facts["remember:other/mine"].text == "Theirs."
    mine = record_of(brain).facts["remember:mine"]
    assert (mine.text, mine.valid_until, activated(brain, "s:a")) == ("Mine.", None, {})


def test_a_link_to_a_symbol_waits_for_the_graph(brain):
    take(brain, bundle(fact("x", "X", links=["retry"])))
    graph = files(*"abcde")
    sync(brain, graph | {"nodes": [*graph["nodes"], node("retry")]})
    assert list(activated(brain, "s:retry")) == ["remember:x"]


def test_a_link_to_an_absent_file_waits_for_the_graph(brain):
    import_bundle(brain, "s", ImportBundle(text=bundle(fact("x", "X", links=["src/f.py"])), absent=["src/f.py"]))
    assert not links(brain) and '"links": ["src/f.py"]' in published(brain)
    sync(brain, files(*"abcdef"))
    assert links(brain) == {"s:f"}


def test_neuralminds_bundle_is_read(brain):
    document = {
        "format": "neuralmind.synapse-bundle",
        "version": 1,
        "namespace": "personal",
        "synapses": [{"source": "a", "target": "b", "weight": 0.6, "activation_count": 7}],
        "transitions": [{"source": "src/a.py", "target": "docs/a.md", "weight": 3.0, "count": 3}],
    }
    assert take(brain, json.dumps(document, indent=2))["transitions"] == 1
    [shared] = synapses(brain, "s:a").values()
    assert (shared["namespace"], shared["count"]) == ("shared", 7)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no bundle"),
        (bundle(fact("a", "A")) + "<<<<<<< HEAD\n", "Line 3 .* merge conflict"),
        (bundle(fact("a", "A"), pair("heavy")), "Line 3 .* `weight`"),
        (bundle(fact("a", "A"), fact("b", "B", kind="rumour")), "'b' .* `kind`"),
        (bundle(fact("a", "A"))[:-9], "Line 2 .* not JSON"),
        (json.dumps(HEADER | {"version": 9}), "version 9"),
    ],
)
def test_a_broken_bundle_is_refused_whole(brain, text, cause):
    with pytest.raises(Invalid, match=cause):
        take(brain, text)
    assert not record_of(brain).facts


def test_markdown_replaces_only_its_own_file(brain, tmp_path):
    observe(brain, "s:a", "evil`\n# Heading", times=2)
    text = as_markdown(synapses(brain, "s:a").values())
    assert text.endswith("\n- `` evil` # Heading `` and `src/a.py` (2 times)\n")
    assert write_markdown(tmp_path / "memory", text) == write_markdown(tmp_path / "memory", text)
    (notes := tmp_path / "notes.md").write_text("Mine.")
    for path in (notes, tmp_path / "MEMORY.md"):
        with pytest.raises(Conflict, match="by hand"):
            write_markdown(path, text)
    assert notes.read_text() == "Mine."
