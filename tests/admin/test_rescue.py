"""A rescue keeps every sound line of a damaged log, names the rest, and brings back nothing that was erased."""

import gzip
import random
import re
import shutil
from pathlib import Path

import pytest

from synaptide.admin import backups
from synaptide.admin.doctor import examine
from synaptide.code.live.folders import follow
from synaptide.facts.forgetting import forget
from synaptide.facts.remembering import remember
from synaptide.service.assembly import open_brain
from synaptide.service.settings import Settings
from synaptide_adapters.data_folder import backup_file
from synaptide_adapters.data_folder.own_backups import OwnBackups
from synaptide_adapters.stores.record.line_repair import repaired
from synaptide_adapters.stores.record.row_lines import sealed, unsealed
from synaptide_schema.api.code import Follow
from synaptide_schema.api.facts import Remember
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.api.operations import Examine, RestoreOptions
from synaptide_schema.errors import Damaged
from synaptide_schema.record import Record


@pytest.fixture
def settings(tmp_path):
    return Settings(data=tmp_path / "data", roots=[tmp_path])


def note(brain, *words, **more):
    for word in words:
        remember(brain, Remember(text=f"About {word}.", key=word, **more))


def wipe(settings, marker, offset=0):
    """Zeroes a few bytes, which is beyond repair, at the first place where the log has the marker."""
    log = settings.data / "record" / "rows.log"
    data = bytearray(log.read_bytes())
    place = data.index(marker) + offset
    data[place : place + 3] = bytes(3)
    log.write_bytes(data)


def refusal(settings):
    with pytest.raises(Damaged) as damage, open_brain(settings):
        pass
    return str(damage.value)


def advised_backup(message):
    return gzip.decompress(Path(re.findall(r"--force (\S+)`", message)[0]).read_bytes())


def recover(settings):
    """Follows the advice. Gives the message and the record, which the doctor has found to be consistent."""
    message = refusal(settings)
    assert refusal(settings) == message
    OwnBackups(settings.data).set_aside(settings.data / "record")
    with open_brain(settings) as brain:
        backups.restore_backup(brain, advised_backup(message), RestoreOptions())
        assert [each for each in examine(brain, Examine())["findings"] if each["state"] == "fault"] == []
        return message, record_of(brain)


def record_of(brain):
    with brain.reading() as view:
        return Record(view.record)


def keys(record):
    return sorted(fact.key for fact in record.facts.values())


def test_the_writes_after_a_damaged_one_are_kept_and_that_one_is_named(settings):
    with open_brain(settings) as brain:
        note(brain, "ants", "bees", topic="insects")
        note(brain, "cats", links=["bees"])
        note(brain, "dogs")
    wipe(settings, b"About bees")
    message, record = recover(settings)
    assert keys(record) == ["ants", "cats", "dogs"]
    assert record.facts["remember:ants"].valid_until is None and not record.links and record.parked
    assert "revision 2 (remember by" in message
    [report] = settings.data.glob("backups/*.lost.txt")
    assert str(report) in message and "remember:bees" in report.read_text()


def test_a_changed_byte_is_repaired_and_a_stray_line_break_costs_only_its_line(settings):
    with open_brain(settings) as brain:
        note(brain, "ants")
        brain.writer.store.compact()
        note(brain, "bees", "cats")
    log = settings.data / "record" / "rows.log"
    whole = log.read_bytes()
    start = 0
    for line in whole.splitlines(keepends=True):
        others = {key for key in ("ants", "bees", "cats") if key.encode() not in line}
        for place in (start, start + 8, start + 12, start + 20, start + len(line) - 2, start + len(line) - 1):
            for byte in {b"\n", b"#"} - {whole[place : place + 1]}:
                shutil.rmtree(settings.data / "backups", ignore_errors=True)
                log.write_bytes(whole[:place] + byte + whole[place + 1 :])
                message = refusal(settings)
                kept = keys(backup_file.read(advised_backup(message).splitlines()))
                assert others <= set(kept)
                assert len(kept) == 3 or (byte == b"\n" and "No write is known to be lost" not in message)
        start += len(line)


def test_a_repair_gives_the_line_as_it_was_written_or_nothing():
    chance = random.Random(1)
    line = sealed({"rows": [f"Fact {number}." for number in range(20)]})
    for place in range(len(line) - 1):
        harmed = bytearray(line)
        harmed[place] ^= chance.randrange(1, 256)
        assert repaired(bytes(harmed)) == unsealed(line)
        harmed[(place + 20) % (len(line) - 1)] ^= 1
        assert repaired(bytes(harmed)) is None


@pytest.mark.parametrize("is_compacted", [False, True])
def test_a_backup_stands_in_for_damaged_lines_that_it_holds(settings, is_compacted):
    with open_brain(settings) as brain:
        note(brain, "ants", "bees")
        backups.keep_daily(brain)
        forget(brain, Forget(ref="bees"))
        if is_compacted:
            brain.writer.store.compact()
        note(brain, "cats")
    wipe(settings, b"About ants")
    assert keys(recover(settings)[1]) == ["ants", "cats"]


@pytest.mark.parametrize("marker", [b"About ants", b'"erasure"', b"About cats"])
def test_what_was_erased_stays_erased(settings, marker):
    with open_brain(settings) as brain:
        note(brain, "ants", "marzipork")
        backups.keep_daily(brain)
        forget(brain, Forget(ref="marzipork", permanent=True))
        note(brain, "cats", "dogs")
    wipe(settings, marker, 2)
    record = recover(settings)[1]
    assert {"ants", "dogs"} <= set(keys(record)) and "marzipork" not in repr(list(record))
    assert record.erasures


def test_a_backup_that_an_erasure_failed_to_replace_is_not_used(settings, tmp_path):
    with open_brain(settings) as brain:
        note(brain, "ants", "marzipork")
        backups.keep_daily(brain)
        shutil.copytree(settings.data / "backups", tmp_path / "earlier")
        forget(brain, Forget(ref="marzipork", permanent=True))
        note(brain, "cats")
    shutil.rmtree(settings.data / "backups")
    (tmp_path / "earlier").rename(settings.data / "backups")
    wipe(settings, b"About ants")
    message, record = recover(settings)
    assert keys(record) == ["cats"] and "Fact" in message


@pytest.mark.parametrize("marker", [b"def first", b"def second", b"def third"])
def test_a_repository_is_read_again_after_a_lost_sync(settings, tmp_path, marker):
    top = tmp_path / "shop"
    top.mkdir()

    def read(brain):
        follow(brain, "shop", Follow(folder=str(top)))
        brain.writer.flush()

    with open_brain(settings) as brain:
        (top / "a.py").write_text("def first():\n    return 1\n")
        read(brain)
        (top / "a.py").write_text("def second():\n    return [2, 2]\n")
        (top / "b.py").write_text("from a import second\n\nsecond()\n")
        read(brain)
        (top / "a.py").write_text("def second():\n    return [2, 2]\n\ndef third():\n    return second()\n")
        (top / "b.py").unlink()
        read(brain)
        note(brain, "ants", links=["third"])
        wanted = record_of(brain)
    wipe(settings, marker)
    recover(settings)
    with open_brain(settings) as brain:
        read(brain)
        record = record_of(brain)
    assert (record.nodes, record.edges, record.links) == (wanted.nodes, wanted.edges, wanted.links)
