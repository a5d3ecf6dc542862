"""What format 1 stored opens whole: from the embedded store, from FalkorDB, from a backup and from a bundle."""

import gzip
import json
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from service import run_command
from synaptide.admin.backups import restore_backup
from synaptide.admin.doctor import examine
from synaptide.facts.reading import list_facts
from synaptide.preferences.editing import export_profile
from synaptide.service.assembly import open_brain
from synaptide.service.settings import Settings
from synaptide.team.importing import import_bundle
from synaptide.usage.beliefs.lighthouse import lighthouse
from synaptide_adapters.data_folder import backup_file, format_file
from synaptide_adapters.text.bundle_file import read_bundle, write_bundle
from synaptide_migrations import steps
from synaptide_schema import entries
from synaptide_schema.api.facts import FactFilter
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.learning import ImportBundle, InProject
from synaptide_schema.api.operations import Examine, RestoreOptions
from synaptide_schema.codec import to_json, to_plain
from synaptide_schema.errors import Damaged, Invalid, Unavailable
from synaptide_schema.rows import Node

FORMAT_1 = Path(__file__).with_name("format-1")
BACKUP = gzip.decompress((FORMAT_1 / "backup.jsonl.gz").read_bytes())
OLD_ROWS = [json.loads(line) for line in BACKUP.splitlines()[1:-1]]
GOAL = "Ship offline mode by March"

# Runs the upgrade, and dies without any cleaning up when it comes to one of its steps.
KILLED = """
import os, pydoc, sys
from synaptide.service.assembly import open_brain
from synaptide.service.settings import Settings
owner, name = sys.argv[1].rsplit(".", 1)
setattr(pydoc.locate(owner), name, lambda *_, **__: os._exit(9))
with open_brain(Settings.model_validate_json(sys.argv[2])):
    pass
"""


def old_folder(tmp_path, files=FORMAT_1):
    pytest.importorskip("kuzu", reason="Only Kùzu reads a data folder of format 1")
    with tarfile.open(files / "data.tar.xz") as packed:
        packed.extractall(tmp_path, filter="data")
    return Settings(data=tmp_path / "data")


def old_graph(tmp_path, falkor, files=FORMAT_1):
    from falkordb import FalkorDB

    url, stored = falkor.fresh_url(), json.loads(gzip.decompress((files / "falkordb.json.gz").read_bytes()))
    graph = FalkorDB("127.0.0.1", falkor.port).select_graph(url.rpartition("/")[2])
    if "key" in stored:
        graph.client.connection.set(f"{{{graph.name}}}.key", stored["key"])
    for label, properties in stored["nodes"]:
        graph.query(f"CREATE (n:{label}) SET n = $p", {"p": properties})
    for start, type, end, properties in stored["relationships"]:
        create = f"MATCH (a {{id: $a}}), (b {{id: $b}}) CREATE (a)-[r:{type}]->(b) SET r = $p"
        graph.query(create, {"a": start, "b": end, "p": properties})
    return Settings(data=tmp_path / "data", store=url)


@pytest.fixture(params=["embedded", "falkordb"])
def old(request, tmp_path):
    """The settings that open a brain of format 1."""
    return (
        old_folder(tmp_path) if request.param == "embedded" else old_graph(tmp_path, request.getfixturevalue("falkor"))
    )


def without_nulls(row):
    return to_json({name: value for name, value in row.items() if value is not None})


def assert_whole(brain):
    with brain.reading() as view:
        record = view.record
    new_rows = json.loads(to_json([to_plain(row) for row in record]))
    for row in OLD_ROWS:
        is_entry = row.get("row", row)["type"] == "entry"
        if row["type"] == "tombstone":
            assert row["item"] is None or row["item"].items() <= to_plain(record.tombstones[row["id"]].item).items()
        elif not is_entry and row.get("text") != GOAL and row.get("key") != "first":
            assert any(row.items() <= new.items() for new in new_rows), row
    # The goal's fact went into its pin, and the two versions beside a forgotten one were joined.
    assert len(new_rows) == len(OLD_ROWS) - 1 + 1

    def only(kind):
        [row] = record.with_parked(kind)
        return row

    assert record.table(entries.SymbolText)["shop:add_tax"].text == "def add_tax(net):\n    return net * 1.21"
    assert only(entries.RelinkTime).ends == ("remember:cached",)
    assert only(entries.ErasedEdge).ends == ("shop:render", "shop:till")
    assert only(entries.EpisodeLine)[1:] == ("shop@main", 1, "")
    assert only(entries.LearningProgress)[1:] == (67, 67)
    assert only(entries.ConfidenceGate) == ("personal", 0.13)
    assert only(entries.StoredBelief)[:4] == (("remember:tax-20",), "personal", 2.0, 1.0)
    assert only(entries.StoredQuery).query == "tax fifth"
    assert only(entries.TrainedReranker)[-2:] == (62, 66)
    assert only(entries.LearnedCommits) == ("personal", "shop", ("4f1c",), ("4f1c9a2",))
    assert {(row.ends, row.weight) for row in record.table(entries.Transition).values()} == {
        ((start, "shop:render"), 0.3) for start in ("shop:till", "shop:web")
    }
    uses = {use.number: use for use in record.with_parked(entries.Use)}
    assert (len(uses), uses[0].terms, uses[1].namespace) == (67, ("mend", "round"), "branch:fix:ada")
    assert "Laconic" in export_profile(brain, Learner(user="ada")).beliefs["tone"]
    assert lighthouse(brain, InProject(source="shop", user="ada"))["lighthouse"]["label"] == GOAL
    assert lighthouse(brain, InProject())["lighthouse"]["id"] == "remember:tax-20"
    holding = {fact["key"]: fact for fact in list_facts(brain, FactFilter())["facts"]}
    assert holding.keys() == {"tax-20", "last", "order", "cached", "finding-9cdb660b3fe0869e"}
    assert holding["tax-20"]["changed"] and holding["order"]["stale"]
    assert {finding["state"] for finding in examine(brain, Examine())["findings"]} == {"ok"}


