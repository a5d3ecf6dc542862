import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from service import wait_until
from synaptide_adapters.stores.base import DamagedLog, Query
from synaptide_adapters.stores.embedded import EmbeddedStore
from synaptide_adapters.stores.kuzu.child import Child
from synaptide_adapters.stores.record.row_file import RowFile
from synaptide_adapters.stores.record.row_lines import sealed, unsealed
from synaptide_schema.codec import from_plain
from synaptide_schema.errors import Damaged, QueryFailed, Unavailable
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Link, Node, Parked

NODE = Node("s:a", "s", "a", "code", "a")


@pytest.fixture
def store(tmp_path):
    store = EmbeddedStore(tmp_path / "record")
    store.apply(Changeset.between(store.load(), Record([NODE])))
    yield store
    store.close()


def test_a_query_that_crashes_the_engine_costs_only_itself(store):
    with pytest.raises(QueryFailed, match="crashed"):
        store.query(Query("RETURN date('99999-01-01')", {}, 1))
    assert store.query(Query("MATCH (n:Node) RETURN n.id", {}, 1)).rows == [["s:a"]]


def ids(store):
    return sorted(id for (id,) in store.query(Query("MATCH (n:Node) RETURN n.id", {}, 10**6)).rows)


def add(store, *gids):
    before = store.load()
    store.apply(Changeset.between(before, Record([*before, *(NODE._replace(id=f"s:{g}", gid=g) for g in gids)])))


def test_a_killed_child_is_replaced(store):
    ids(store)
    child = psutil.Process(store.graph._child._process.pid)
    child.kill()
    wait_until(lambda: not store.graph._child.alive)
    assert ids(store) == ["s:a"]


def test_odd_numbers_are_plain_json(store):
    text = "MATCH (n:Node) RETURN 0.0/0.0, -1.0/0.0, cast(1.5 AS DECIMAL(4, 2)), interval('90 minutes'), sum(2)"
    assert store.query(Query(text, {}, 1)).rows == [["NaN", "-Infinity", 1.5, "PT5400S", 2]]


@pytest.mark.parametrize("name", ["graph.kuzu", "graph.kuzu.wal", "note"])
@pytest.mark.parametrize("is_open", [False, True])
def test_damage_to_the_graph_costs_nothing(store, tmp_path, name, is_open):
    for gid in ("timeout is 30", "timeout is 31"):
        add(store, gid)
        wanted = ids(store)
    if not is_open:
        store.close()
    [file] = tmp_path.glob(f"record/*/{name}")
    with file.open("r+b") as opened:
        data = opened.read()
        opened.seek(0)
        opened.write(data.replace(b"timeout is 3", b"timeout is 7").replace(b"level", b"Level"))
    assert file.read_bytes() != data
    with closing(store if is_open else EmbeddedStore(tmp_path / "record")) as again:
        assert ids(again) == wanted


@pytest.mark.parametrize("is_folded", [False, True])
def test_every_changed_byte_and_every_cut_of_the_rows_is_noticed(store, tmp_path, is_folded):
    add(store, "b")
    if is_folded:
        store.compact()
    store.close()
    rows = tmp_path / "record" / "rows.log"
    whole = rows.read_bytes()
    for place in range(len(whole)):
        for harmed in (whole[:place], whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :]):
            rows.write_bytes(harmed)
            with pytest.raises(Damaged):
                EmbeddedStore(tmp_path / "record").load()
            assert rows.read_bytes() == harmed


def test_a_write_cut_short_is_dropped_and_writing_goes_on(store, tmp_path):
    with (tmp_path / "record" / "rows.log").open("ab") as rows:
        rows.write(b'0badc0de {"from":1,"to":2,"old":{},"ne')
    add(store, "b")
    assert list(store.load().nodes) == ids(store) == ["s:a", "s:b"]


def test_a_shortened_log_is_noticed_without_its_note_too(store, tmp_path):
    rows = tmp_path / "record" / "rows.log"
    first = rows.read_bytes()
    add(store, "b")
    rows.write_bytes(first)
    with pytest.raises(DamagedLog, match="ends at revision 1, but 2"):
        store.load()
    (tmp_path / "record.revision").write_bytes(b"")
    with pytest.raises(DamagedLog, match="may be lost") as raised:
        store.load()
    assert [list(changes.new.nodes) for changes in raised.value.remains.changes] == [["s:a"]]


