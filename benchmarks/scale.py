"""Syncing, starting, searching and activating on a graph and on ten times it, as ratios in one run.

    python benchmarks/scale.py GRAPH.json.gz [--times 10] [--cache vectors.sqlite]

The copies differ in their ids and not in their words, so that only the first has to be embedded.
"""

import argparse
import gzip
import importlib.util  # noqa: F401  Kùzu's Arrow scan assumes that it is loaded.
import json
import random
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from service import Service
from synaptide.index.search_index import CACHE_FILE

ROUNDS = 5


def seconds(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def bare_copy(body):
    """The least that any product on Kùzu must do: parse the graph, and COPY it into a table for each relation."""
    import kuzu
    import pyarrow as pa

    with tempfile.TemporaryDirectory() as folder:
        began, graph = time.perf_counter(), json.loads(body)
        connection = kuzu.Connection(kuzu.Database(f"{folder}/db"))
        tables = defaultdict(list)
        tables[None] = [{"id": node["id"], "props": json.dumps(node)} for node in graph["nodes"]]
        for edge in graph["links"]:
            tables[edge["relation"]].append({"a": edge["source"], "b": edge["target"], "props": json.dumps(edge)})
        for number, rows in enumerate(tables.values()):
            shape = "REL TABLE T{}(FROM T0 TO T0" if number else "NODE TABLE T{}(id STRING PRIMARY KEY"
            connection.execute(f"CREATE {shape.format(number)}, props STRING)")
            connection.execute(f"COPY T{number} FROM $rows", {"rows": pa.Table.from_pylist(rows)})
        return time.perf_counter() - began


def multiplied(graph, times):
    nodes = [node | {"id": f"{n}_{node['id']}"} for n in range(times) for node in graph["nodes"]]
    links = [e | {end: f"{n}_{e[end]}" for end in ("source", "target")} for n in range(times) for e in graph["links"]]
    return {"nodes": nodes, "links": links}


def synced(body, folder, cache):
    """A new service that holds the graph, and how long the sync took."""
    service = Service(folder).start()
    time.sleep(5)  # The model loads meanwhile, and an empty brain would clear a cache that was there before.
    if cache.exists():
        shutil.copy(cache, service.data / CACHE_FILE)
    return service, seconds(lambda: service.http.put("/v1/sources/g", content=body, timeout=None).raise_for_status())


def start_seconds(service):
    service.process.terminate()
    service.process.wait()
    return seconds(lambda: service.start().search("parse a date"))


def against_a_copy(body, folder, cache):
    """Each round has a COPY of its own, since the machine's speed drifts."""
    rounds = []
    for number in range(ROUNDS):
        with ProcessPoolExecutor(1) as pool:
            copy = pool.submit(bare_copy, body).result()
        service, sync = synced(body, folder / str(number), cache)
        try:
            rounds.append((copy, sync / copy, start_seconds(service) / copy))
        finally:
            service.kill()
    for name, values in zip(
        ("A bare COPY, s", "First sync / COPY", "Start / COPY"), zip(*rounds, strict=True), strict=True
    ):
        print(f"{name}: {median(values):.2f} ({min(values):.2f} to {max(values):.2f})", flush=True)


def measure(graph, folder, cache):
    chance = random.Random(1)
    service, sync = synced(json.dumps(graph).encode(), folder, cache)
    try:
        service.settle()
        shutil.copy(service.data / CACHE_FILE, cache)
        figures = {"first sync, s": sync, "start to first answer, s": start_seconds(service)}
        service.settle()
        docstrings = [node["label"] for node in graph["nodes"] if node.get("file_type") == "rationale"]
        seeds = [f"g:{node['id']}" for node in chance.sample(graph["nodes"], 200)]
        for _ in range(10):
            service.client.observe([{"refs": chance.sample(seeds, 4)} for _ in range(100)])
        time.sleep(5)
        figures["search, ms"] = 1000 * median(seconds(service.search, text) for text in chance.sample(docstrings, 200))
        figures["activate, ms"] = 1000 * median(seconds(service.client.activate, [seed]) for seed in seeds)
        figures["remember, ms"] = 1000 * median(seconds(service.client.remember, s, links=[s]) for s in seeds[:30])
        process = psutil.Process(service.process.pid)
        return figures | {"memory, MB": sum(p.memory_info().rss for p in (process, *process.children())) / 1e6}
    finally:
        service.kill()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("graph", type=Path)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--cache", type=Path, help="a file that keeps the vectors between runs")
    asked = parser.parse_args()
    body = gzip.decompress(asked.graph.read_bytes())
    with tempfile.TemporaryDirectory() as scratch:
        cache = asked.cache or Path(scratch) / CACHE_FILE
        once = measure(json.loads(body), Path(scratch) / "once", cache)
        against_a_copy(body, Path(scratch), cache)
        many = measure(multiplied(json.loads(body), asked.times), Path(scratch) / "many", cache)
    for name in once:
        print(f"| {name} | {once[name]:.1f} | {many[name]:.1f} | {many[name] / once[name]:.1f}× |")


if __name__ == "__main__":
    main()
