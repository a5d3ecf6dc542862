"""Does a brain survive faults? Kills, a full disk, and many clients at once, each against a real service.

    python benchmarks/faults.py kills OLD.json NEW.json [--times 100]
    python benchmarks/faults.py full-disk OLD.json NEW.json SMALL_FOLDER     # a folder on a file system of about 200 MB
    python benchmarks/faults.py load OLD.json NEW.json [--replicas] [--seconds 120]

OLD and NEW are graph-json files of two commits of one repository. `--replicas` needs FALKORDB_HOME.
"""

import argparse
import contextlib
import errno
import gzip
import itertools
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from service import Service
from synaptide import Busy, SynaptideError, Unavailable
from synaptide_adapters.data_folder import backup_file
from synaptide_adapters.sources import graph_json
from synaptide_schema.errors import DiskFull
from synaptide_schema.record import Record


class Pair:
    """Two snapshots. A brain must always hold exactly one of them."""

    def __init__(self, *paths: Path) -> None:
        self.bodies = [gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in paths]
        self.snapshots = [graph_json.parse(body, "code") for body in self.bodies]

    def held_by(self, record: Record) -> int:
        nodes = {id: node for id, node in record.nodes.items() if node.source == "code"}
        edges = {identity: edge for identity, edge in record.edges.items() if edge.source == "code"}
        whole = [n for n, s in enumerate(self.snapshots) if (s.nodes, s.edges) == (nodes, edges)]
        assert whole, "half a snapshot"
        return whole[0]


def download(service: Service) -> bytes:
    return service.client._connection.send("GET", "backup").content


def record_of(service: Service) -> Record:
    return backup_file.read(download(service).splitlines())


class Edits:
    """A live source whose files keep changing. An answer must name the function that is on disk, and no earlier one."""

    def __init__(self, service: Service) -> None:
        self._service, self._folder, self._number = service, service.root / "live", 0
        self._folder.mkdir()
        self._write()
        service.post("sources/live/live", folder=str(self._folder))

    def _write(self) -> None:
        self._number += 1
        (self._folder / "work.py").write_text(f"def step_{self._number}():\n    return {self._number}\n")

    def make_one(self) -> None:
        self._write()
        self.check()

    def check(self) -> None:
        self._service.post("agent/tool", source="live", session="edits", written=["work.py"], edited=True)
        hits = self._service.client.search("step", sources=["live"])["hits"]
        assert [hit["label"] for hit in hits if hit["label"] != "work.py"] == [f"step_{self._number}()"], hits


class Ledger:
    """What each fact may be: the state last acknowledged, or that of a write whose reply never came."""

    def __init__(self) -> None:
        self.states: dict[str, set[Any]] = {"snapshot": {0}}
        self.acknowledged = 0

    @contextlib.contextmanager
    def changing(self, **wanted: Any) -> Iterator[None]:
        for name, state in wanted.items():
            self.states.setdefault(name, {"absent"}).add(state)
        yield
        self.states.update({name: {state} for name, state in wanted.items()})
        self.acknowledged += 1

    def check(self, record: Record, snapshot: int) -> None:
        for name, allowed in self.states.items():
            id = f"remember:{name}"
            state = "live" if id in record.facts else "forgotten" if id in record.tombstones else "absent"
            state = snapshot if name == "snapshot" else state
            assert state in allowed, f"{name} is {state}, not {allowed}"
            self.states[name] = {state}


def kills(pair: Pair, folder: Path, times: int) -> None:
    chance, numbers, ledger, doing = random.Random(1), itertools.count(), Ledger(), [""]
    service = Service(folder, model="none").start()
    service.client.sync("code", pair.bodies[0])
    edits = Edits(service)

    def step(key: str, what: str) -> None:
        client = service.client
        doing[0] = "edit"
        edits.make_one()
        doing[0] = "remember"
        with ledger.changing(**{key: "live"}):
            client.remember(f"Fact {key}.", key=key)
        doing[0] = what
        if what == "sync":
            with ledger.changing(snapshot=(turn := chance.randrange(2))):
                client.sync("code", pair.bodies[turn])
        elif what == "erase":
            with ledger.changing(**{key: "absent"}):
                client.forget(key, permanent=True)
        elif what == "rebuild":
            service.post("doctor", fix=True)
        else:
            before = download(service)
            with ledger.changing(**{key: "forgotten"}):
                client.forget(key)
            with ledger.changing(**{key: "live"}):
                if what == "restore":
                    client.restore(key)
                else:
                    client._connection.send("POST", "backup/restore", content=before, params={"force": True})

    def work(until: list[float]) -> None:
        with contextlib.suppress(Unavailable, RuntimeError):
            while time.monotonic() < until[0]:
                step(
                    f"k{next(numbers)}",
                    chance.choice(["sync", "sync", "erase", "rebuild", "restore", "restore backup"]),
                )

    hit = Counter[str]()
    try:
        while hit.total() < times:
            with ThreadPoolExecutor() as pool:
                working = pool.submit(work, until := [float("inf")])
                time.sleep(chance.uniform(0.05, 2))
                parent = psutil.Process(service.process.pid)
                victim = chance.choice(["service", "child", "both"])
                victims = [parent] * (victim != "child") + parent.children() * (victim != "service")
                hit[f"{victim} in {doing[0]}"] += bool(victims)
                for process in victims:
                    with contextlib.suppress(psutil.NoSuchProcess):
                        process.kill()
                until[0] = 0
                working.result()
            if victim != "child":
                service.kill()
                service.start()
            service.http.get("/readyz").raise_for_status()
            record = record_of(service)
            ledger.check(record, pair.held_by(record))
            edits.check()
    finally:
        service.kill()
    print(
        f"{times} kills, {ledger.acknowledged} acknowledged writes: none lost, no half snapshot.",
        dict(sorted(hit.items())),
    )


