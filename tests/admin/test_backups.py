import gzip
import json

import pytest

from service import chain, node, run_command
from synaptide import Conflict, Invalid
from synaptide.admin import backups, doctor
from synaptide.admin.merging import merged
from synaptide.code.sources import sync_upload
from synaptide.facts import forgetting, remembering
from synaptide.usage.observing import observe
from synaptide_adapters.data_folder import backup_file
from synaptide_adapters.data_folder.own_backups import OwnBackups
from synaptide_schema.api.facts import Remember
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.api.learning import Observe
from synaptide_schema.api.operations import Examine, LoadOptions, RestoreOptions
from synaptide_schema.api.sources import SyncOptions
from synaptide_schema.ids import digest
from synaptide_schema.record import Record
from synaptide_schema.rows import Erasure


def sync(brain, graph, **options):
    sync_upload(brain, "s", json.dumps(graph).encode(), SyncOptions(**options))


def remember(brain, key, text, **fields):
    remembering.remember(brain, Remember(text=text, key=key, **fields))


def forget(brain, ref, **options):
    forgetting.forget(brain, Forget(ref=ref, **options))


def fill(brain):
    sync(brain, chain("a", "b", "c"))
    remember(brain, "old", "Redis\0.", topic="queue", at="2026-01-01", links=["s:a", "s:c"])
    remember(brain, "new", "Postgres.", topic="queue")
    observe(brain, Observe(events=[{"refs": ["s:a", "s:b", "s:c"], "cue": "queue"}]))
    forget(brain, "s:c")


def rows(brain):
    with brain.reading() as view:
        return Record(view.record)


def backup(brain):
    return b"".join(backups.backup(brain))


def test_a_backup_moves_a_brain_to_the_other_engine_and_back(make_brain, falkor):
    fill(brain := make_brain())
    wanted, file = rows(brain), backup(brain)
    url = falkor.fresh_url()
    backups.restore_backup(make_brain(store=url), file, RestoreOptions())
    file = backup(make_brain(store=url))
    remember(brain := make_brain(), "later", "Not in the backup.")
    with pytest.raises(Conflict, match="force"):
        backups.restore_backup(brain, file, RestoreOptions())
    assert backups.restore_backup(brain, file, RestoreOptions(force=True))["removed"] == {"fact": 1}
    assert rows(make_brain()) == wanted


def test_a_bad_backup_changes_nothing_and_a_resaved_one_is_whole(brain):
    fill(brain)
    file, before = backup(brain), rows(brain)
    wrong_type = b"".join(backup_file.write([before.facts["remember:new"]._replace(at="soon")], 1))
    for body, cause in [
        (file[:-30], "cut off"),
        (file[: file.rindex(b'{"rows"')], "without a checksum"),
        (file.replace(b"Postgres", b"Postgrex"), "checksum"),
        (file.replace(b'"version":', b'"version":9', 1), "newer"),
        (wrong_type, "Line 2"),
        (b"{}", "no Synaptide backup"),
    ]:
        with pytest.raises(Invalid, match=cause):
            backups.restore_backup(brain, body, RestoreOptions(force=True))
    assert rows(brain) == before == backup_file.read((b"\xef\xbb\xbf" + file.replace(b"\n", b"\r\n\r\n")).splitlines())


def test_a_conflict_over_the_same_text_names_what_differs(brain):
    remember(brain, "x", "The same.", author="ada")
    theirs = backup(brain)
    remember(brain, "x", "The same.", author="bob", replace=True)
    [conflict] = backups.merge_backup(brain, theirs, LoadOptions())["conflicts"]
    assert "`author` is 'ada', not 'bob'" in conflict["detail"]


