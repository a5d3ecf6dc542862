"""Loads a made-up graph of half a million nodes and a million edges, and asks it something after a restart.

python benchmarks/large.py [NODES]
"""

import json
import random
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from service import Service, edge, node

NODES_A_FILE = 25


def graph(size):
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=6)) for _ in range(5000)]
    nodes = [
        node(f"n{n}", "_".join(chance.sample(words, 2)) + "()", f"src/f{n // NODES_A_FILE}.py") for n in range(size)
    ]
    links = [
        edge(f"n{n}", f"n{chance.randrange(size)}", relation) for n in range(size) for relation in ("calls", "uses")
    ]
    return json.dumps({"nodes": nodes, "links": links}).encode(), nodes[-1]


def main():
    size = int(sys.argv[1]) if sys.argv[1:] else 500_000
    body, last = graph(size)
    with tempfile.TemporaryDirectory() as folder:
        service = Service(Path(folder), model="none").start()
        try:
            began = time.perf_counter()
            assert service.client.sync("g", body)["nodes"]["created"] == size
            process = psutil.Process(service.process.pid)
            memory = sum(each.memory_info().rss for each in (process, *process.children()))
            print(f"Synced in {time.perf_counter() - began:.0f} s; {memory / 1e9:.1f} GB afterwards.", flush=True)
            service.kill()
            began = time.perf_counter()
            assert f"g:{last['id']}" in service.start().search(last["label"])
            print(f"Started and answered in {time.perf_counter() - began:.0f} s.")
            assert service.rows("MATCH (n:Node) RETURN count(n)") == [(size,)]
        finally:
            service.kill()


if __name__ == "__main__":
    main()
