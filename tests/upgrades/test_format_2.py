"""What format 2 stored opens whole, less the secrets that its masker missed."""

import gzip
import json
from pathlib import Path

import pytest

from live.disk import files_holding
from synaptide.admin.backups import restore_backup
from synaptide.code.calls.declarations import Module
from synaptide.code.live.plan import Read, plan_files
from synaptide.code.snapshots.file_text import receive_text
from synaptide.facts.reading import list_facts
from synaptide.service.assembly import open_brain
from synaptide.team.importing import import_bundle
from synaptide_adapters.extractors.files import read_file
from synaptide_adapters.extractors.outline import short_hash
from synaptide_migrations.steps import upgrade_record
from synaptide_schema.api.facts import FactFilter
from synaptide_schema.api.finding import SourceText
from synaptide_schema.api.learning import ImportBundle
from synaptide_schema.api.operations import RestoreOptions
from synaptide_schema.codec import to_json, to_plain
from synaptide_schema.entries import LiveFile
from upgrades.test_formats import old_folder, old_graph

FORMAT_2 = Path(__file__).with_name("format-2")
BACKUP = gzip.decompress((FORMAT_2 / "backup.jsonl.gz").read_bytes())
PASSWORDS = "zx91cv82bn7m", "qa19ws28ed3r"


def assert_whole_and_masked(brain):
    with brain.reading() as view:
        rows = json.loads(to_json([to_plain(row) for row in view.record]))
    old_lines = BACKUP.decode().splitlines()[1:-1]
    excerpts = []
    for line in old_lines:
        is_read_again = '"livefile"' in line
        if not (is_read_again or any(password in line.lower() for password in PASSWORDS)):
            old = json.loads(line)
            inner = {name: old.pop(name) for name in ("row", "item") if old.get(name)}
            for row in (old, *inner.values()):
                if row["type"] == "symboltext":
                    assert row.pop("digest") == ""  # The extractor's symbols never had one.
            if old["type"] == "evidence":
                assert old.pop("parts") is None
                excerpts.append({"type": "excerpt", "ends": old["ends"], "text": old.pop("text")})
                assert any(excerpts[-1].items() <= row.items() for row in rows)
            same = [row for row in rows if old.items() <= row.items()]
            assert any(all(inner[name].items() <= row[name].items() for name in inner) for row in same), line
    assert len(rows) == len(old_lines) + len(excerpts)
    with brain.reading() as view:
        assert "add_tax" in Module(view.get(LiveFile, ("shop", "till.py"))).by_qualified
    facts = {fact["key"]: fact for fact in list_facts(brain, FactFilter())["facts"]}
    assert facts["tax"]["changed"] and not facts["total"]["changed"]
    assert facts["database"]["text"] == "Use mysql -uroot -p[masked:credential] shop"
    for password in PASSWORDS:
        assert password.encode() in BACKUP.lower()
        assert password not in json.dumps(rows).lower() and files_holding(brain, password) == []


@pytest.mark.parametrize("store", ["embedded", "falkordb"])
def test_a_store_is_upgraded_and_no_backup_keeps_its_secrets(tmp_path, request, store):
    if store == "embedded":
        settings = old_folder(tmp_path, FORMAT_2)
    else:
        settings = old_graph(tmp_path, request.getfixturevalue("falkor"), FORMAT_2)
    (settings.data / "backups").mkdir(parents=True)
    (settings.data / "backups/2026-01-01T000000.000000Z-daily.jsonl.gz").write_bytes(gzip.compress(BACKUP))
    for _ in range(2):
        with open_brain(settings) as brain:
            assert_whole_and_masked(brain)
    assert [path.name.partition("Z-")[2] for path in (settings.data / "backups").iterdir()] == ["format-2.jsonl.gz"]


def test_a_backup_is_upgraded_and_masked_as_it_is_restored(brain):
    restore_backup(brain, BACKUP, RestoreOptions())
    assert_whole_and_masked(brain)


def test_a_bundle_is_masked_as_it_is_imported(brain):
    assert import_bundle(brain, "shop", ImportBundle(text=(FORMAT_2 / "team.jsonl").read_text()))["facts"] == 3
    assert files_holding(brain, PASSWORDS[0]) == []


def test_a_snapshots_change_marks_become_evidence(brain):
    """This backup has a snapshot with two facts. The function that `legal` is about was edited after it was stated."""
    backup = gzip.decompress((FORMAT_2 / "snapshot.jsonl.gz").read_bytes())
    restore_backup(brain, backup, RestoreOptions())

    def changed():
        return {fact["key"] for fact in list_facts(brain, FactFilter())["facts"] if fact["changed"]}

    def send(code):
        receive_text(brain, "shop", SourceText(files=[{"path": "pay.py", "text": code}]))

    code = "def charge(card):\n    return pay(card.id)\n\n\ndef refund(card):\n    return undo(card)\n"
    assert changed() == {"legal"}
    send(code)
    assert changed() == {"legal"}
    send(code.replace("undo", "reverse"))
    assert changed() == {"legal", "refunds"}


def test_older_evidence_gains_the_code_beneath_it_and_no_mark(brain):
    restore_backup(brain, BACKUP, RestoreOptions())

    def marks_after(code):
        files = {"till.py": Read(code, read_file("till.py", code.encode()))}
        brain.write("sync", lambda draft: plan_files(draft, "shop", files, 0))
        facts = list_facts(brain, FactFilter())["facts"]
        return {fact["key"] for fact in facts if fact["changed"] or fact["nearby"]}

    code = "def add_tax(net):\n    return net * 1.25\n\n\n"
    code += "def total(lines):\n    return sum(add_tax(line) for line in lines)\n"
    assert marks_after(code) == {"tax"}
    assert marks_after(code.replace("1.25", "1.2")) == {"total"}


@pytest.mark.parametrize(("statement", "holds"), [("return net * 1 . 25", True), ("return net * 1 . 2", False)])
def test_a_fact_about_a_file_keeps_its_mark_or_its_lack_of_one(statement, holds):
    rows = [json.loads(line) for line in BACKUP.decode().splitlines()[1:-1]]
    parts = [short_hash(statement.encode())]
    rows.append({"type": "evidence", "ends": ["remember:tax", "shop:till"], "hash": "old", "parts": parts, "text": ""})
    upgraded = upgrade_record(rows, 2)
    [file] = [json.loads(row["props"]) for row in upgraded if row.get("id") == "shop:till"]
    [evidence] = [row for row in upgraded if row.get("ends") == ["remember:tax", "shop:till"]]
    assert evidence["hash"] == (file["hash"] if holds else "old")