def test_an_export_gives_the_rows_as_they_were_stored(store):
    store.compact()
    store.apply(Changeset.between(store.load(), Record([NODE._replace(label="later"), Parked(Link("f", "g"))])))
    assert Record(map(from_plain, store.export().rows)) == store.load()


def test_writes_and_queries_go_on_beside_a_compaction(store, monkeypatch):
    ids(store)
    real, meanwhile = Child.call, []

    def call(child, name, *arguments):
        result = real(child, name, *arguments)
        if name == "build":
            with ThreadPoolExecutor(1) as other:
                meanwhile.extend(other.submit(lambda: (add(store, "b"), ids(store))[1]).result(60))
        return result

    monkeypatch.setattr(Child, "call", call)
    monkeypatch.setattr(RowFile, "needs_compacting", property(lambda rows: not meanwhile))
    store._do_upkeep()
    assert store._rows.base.revision == 1 and store.graph._files.note.level == store._rows.base
    assert meanwhile == ids(store) == list(store.load().nodes) == ["s:a", "s:b"]


def test_a_write_goes_on_beside_a_query(store, monkeypatch):
    def query(child, asked):
        with ThreadPoolExecutor(1) as other:
            other.submit(add, store, "b").result(60)
        return real(child, asked)

    real = Child.query
    with monkeypatch.context() as slow:
        slow.setattr(Child, "query", query)
        assert ids(store) == ["s:a"]
    assert ids(store) == ["s:a", "s:b"]


def test_a_long_log_is_folded_in_by_itself(store):
    before, generation = store.load(), store._rows.generation
    store.apply(Changeset.between(before, Record(NODE._replace(id=f"s:{n}", text="x" * 10**6) for n in range(5))))
    assert not store._rows.needs_compacting  # New rows would only be copied.
    before = store.load()
    store.apply(Changeset.between(before, Record(node._replace(label="again") for node in before.nodes.values())))
    wait_until(lambda: store._rows.generation != generation)
    assert len(ids(store)) == 5 and store._rows.base == store._rows.end


def test_another_engine_makes_the_graph_anew(store, tmp_path):
    ids(store)
    store.close()
    [note] = tmp_path.glob("record/*/note")
    note.write_bytes(sealed(json.loads(bytes(unsealed(note.read_bytes()))) | {"engine": "another"}))
    with closing(EmbeddedStore(tmp_path / "record")) as again:
        assert ids(again) == ["s:a"] and b"another" not in note.read_bytes()


def test_a_folder_that_cannot_be_written_is_not_called_damaged(store, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # The tests may run as root, who can write anywhere.
    with pytest.raises(Unavailable, match="read-only") as raised:
        EmbeddedStore(tmp_path / "record")
    assert not isinstance(raised.value, Damaged)


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (é:Node) OPTIONAL MATCH (é)-[:CALLS]->(b) WITH é, ['code'] AS ü WHERE é.kind IN ü RETURN é.id",
        "MATCH (a:Node) OPTIONAL MATCH (a)-[:CALLS]->(b) WITH a, ['code'] AS skip WHERE a.kind IN skip RETURN a.id",
        "MATCH (a:Node) WHERE a.kind IN [{k: CASE WHEN 1 - 1 = 0 THEN 'code' END}.k] RETURN a.id",
        "MATCH (a:Node) WHERE a.id STARTS\n  WITH 's' AND a.kind IN ['code'] AND 1 - 1 = 0 RETURN a.id",
    ],
)
def test_a_filter_by_a_list_is_rewritten_whatever_its_names(store, query):
    assert store.query(Query(query, {}, 9)).rows == [["s:a"]]


def test_a_copy_whose_graph_is_later_than_its_rows_shows_the_rows(store, tmp_path):
    ids(store)
    earlier = {path: path.read_bytes() for path in (tmp_path / "record.revision", tmp_path / "record" / "rows.log")}
    add(store, "b")
    ids(store)
    store.close()
    for path, data in earlier.items():
        path.write_bytes(data)
    with closing(EmbeddedStore(tmp_path / "record")) as copy:
        add(copy, "c")
        assert ids(copy) == ["s:a", "s:c"]
