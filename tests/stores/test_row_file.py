"""The file of rows by itself, with no engine."""

import errno
import os
import stat
import sys

import pytest

from synaptide_adapters.stores.base import DamagedLog
from synaptide_adapters.stores.record import row_file, row_lines
from synaptide_adapters.stores.record.line_repair import repaired
from synaptide_adapters.stores.record.row_file import RowFile
from synaptide_adapters.stores.record.row_lines import sealed
from synaptide_migrations.steps import FORMAT_VERSION
from synaptide_schema.codec import from_plain
from synaptide_schema.errors import Damaged
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Edge, Erasure, Link, Node, Parked

FIRST_REVISION = 1000


def node(gid, text=""):
    return Node(f"s:{gid}", "s", gid, "code", gid, text=text)


BASE = [node("a"), node("b"), node("c"), Edge("s:a", "calls", "s:b", "s"), Parked(Link("remember:f", "s:gone"))]


def changes_to(rows, new=(), old=()):
    revision = rows.end.revision
    return Changeset(Record(old, revision), Record(new, revision + 1))


@pytest.fixture
def rows(tmp_path, monkeypatch):
    """Its lines are the header, two parts of nodes, one of edges, one of parked rows, and three changesets."""
    monkeypatch.setattr(row_lines, "_ROWS_A_PART", 2)
    rows = RowFile(tmp_path / "record")
    rows.replace(Record(BASE, FIRST_REVISION))
    for gid in "xyz":
        rows.append(changes_to(rows, [node(gid)]))
    return rows


WHOLE = Record([*BASE, *map(node, "xyz")])


def lines_of(rows):
    return rows.path.read_bytes().splitlines(keepends=True)


def loaded_again(rows):
    return RowFile(rows.path.parent).load()


def remains_after(rows, lines):
    rows.path.write_bytes(b"".join(lines))
    with pytest.raises(DamagedLog) as raised:
        loaded_again(rows)
    return raised.value.remains


def test_what_was_written_is_loaded_with_its_revision(rows):
    again = RowFile(rows.path.parent)
    record = again.load()
    assert record == WHOLE and record.revision == FIRST_REVISION + 3
    assert (again.generation, again.base, again.end) == (rows.generation, rows.base, rows.end)
    assert Record(map(from_plain, rows.export().rows)) == WHOLE


@pytest.mark.parametrize("order", [(1, 2), (0, 2), (1, 0, 2), (0, 1, 1, 2), (0, 1, 2, 0), (0, 1, 2, 2)])
def test_a_sound_line_that_is_lost_repeated_or_out_of_order_breaks_the_chain_of_revisions(rows, order):
    lines = lines_of(rows)
    base, changesets = lines[:-3], lines[-3:]
    rows.path.write_bytes(b"".join([*base, *(changesets[place] for place in order)]))
    for read in (rows.load, rows.export):
        with pytest.raises(DamagedLog, match="changed or cut short"):
            read()


def test_a_changeset_cannot_stand_in_for_a_lost_part(rows):
    lines = lines_of(rows)
    del lines[4]
    assert remains_after(rows, lines).lost_kinds


def test_a_line_that_was_written_but_not_acknowledged_is_kept(rows):
    with rows.path.open("ab") as file:
        file.write(row_lines.line_of(changes_to(rows, [node("late")])))
    assert "s:late" in loaded_again(rows).nodes


def test_a_line_that_was_cut_short_is_dropped_and_appending_goes_on(rows):
    with rows.path.open("ab") as file:
        file.write(row_lines.line_of(changes_to(rows, [node("lost")]))[:-5])
    assert rows.load() == WHOLE
    rows.append(changes_to(rows, [node("next")]))
    assert loaded_again(rows) == Record([*WHOLE, node("next")])


def test_a_field_that_holds_a_tuple_is_loaded_as_one(rows):
    erasure = Erasure("mark", 1.0, "s", aliases=("earlier", "earliest"))
    rows.append(changes_to(rows, [erasure]))
    assert loaded_again(rows).erasures == {"mark": erasure}


