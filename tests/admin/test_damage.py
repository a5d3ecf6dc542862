"""What has happened to a data folder is mended or named, and never makes a command act on the wrong data."""

import gzip
import os
import re
import shlex
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from service import run_command, wait_until
from synaptide.admin import backups
from synaptide.admin.cypher.recall import recall
from synaptide.facts.forgetting import forget
from synaptide.facts.remembering import remember
from synaptide.hooks.plain_http import ServiceDown, post
from synaptide.local import service_process
from synaptide.service.assembly import open_brain
from synaptide.service.settings import Settings
from synaptide_adapters.data_folder import backup_file
from synaptide_adapters.data_folder.folder import DataFolder
from synaptide_adapters.data_folder.own_backups import OwnBackups
from synaptide_adapters.encoders.cache import VectorCache
from synaptide_schema.api.cypher import Recall
from synaptide_schema.api.facts import Remember
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.api.operations import RestoreOptions
from synaptide_schema.errors import Damaged


@pytest.fixture
def run(tmp_path):
    """Runs a command on a data folder, whose service is stopped afterwards."""
    used = set()

    def command(data, *arguments):
        used.add(data)
        return run_command(*arguments, cwd=tmp_path, data=data)

    yield command
    for data in used:
        run_command("stop", cwd=tmp_path, data=data)


def harm(data):
    rows = data / "record" / "rows.log"
    rows.write_bytes(rows.read_bytes().replace(b"is 30", b"is\0\0\0"))


def lose_the_record(data):
    shutil.rmtree(data / "record")
    (data / "record.revision").unlink()


def texts(brain):
    with brain.reading() as view:
        return sorted(fact.text for fact in view.record.facts.values())


def test_a_copy_of_a_running_service_s_folder_is_a_brain_of_its_own(service, run, tmp_path):
    id = service.client.remember("The timeout is 30.")["id"]
    copy = shutil.copytree(service.data, tmp_path / "copy")
    with pytest.raises(ServiceDown):
        post({"data": str(copy)}, "search", {"query": "timeout"}, 30)
    assert "No service" in run(copy, "stop").stderr
    assert run(copy, "forget", id, "--permanent").returncode == 0
    assert "timeout" not in run(copy, "facts").stdout and service.search("timeout") == [id]


def test_a_service_whose_announcement_is_lost_is_found_and_stopped(service):
    file = service.data / "service.json"
    file.unlink()
    assert service.run("stats").returncode == 0
    file.write_text(wait_until(lambda: file.exists() and file.read_text())[:20])
    assert "Stopped" in service.run("stop").stderr and service.process.wait(60) == 0
    assert not (service.data / "service.log").exists(), "another service was started"


def test_a_service_that_a_hook_starts_in_vain_has_the_running_one_announce_itself(service):
    folder = DataFolder(service.data)
    folder.withdraw()
    assert service_process.start(folder).wait(60) == service_process.FOLDER_IN_USE
    assert wait_until(folder.announcement).url == service.url


@pytest.mark.parametrize("damage", [harm, lose_the_record])
def test_damage_is_named_and_the_advised_way_back_works(tmp_path, run, damage):
    with open_brain(Settings(data=(data := tmp_path / "my data"))) as brain:
        remember(brain, Remember(text="In the backup."))
        backups.keep_daily(brain)
        remember(brain, Remember(text="After the backup."))
        remember(brain, Remember(text="The timeout is 30."))
    damage(data)
    refusal = run(data, "facts")
    assert refusal.returncode == 1 and not refusal.stdout
    [advice] = re.findall(r"`synaptide (.*?)`", refusal.stderr)
    assert run(data, *shlex.split(advice)).returncode == 0
    listed = run(data, "facts").stdout
    assert "In the backup" in listed and ("After the backup" in listed) == (damage is harm) and "timeout" not in listed


