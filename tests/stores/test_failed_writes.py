"""What the writer does when the store fails under it."""

import errno
from concurrent.futures import ThreadPoolExecutor

import pytest

from synaptide.core.writer import Writer
from synaptide_adapters.stores.embedded import EmbeddedStore
from synaptide_adapters.stores.record.row_file import RowFile
from synaptide_schema.errors import DiskFull, Unavailable
from synaptide_schema.rows import Node

FIRST, SECOND = (Node(f"s:{gid}", "s", gid, "code", gid) for gid in "ab")


@pytest.fixture
def writer(tmp_path):
    writer = Writer(EmbeddedStore(tmp_path / "record"), list)
    yield writer
    writer.close()


def failing(error):
    def fail(*_):
        raise error

    return fail


def ids(writer):
    writer.check_ready()
    with writer.reading() as view:
        return set(view.record.nodes)


def test_a_write_in_doubt_is_shown_once_the_store_turns_out_to_hold_it(writer, monkeypatch):
    with monkeypatch.context() as broken:  # The failure comes after the commit.
        broken.setattr(RowFile, "_acknowledge", failing(OSError(errno.EIO, "I/O error")))
        with pytest.raises(Unavailable, match="The store failed"):
            writer.write(lambda draft: draft.put(FIRST))
    assert writer._in_doubt
    assert ids(writer) == {"s:a"} and not writer._in_doubt


def test_a_full_disk_is_named_and_loses_nothing(writer, monkeypatch):
    def erase(draft):
        draft.erases = True
        draft.drop(FIRST)

    writer.write(lambda draft: draft.put(FIRST))
    with monkeypatch.context() as full:
        full.setattr(RowFile, "switch_to", failing(OSError(errno.ENOSPC, "No space left on device")))
        with pytest.raises(DiskFull, match="Free some space"):
            writer.write(erase)
    writer.write(lambda draft: draft.put(SECOND))
    assert ids(writer) == {"s:a", "s:b"}


@pytest.mark.parametrize("arrives", [False, True])
def test_signals_go_on_beside_a_save_and_each_counts_once_if_that_fails(writer, monkeypatch, arrives):
    def count(draft):
        known = draft.get(Node, FIRST.id) or FIRST
        draft.put(known._replace(text=known.text + "x"))

    def apply(changes, real=writer.store.apply):
        with ThreadPoolExecutor(1) as other:
            other.submit(writer.write_soon, count).result(60)
        if arrives:
            real(changes)
        raise Unavailable("The store failed.")

    writer.write_soon(count)
    with monkeypatch.context() as broken:
        broken.setattr(writer.store, "apply", apply)
        with pytest.raises(Unavailable):
            writer.flush_aside()
    writer.flush_aside()
    assert writer.store.load().nodes[FIRST.id].text == "xx" and not writer.has_unsaved