def test_a_store_is_upgraded_once_and_a_copy_is_kept_in_its_old_format(old):
    revisions = set()
    for _ in range(2):
        with open_brain(old) as brain:
            assert_whole(brain)
            revisions.add(brain.writer.store.revision())
    [copy] = (old.data / "backups").glob("*-format-1.jsonl.gz")
    header, *rows, _ = map(json.loads, gzip.decompress(copy.read_bytes()).splitlines())
    assert header["version"] == 1 and sorted(map(without_nulls, rows)) == sorted(map(without_nulls, OLD_ROWS))
    assert len(revisions) == 1 and format_file.check(old.data)[-1]["version"] == steps.FORMAT_VERSION


@pytest.mark.parametrize(
    "step",
    [
        "synaptide_adapters.data_folder.format_file.mark_current",
        "synaptide_adapters.stores.record.row_file.write_record",
        "synaptide_adapters.stores.record.row_file.RowFile._acknowledge",
        "synaptide.admin.upgrading.log.info",
    ],
)
def test_an_upgrade_that_is_killed_is_finished_by_the_next_start(tmp_path, step):
    settings = old_folder(tmp_path)
    assert subprocess.run([sys.executable, "-c", KILLED, step, settings.model_dump_json()]).returncode == 9
    with open_brain(settings) as brain:
        assert_whole(brain)


def test_a_shared_store_survives_a_kill_before_its_one_statement(tmp_path, falkor):
    settings, step = old_graph(tmp_path, falkor), "synaptide_adapters.stores.falkordb.graph.RecordGraph._write"
    assert subprocess.run([sys.executable, "-c", KILLED, step, settings.model_dump_json()]).returncode == 9
    with open_brain(settings) as brain:
        assert_whole(brain)


def test_a_step_that_fails_leaves_the_folder_to_the_earlier_release(tmp_path, monkeypatch):
    settings = old_folder(tmp_path)
    before = {name: (settings.data / name).read_text() for name in ("format.json", "record/current.json")}
    monkeypatch.setitem(steps.STEPS, 2, steps.Step(lambda rows: rows))
    with pytest.raises(Damaged, match="does not fit format 1"), open_brain(settings):
        pass
    assert {name: (settings.data / name).read_text() for name in before} == before


def test_a_step_sees_the_columns_that_were_stored_and_not_todays(tmp_path, monkeypatch):
    settings, typed_entries = old_folder(tmp_path), steps.STEPS[2].record
    [database] = (settings.data / "record").glob("*/graph.kuzu")
    alter = "import kuzu, os, sys; database = kuzu.Database(sys.argv[1])"
    alter += "; kuzu.Connection(database).execute('ALTER TABLE Node RENAME kind TO sort')"
    subprocess.run([sys.executable, "-c", f"{alter}; os._exit(0)", database], check=True)

    def with_kinds(rows):
        return [{"kind": row.pop("sort").upper()} | row if "sort" in row else row for row in typed_entries(rows)]

    monkeypatch.setitem(steps.STEPS, 2, steps.Step(with_kinds))
    with open_brain(settings) as brain, brain.reading() as view:
        assert {node.kind for node in view.all(Node)} == {"CODE", "NODE", "FILE"}


def test_a_backup_is_upgraded_as_it_is_restored(brain):
    restore_backup(brain, BACKUP, RestoreOptions())
    assert_whole(brain)


def test_an_old_backup_with_a_row_that_no_step_knows_is_refused():
    odd = {"type": "entry", "shelf": "odd", "name": "", "ends": [], "data": "{}"}
    with pytest.raises(Invalid, match="does not fit format 1"):
        backup_file.read(b"".join(backup_file.write_plain([odd], 1, 1)).splitlines())


def test_a_bundle_has_the_version_of_the_last_step_that_changed_bundles(brain, monkeypatch):
    text = (FORMAT_1 / "team.jsonl").read_text()
    assert import_bundle(brain, "shop", ImportBundle(text=text))["facts"] == 7
    assert write_bundle(read_bundle(text)) == text.replace('"version": 1', '"version": 3')

    def shouted(lines):
        return [line | {"text": line["text"] + "!"} for line in lines]

    monkeypatch.setitem(steps.STEPS, 9, steps.Step(lambda rows: rows, shouted))
    upgraded = write_bundle(read_bundle(text))
    assert '"version": 9' in upgraded and '"Tax is 19%.!"' in upgraded
    assert write_bundle(read_bundle(upgraded)) == upgraded


def test_a_folder_from_a_newer_version_is_refused_untouched(tmp_path):
    text = json.dumps({"applied": [{"version": steps.FORMAT_VERSION + 1}]})
    (tmp_path / format_file.NAME).write_text(text)
    for command in (["serve", "--port", "0"], ["stats"]):
        done = run_command(*command, cwd=tmp_path, data=tmp_path)
        assert done.returncode == 1 and "newer Synaptide" in done.stderr
        assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {format_file.NAME: text}


def test_a_replica_stops_serving_once_a_newer_one_has_upgraded_the_graph(tmp_path, falkor):
    with open_brain(Settings(data=tmp_path, store=falkor.fresh_url())) as brain:
        brain.writer.store._graph.graph.query("MATCH (head {id: 'revision'}) SET head.format = 99")
        with pytest.raises(Unavailable, match="newer Synaptide"):
            list_facts(brain, FactFilter())