@pytest.mark.parametrize("moment", ["backup", "stop"])
def test_damage_under_a_running_service_is_mended_from_memory(make_brain, moment):
    remember(brain := make_brain(), Remember(text="The timeout is 30."))
    harm(brain.folder.path)
    if moment == "backup":
        backups.keep_daily(brain)
        brain.writer.store.check()
    assert texts(make_brain()) == ["The timeout is 30."]


@pytest.mark.parametrize("damage", [harm, lambda data: os.truncate(data / "record/rows.log", 100), lose_the_record])
@pytest.mark.parametrize("asked", ["write", "erase", "query"])
def test_the_request_that_meets_damage_has_it_mended_and_succeeds(make_brain, damage, asked):
    remember(brain := make_brain(), Remember(text="The timeout is 30."))
    other = remember(brain, Remember(text="Another."))["id"]
    damage(brain.folder.path)
    if asked == "query":
        assert ["The timeout is 30."] in recall(brain, Recall(query="MATCH (f:Fact) RETURN f.text"))["rows"]
    forget(brain, Forget(ref=other, permanent=asked == "erase"))
    assert texts(make_brain()) == ["The timeout is 30."]


def test_after_one_recovery_the_next_still_keeps_all_that_is_sound(tmp_path):
    settings, kept = Settings(data=tmp_path), []
    for count in (7, 2):
        with open_brain(settings) as brain:
            for text in (f"Fact {count} {number}." for number in range(count)):
                kept.append(text)
                remember(brain, Remember(text=text))
            remember(brain, Remember(text="The timeout is 30."))
        harm(tmp_path)
        with pytest.raises(Damaged) as damage, open_brain(settings):
            pass
        rescue = Path(re.findall(r"--force (\S+)`", str(damage.value))[0])
        OwnBackups(tmp_path).set_aside(tmp_path / "record")
        with open_brain(settings) as brain:
            backups.restore_backup(brain, gzip.decompress(rescue.read_bytes()), RestoreOptions())
            assert texts(brain) == sorted(kept)


def test_a_rescue_from_before_a_permanent_forget_says_so(make_brain):
    id = remember(brain := make_brain(), Remember(text="A secret."))["id"]
    rows = brain.folder.record / "rows.log"
    earlier = rows.read_bytes()
    forget(brain, Forget(ref=id, permanent=True))
    copy = shutil.copytree(brain.folder.path, brain.folder.path.with_name("copy"))
    (copy / "record" / "rows.log").write_bytes(earlier)
    with pytest.raises(Damaged, match="before a permanent forget"), open_brain(Settings(data=copy)):
        pass


def test_damaged_backups_and_those_dated_ahead_displace_no_sound_one(tmp_path):
    own = OwnBackups(tmp_path)

    def take(revision):
        return own.take(lambda: backup_file.write([], revision), "daily", keep=2)

    ahead = take(1).rename(own.folder / "2999-01-01T000000.000000Z-daily.jsonl.gz")
    os.utime(ahead, (time.time() + 10**7,) * 2)
    assert own.age() == float("inf")
    sound, damaged = take(2), take(3)
    damaged.write_bytes(damaged.read_bytes()[:-9])
    assert own.newest_sound() == (sound, 2)
    newest = take(4)
    assert own.files() == [sound, newest]


def test_a_root_that_was_cut_short_opens_nothing(tmp_path):
    (folder := DataFolder(tmp_path / "data")).create()
    folder.add_root(tmp_path)
    [marker] = (folder.path / "roots").iterdir()
    marker.write_bytes(marker.read_bytes()[:1])
    assert folder.roots() == []
    folder.add_root(tmp_path)
    assert folder.roots() == [tmp_path.resolve()]


def test_a_damaged_vector_is_not_taken_from_the_cache(tmp_path):
    (cache := VectorCache(tmp_path / "vectors")).put("m", dict.fromkeys([b"a", b"b"], np.full(4, 0.5, np.float32)))
    with closing(sqlite3.connect(tmp_path / "vectors")) as database, database:
        database.execute("UPDATE vectors SET vector = zeroblob(8) WHERE key = ?", [b"a"])
    assert list(cache.get("m", [b"a", b"b"])) == [b"b"]