def test_a_failed_append_leaves_the_file_as_it_was(rows, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full, pytest.raises(OSError, match="No space"):
        full.setattr(os, "fsync", fail)
        rows.append(changes_to(rows, [node("lost")]))
    rows.check()
    assert loaded_again(rows) == WHOLE


@pytest.mark.parametrize(
    "harm",
    [
        lambda rows: rows.path.unlink(),
        lambda rows: os.truncate(rows.path, rows.end.offset - 1),
        lambda rows: os.truncate(rows.path, rows.end.offset + 1),
    ],
)
def test_a_file_that_another_program_has_changed_is_not_appended_to(rows, harm):
    harm(rows)
    with pytest.raises(Damaged, match="another program"):
        rows.append(changes_to(rows, [node("late")]))


def test_the_check_notices_a_change_in_any_line_or_in_the_note(rows):
    rows.check()
    lines = lines_of(rows)
    for place, line in enumerate(lines):
        rows.path.write_bytes(b"".join([*lines[:place], line.replace(b"{", b"[", 1), *lines[place + 1 :]]))
        with pytest.raises(Damaged, match=f"after byte {sum(map(len, lines[:place])):,}$"):
            rows.check()
    rows.path.write_bytes(b"".join(lines))
    rows.path.parent.with_name("record.revision").write_bytes(b"")
    with pytest.raises(Damaged, match="cannot be read"):
        rows.check()


@pytest.mark.parametrize("revision", [0, 1])
def test_a_missing_file_is_damage_only_if_something_was_written(tmp_path, revision):
    rows = RowFile(tmp_path / "record")
    assert not rows.exists()
    rows.replace(Record(revision=revision))
    assert rows.exists()
    rows.path.unlink()
    if revision:
        with pytest.raises(Damaged, match="is missing"):
            rows.exists()
    else:
        assert not rows.exists()


def test_a_compaction_keeps_what_is_appended_meanwhile_and_drops_earlier_rows(rows):
    rows.append(changes_to(rows, [node("a", "new")], [node("a")]))
    assert list(rows.earlier_rows()) == [node("a")]
    with rows.compacted() as copy:
        rows.append(changes_to(rows, [node("meanwhile")]))
        rows.switch_to(copy)
    rows.append(changes_to(rows, [node("later")]))
    assert loaded_again(rows) == Record([*WHOLE, node("a", "new"), node("meanwhile"), node("later")])
    assert (rows.base.revision, rows.end.revision) == (FIRST_REVISION + 4, FIRST_REVISION + 6)
    assert not list(rows.earlier_rows()) and list(rows.path.parent.iterdir()) == [rows.path]
    assert sys.platform == "win32" or stat.S_IMODE(rows.path.stat().st_mode) == 0o600


def test_an_erasure_leaves_no_trace_and_the_file_before_it_is_not_accepted_back(rows):
    before = lines_of(rows)
    with rows.compacted(changes_to(rows, old=[node("y")])) as copy:
        rows.switch_to(copy)
    assert b"s:y" not in rows.path.read_bytes() and loaded_again(rows).revision == FIRST_REVISION + 4
    assert remains_after(rows, before).acknowledged == FIRST_REVISION + 4


def test_a_damaged_file_is_not_compacted(rows):
    damaged = rows.path.read_bytes().replace(b"s:y", b"s:Y")
    rows.path.write_bytes(damaged)
    with pytest.raises(Damaged), rows.compacted() as copy:
        rows.switch_to(copy)
    assert rows.path.read_bytes() == damaged and list(rows.path.parent.iterdir()) == [rows.path]


def test_a_compaction_whose_process_fails_changes_nothing(rows):
    with pytest.raises(RuntimeError, match="status 1"), rows.compacted(changes_to(rows, old=[node("absent")])) as copy:
        rows.switch_to(copy)
    assert loaded_again(rows) == WHOLE


def test_the_copy_of_a_killed_compaction_is_removed(rows):
    rows.path.with_name("0123.partial").write_bytes(b"erased later")
    rows.remove_unfinished_copies()
    assert list(rows.path.parent.iterdir()) == [rows.path]


@pytest.mark.parametrize(
    ("base", "log", "is_due"), [(0, 500, False), (0, 1500, True), (20_000, 4000, False), (20_000, 6000, True)]
)
def test_compacting_is_due_when_the_log_is_long_and_a_quarter_of_the_base(rows, monkeypatch, base, log, is_due):
    monkeypatch.setattr(row_file, "_SHORT_LOG", 1000)
    rows.replace(Record([node("base", "x" * base)]))
    rows.append(changes_to(rows, [node("log", "x" * log)]))
    assert rows.needs_compacting == is_due


def scrambled(line):
    return b"?" * (len(line) - 1) + b"\n"


@pytest.mark.parametrize(("place", "kind"), [(1, Node), (2, Node), (3, Edge), (4, Parked)])
def test_a_damaged_part_is_named_by_its_kind_or_else_by_its_neighbours(rows, place, kind):
    lines = lines_of(rows)
    before, part, after = lines[:place], lines[place], lines[place + 1 :]
    assert remains_after(rows, [*before, part[:-9] + b"????????\n", *after]).lost_kinds == [kind]

    remains = remains_after(rows, [*before, scrambled(part), *after])
    order = list(Record().tables)
    first, last = {1: (Node, Node), 2: (Node, Edge), 3: (Node, Parked), 4: (Edge, order[-1])}[place]
    assert remains.lost_kinds == order[order.index(first) : order.index(last) + 1]
    assert remains.damaged == [scrambled(part)] and len(remains.changes) == 3


def test_a_damaged_header_costs_no_row_unless_more_is_damaged(rows):
    header, *rest = lines_of(rows)
    remains = remains_after(rows, [scrambled(header), *rest])
    assert (remains.base, remains.base.revision, remains.lost_kinds) == (Record(BASE), FIRST_REVISION, [])
    assert remains_after(rows, [scrambled(header + rest[0]), *rest[1:]]).lost_kinds == [Node]
    assert remains_after(rows, [scrambled(header), *rest[:4]]).base.revision == FIRST_REVISION + 3
    assert remains_after(rows, [scrambled(header)]).lost_kinds == list(Record().tables)


def test_a_damaged_changeset_costs_only_itself_and_a_damaged_line_break_nothing(rows):
    *base, first, second, third = lines_of(rows)
    remains = remains_after(rows, [*base, first, scrambled(second), third])
    assert [list(changes.new) for changes in remains.changes] == [[node("x")], [node("z")]]
    assert (remains.base, remains.base.revision, remains.lost_kinds) == (Record(BASE), FIRST_REVISION, [])
    for line_break in (b"?", b""):
        remains = remains_after(rows, [*base, first[:-1] + line_break, second, third])
        assert len(remains.changes) == 3 and not remains.damaged


@pytest.mark.parametrize("format", [FORMAT_VERSION - 1, FORMAT_VERSION + 1])
def test_nothing_is_salvaged_from_a_file_of_another_format(rows, format):
    header = sealed(rows.header()._replace(format=format)._asdict())
    assert remains_after(rows, [header, *lines_of(rows)[1:-1]]) is None


def test_nothing_is_salvaged_where_the_header_is_lost_and_the_rows_have_other_fields(rows):
    header = lines_of(rows)[0]
    assert remains_after(rows, [scrambled(header), sealed({"rows": {"node": {"id": ["s:a"]}}})]) is None


def test_any_one_changed_byte_of_a_line_is_repaired():
    line = sealed({"text": "The timeout is 30."})
    for place in range(len(line) - 1):
        for change in (1, 0x5A, 0xFF):
            assert repaired(line[:place] + bytes([line[place] ^ change]) + line[place + 1 :]) == line[9:-1]
    assert repaired(line.replace(b"30", b"45")) is None and repaired(b"??" + line[2:]) is None


def test_in_a_long_line_only_one_changed_bit_is_repaired():
    line = sealed({"text": "b" + "a" * 2**16})
    assert repaired(line.replace(b'"b', b'"c')) == line[9:-1]
    assert repaired(line.replace(b'"b', b'"a')) is None
