"""Whatever goes wrong with Kùzu costs only Cypher."""

import gzip
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from service import Service, chain, node, wait_until
from synaptide_adapters.stores.base import Query
from synaptide_adapters.stores.embedded import EmbeddedStore
from synaptide_adapters.stores.kuzu.engine import engine_name
from synaptide_schema.errors import Unavailable
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Node

FAULTS = {
    "cannot be imported": "raise ImportError('no such library')",
    "crashes": "import os; os._exit(139)",
    "hangs": "import pathlib, time; pathlib.Path(__file__).with_name('hanging').touch(); time.sleep(600)",
}
SECRETS = ("zebrapassword", "quaggapassword")


def break_the_engine(folder, fault):
    """Writes a module that takes the engine's place in every process that has this folder on its path."""
    folder.mkdir(exist_ok=True)
    (folder / f"{engine_name()}.py").write_text(FAULTS[fault])
    return str(folder)


def files_holding(folder, text):
    return {path.name for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()}


@pytest.fixture
def service_with_a_graph(tmp_path):
    """A running service whose graph holds two facts to erase."""
    service = Service(tmp_path).start()
    service.client.remember(f"The first is {SECRETS[0]}.", key="first")
    service.client.remember(f"The second is {SECRETS[1]}.", key="second")
    assert service.rows("MATCH (f:Fact) RETURN count(f)") == [(2,)]
    assert "graph.kuzu" in files_holding(service.data, SECRETS[0])
    yield service
    service.kill()


@pytest.mark.parametrize("fault", FAULTS)
def test_everything_but_cypher_works_when_the_engine_fails(service_with_a_graph, tmp_path, fault):
    service = service_with_a_graph
    service.environment["PYTHONPATH"] = break_the_engine(tmp_path / "broken", fault)
    client = service.restart().client

    client.sync("shop", chain("pay", "charge"))
    id = client.remember("Refunds take thirty days.", links=["shop:pay"])["id"]
    assert service.search("refunds")[0] == id

    cypher = next(finding for finding in client.doctor()["findings"] if finding["state"] != "ok")
    assert cypher["check"] == "cypher" and "Cypher is out" in cypher["detail"]
    if fault != "hangs":  # A query waits a minute for an engine that hangs.
        with pytest.raises(Unavailable, match=r"Cypher is out.*everything else works"):
            service.rows("MATCH (n:Node) RETURN n.id")

    client.forget("remember:first", permanent=True)
    client.erase_text(SECRETS[1])
    assert not any(files_holding(service.data, secret) for secret in SECRETS)

    log = service.data / "record" / "rows.log"
    header = log.read_bytes().partition(b"\n")[0]
    for letter in "xy":
        client.sync("large", {"nodes": [node(f"n{n}", padding=letter * 500_000) for n in range(10)], "links": []})
    wait_until(lambda: not log.read_bytes().startswith(header))  # The log is compacted by itself.

    backup = b"".join(client.backup())
    assert b"Refunds take" in backup
    client.forget(id)
    client.restore_backup(gzip.compress(backup), force=True)
    assert service.search("refunds")[0] == id

    service.kill()
    del service.environment["PYTHONPATH"]
    assert service.start().rows("MATCH (n:Node {source: 'shop'}) RETURN n.gid") == [("charge",), ("pay",)]


def test_an_erasure_ends_an_engine_that_hangs_and_the_waiting_query_is_asked_again(tmp_path, monkeypatch):
    kept, erased = (Node(f"s:{gid}", "s", gid, "code", gid) for gid in ("kept", SECRETS[0]))
    store = EmbeddedStore(tmp_path / "record")
    store.apply(Changeset.between(store.load(), Record([kept, erased])))
    monkeypatch.setenv("PYTHONPATH", break_the_engine(tmp_path / "broken", "hangs"))
    with ThreadPoolExecutor(1) as other:
        answer = other.submit(store.query, Query("MATCH (n:Node) RETURN n.gid", {}, 9))
        wait_until((tmp_path / "broken" / "hanging").exists)
        del os.environ["PYTHONPATH"]
        erasing = Changeset.between(store.load(), Record([kept]))
        erasing.erases = True
        store.apply(erasing)
        assert answer.result().rows == [["kept"]]
    store.close()
    assert not files_holding(tmp_path / "record", SECRETS[0])
