import psutil
import pytest

from synaptide_adapters.stores.base import Query
from synaptide_adapters.stores.kuzu.store import KuzuStore
from synaptide_schema.errors import Damaged, QueryFailed
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Node

NODE = Node("s:a", "s", "a", "code", "a")


@pytest.fixture
def store(tmp_path):
    store = KuzuStore(tmp_path)
    store.apply(Changeset.between(store.load(), Record([NODE])))
    yield store
    store.close()


def test_a_query_that_crashes_the_engine_costs_only_itself(store):
    with pytest.raises(QueryFailed, match="crashed"):
        store.query(Query("RETURN date('99999-01-01')", {}, 1))
    assert store.query(Query("MATCH (n:Node) RETURN n.id", {}, 1)).rows == [["s:a"]]


def test_a_killed_child_is_replaced(store):
    child = psutil.Process(store._child._process.pid)
    child.kill()
    assert store.load().nodes == {"s:a": NODE}


def test_odd_numbers_are_plain_json(store):
    text = "MATCH (n:Node) RETURN 0.0/0.0, -1.0/0.0, cast(1.5 AS DECIMAL(4, 2)), interval('90 minutes'), sum(2)"
    assert store.query(Query(text, {}, 1)).rows == [["NaN", "-Infinity", 1.5, "PT5400S", 2]]


@pytest.mark.parametrize("harm", [lambda f: f.unlink(), lambda f: f.write_bytes(b"x" * f.stat().st_size)])
def test_a_damaged_database_is_reported_and_left(store, tmp_path, harm):
    store.compact()
    store.close()
    [file] = tmp_path.glob("*/graph.kuzu")
    harm(file)
    left = {path: path.stat().st_size for path in tmp_path.rglob("*")}
    with pytest.raises(Damaged):
        KuzuStore(tmp_path).load()
    assert {path: path.stat().st_size for path in tmp_path.rglob("*")} == left


def killed_after_two_writes(store, tmp_path):
    """Gives the log, and its size after the first of them."""
    [log] = tmp_path.glob("*/graph.kuzu.wal")
    first = log.stat().st_size
    store.apply(Changeset.between(store.load(), Record([NODE, NODE._replace(id="s:b", gid="b")])))
    store._end_child()
    return log, first


@pytest.mark.parametrize("kept", [1, 20, 90])
def test_a_write_cut_short_is_dropped_and_writing_goes_on(store, tmp_path, kept):
    log, first = killed_after_two_writes(store, tmp_path)
    log.write_bytes(log.read_bytes()[: first + kept])
    log.with_name("acknowledged").write_text("1")
    before = store.load()
    assert list(before.nodes) == ["s:a"]
    store.apply(Changeset.between(before, Record([NODE._replace(label="later")])))
    store._end_child()
    assert store.load().nodes["s:a"].label == "later"


def test_a_log_that_lost_an_acknowledged_write_is_damage(store, tmp_path):
    log, first = killed_after_two_writes(store, tmp_path)
    log.write_bytes(log.read_bytes()[:first])
    with pytest.raises(Damaged, match="ends at revision 1, but 2"):
        store.load()