def fill(ballast: Path, spare: int) -> None:
    """Leaves that many bytes free, or fewer: the store's child may be writing meanwhile."""
    try:
        ballast.write_bytes(b"x" * max(shutil.disk_usage(ballast.parent).free - spare, 0))
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise


def full_disk(pair: Pair, folder: Path, small: Path) -> None:
    service = Service(folder, model="none")
    service.data, ballast, ledger, outcomes = small / "data", small / "ballast", Ledger(), Counter[str]()
    service.start().client.sync("code", pair.bodies[0])
    try:
        for turn, spare in enumerate((0, 4096, 2**16, 2**20, 2**23, 0)):
            fill(ballast, spare)
            for key, write in {
                f"small{turn}": lambda key: service.client.remember("Small.", key=key),
                f"large{turn}": lambda key: service.client.remember("Large " * 100_000, key=key),
                "snapshot": lambda _, turn=turn: service.client.sync("code", pair.bodies[(turn + 1) % 2]),
            }.items():
                try:
                    with ledger.changing(**{key: (turn + 1) % 2 if key == "snapshot" else "live"}):
                        write(key)
                    outcomes["stored"] += 1
                except DiskFull as error:
                    outcomes[str(error)] += 1
            assert service.search("client"), "search stopped answering"
            ballast.unlink()
            with ledger.changing(**{f"after{turn}": "live"}):
                service.client.remember("There is room again.", key=f"after{turn}")
            service.kill()
            record = record_of(service.start())
            ledger.check(record, pair.held_by(record))
    finally:
        service.kill()
        shutil.rmtree(service.data)
    print("The brain was whole after every full disk.", dict(outcomes))


def load(pair: Pair, folder: Path, seconds: float, replicas: bool) -> None:
    server = None
    if replicas:
        from falkor import FalkorServer

        server = FalkorServer(folder).start()
    flags = ["--store", server.fresh_url()] if server else []
    services = [Service(folder / str(n), *flags).start() for n in range(1 + replicas)]
    services[0].client.sync("code", pair.bodies[0])
    ids, deadline = sorted(pair.snapshots[0].nodes.keys() & pair.snapshots[1].nodes.keys()), time.monotonic() + seconds
    outcomes, acknowledged, edits = Counter[str](), [], Edits(services[0])

    def client(number: int) -> None:
        chance = random.Random(number)
        for turn in itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count()):
            service, other, ref = chance.choice(services), chance.choice(services), chance.choice(ids)
            usual = chance.choice(["search", "activate", "remember", "observe", "recall"])
            what = {0: "sync", 1: "edit"}.get(number, usual)
            try:
                if what == "sync":
                    service.client.sync("code", pair.bodies[(turn + 1) % 2])
                    time.sleep(5)
                elif what == "edit":
                    edits.make_one()
                elif what == "remember":
                    acknowledged.append(fact := service.client.remember(f"Note {number} {turn}.", links=[ref])["id"])
                    other.client.show(fact)
                elif what == "observe":
                    service.client.observe([{"refs": [ref, chance.choice(ids)]}])
                elif what == "recall":
                    service.client.recall("MATCH (a:Node {id: $id})-[:CALLS]->(b) RETURN b.id", {"id": ref})
                else:
                    service.client.search(ref.replace("_", " ")) if what == "search" else service.client.activate([ref])
                outcomes[what] += 1
            except (
                Unavailable,
                Busy,
                RuntimeError,
            ) as error:  # RuntimeError: the client of a killed replica is closed.
                outcomes[f"{type(error).__name__}"] += 1
                time.sleep(0.2)
            except SynaptideError as error:
                outcomes[f"WRONG: {error}"] += 1

    try:
        with ThreadPoolExecutor(32) as pool:
            clients = [pool.submit(client, number) for number in range(32)]
            if server:
                time.sleep(seconds / 2)
                services[1].kill()
                server.kill()
                server.start()
                services[1].start()
            for finished in clients:
                finished.result()
        time.sleep(3)
        records = [record_of(service) for service in (*services, services[0].restart())]
        assert all(record == records[0] for record in records), "the replicas, or memory and the store, differ"
        assert set(acknowledged) <= records[0].facts.keys(), "an acknowledged fact is lost"
        pair.held_by(records[0])
        assert not [name for name in outcomes if name.startswith("WRONG") or (name == "Unavailable" and not server)], (
            outcomes
        )
    finally:
        for running in (*services, *filter(None, [server])):
            running.kill()
    print(f"{len(acknowledged)} acknowledged facts, none lost; all copies equal.", dict(outcomes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("fault", choices=["kills", "full-disk", "load"])
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("small_folder", type=Path, nargs="?")
    parser.add_argument("--times", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--replicas", action="store_true")
    asked = parser.parse_args()
    pair = Pair(asked.old, asked.new)
    with tempfile.TemporaryDirectory() as folder:
        if asked.fault == "kills":
            kills(pair, Path(folder), asked.times)
        elif asked.fault == "full-disk":
            full_disk(pair, Path(folder), asked.small_folder)
        else:
            load(pair, Path(folder), asked.seconds, asked.replicas)


if __name__ == "__main__":
    main()