def test_a_merge_follows_renames_reports_conflicts_and_keeps_both_sides_forgetting(brain):
    def files(name):
        return {"nodes": [node(f"{name}_{symbol}", f"{symbol}()", f"{name}.py") for symbol in ("pay_now", "pay_later")]}

    sync(brain, files("old"), at="2026-01-01")
    for key in ("soft", "erased", "ours-erased", "disputed"):
        remember(brain, key, f"The {key} one.")
    common = backup(brain)
    remember(brain, "theirs", "About paying.", links=["s:old_pay_now"])
    remember(brain, "disputed", "Their version.", replace=True)
    forget(brain, "remember:soft")
    forget(brain, "remember:erased", permanent=True)
    theirs = backup(brain)

    brain.write("reset", lambda draft: backups._become(draft, backup_file.read(common.splitlines()), []))
    sync(brain, files("new"), at="2026-02-01")
    forget(brain, "remember:ours-erased", permanent=True)
    ours = rows(brain)
    reply = backups.merge_backup(brain, theirs, LoadOptions())
    assert [(c["id"], c["kept"]) for c in reply["conflicts"]] == [("s", "ours"), ("remember:disputed", "ours")]
    for record in (rows(brain), merged(backup_file.read(theirs.splitlines()), ours)[0]):
        assert set(record.facts) == {"remember:disputed", "remember:theirs"}
        assert set(record.links) == {("remember:theirs", "s:new_pay_now")}
        assert set(record.tombstones) == {"remember:soft"} and len(record.erasures) == 2
    again = backups.merge_backup(brain, theirs, LoadOptions())
    assert (again["added"], again["changed"], again["removed"]) == ({}, {}, {})


def test_permanent_forgetting_reaches_the_daily_backups_and_outlasts_a_restore(brain):
    remember(brain, "name", "The name is Zqxjv.")
    remember(brain, "kept", "This stays.")
    for _ in range(2):
        backups.keep_daily(brain)
    [daily] = brain.part(OwnBackups).files()
    elsewhere = gzip.decompress(daily.read_bytes())
    forget(brain, "remember:name", permanent=True)
    [daily] = brain.part(OwnBackups).files()
    assert set(backup_file.read(gzip.decompress(daily.read_bytes()).splitlines()).facts) == {"remember:kept"}
    backups.restore_backup(brain, elsewhere, RestoreOptions(force=True))
    assert set(rows(brain).facts) == {"remember:kept"}


def test_the_doctor_finds_and_mends_what_is_derived(brain):
    def states(fix=False):
        return {finding["check"]: finding["state"] for finding in doctor.examine(brain, Examine(fix=fix))["findings"]}

    fill(brain)
    wanted = rows(brain)
    assert set(states().values()) == {"ok"}
    brain.write("spoil", lambda draft: draft.put(wanted.facts["remember:old"]._replace(valid_until=None)))
    with brain.reading() as view:
        view.items[view.slots["s:a"]] = None
    assert (states()["record"], states()["view"]) == ("fault", "fault")
    assert states(fix=True)["record"] == "fixed"
    assert set(states().values()) == {"ok"} and rows(brain) == wanted


def test_a_damaged_brain_names_the_way_back_and_a_signed_backup_is_that_way(tmp_path):
    def run(*arguments):
        return run_command(*arguments, cwd=tmp_path, data=tmp_path / "data")

    try:
        run("remember", "Worth keeping.")
        for name in ("key", "other"):
            run("backup", "keygen", name)
        assert run("backup", "create", "brain.jsonl.gz", "--sign", "key").returncode == 0
        run("stop")
        [database] = (tmp_path / "data").rglob("rows.log")
        database.write_bytes(b"")
        report = run("doctor", "--fix")
        assert report.returncode == 1 and "backup restore --force" in report.stdout and database.exists()
        assert (
            "not signed with" in run("backup", "restore", "brain.jsonl.gz", "--force", "--verify", "other.pub").stderr
        )
        assert run("backup", "restore", "brain.jsonl.gz", "--force", "--verify", "key.pub").returncode == 0
        assert "Worth keeping." in run("facts").stdout
    finally:
        run("stop")


def test_a_restore_leaves_a_way_back_even_when_the_backup_has_erasures(brain):
    remember(brain, "kept", "Only here.")
    remember(brain, "name", "The name is Zqxjv.")
    file = b"".join(backup_file.write([Erasure(digest("remember:name"), 1.0, "remember")], 1))
    backups.restore_backup(brain, file, RestoreOptions(force=True))
    kept = [
        backup_file.read(gzip.decompress(path.read_bytes()).splitlines()) for path in brain.part(OwnBackups).files()
    ]
    assert {id for record in kept for id in record.facts} == {"remember:kept"}
