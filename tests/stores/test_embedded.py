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
