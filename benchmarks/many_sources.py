"""Does cost follow the change? A brain of twelve sources and 20,000 facts, against one of a twelfth of that.

    python benchmarks/many_sources.py OLD.json.gz NEW.json.gz [--sources 12]

OLD and NEW are graph-json files of two commits of one repository. It runs without the model, whose background work
would drown what is measured.
"""

import argparse
import gzip
import json
import random
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from statistics import mean, median, quantiles

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from scale import seconds
from service import Service, wait_until
from synaptide import Invalid

FACTS_A_SOURCE = 20_000 // 12
ROUNDS = 3
SYNCS = 6
"""Enough for the large brain to be rebuilt once."""
SLOW_READ = "MATCH (a:Node), (b:Node) WHERE a.label CONTAINS b.gid RETURN count(*)"
READ = "MATCH (a:Node {id: $id})-[e:CALLS]->(b:Node) WHERE e.relation IN ['calls'] RETURN b.id"
LEARNED = "MATCH (a:Node {id: $id})-[e:SYNAPSE]->(b:Node) RETURN b.id"


def processor_seconds(service: Service) -> float:
    """Of the service and all the children that it has had."""
    own = psutil.Process(service.process.pid)
    total = sum(own.cpu_times()[:4])
    for child in own.children():
        with suppress(psutil.Error):
            total += sum(child.cpu_times()[:2])
    return total


def come_to_rest(service: Service) -> None:
    before = -1.0
    while (now := processor_seconds(service)) - before > 0.1:
        before = now
        time.sleep(2.5)


def costs(service: Service, graphs: list[bytes], sources: int) -> dict[str, float]:
    client, chance, nodes = service.client, random.Random(1), json.loads(graphs[0])["nodes"]
    sentences = [node["label"] for node in nodes if node.get("file_type") == "rationale"]
    gids = sorted({node["id"] for node in nodes} & {node["id"] for node in json.loads(graphs[1])["nodes"]})
    for source in (f"s{number}" for number in range(sources)):
        client.sync(source, graphs[0])
        facts = [
            {
                "text": f"{chance.choice(sentences)} ({n})",
                "project": source,
                "links": [f"{source}:{chance.choice(gids)}"],
            }
            for n in range(FACTS_A_SOURCE)
        ]
        service.post("remember/batch", facts=facts)
    service.post("doctor", fix=True)
    wait_until(lambda: any(service.data.glob("backups/*.gz")))  # Or the daily backup would fall into a measurement.
    ids = [f"s0:{gid}" for gid in gids[:50]]

    def sync(turn: int) -> float:
        come_to_rest(service)
        before = processor_seconds(service)
        client.sync("s0", graphs[turn % 2])
        come_to_rest(service)
        return processor_seconds(service) - before

    def read_after_learning(query: str) -> float:
        client.observe([{"refs": chance.sample(ids, 3)} for _ in range(5)])
        return seconds(client.recall, query, {"id": ids[0]})

    def prompt(text: str) -> float:
        return seconds(service.post, "agent/prompt", source="s0", session="one", text=text)

    def start() -> float:
        service.process.terminate()
        service.process.wait()
        return seconds(lambda: service.start().search("parse a date", sources=["s0", "remember"]))

    return {
        "A sync of one source, with its share of the rebuilds (processor time)": mean(map(sync, range(1, SYNCS + 1))),
        "A Cypher read after learning": median(read_after_learning(READ) for _ in range(15)),
        "A read of the synapses that were just learned": median(read_after_learning(LEARNED) for _ in range(15)),
        "A prompt's brief": median(map(prompt, chance.sample(sentences, 100))),
        "From a start to the first answer": median(start() for _ in range(ROUNDS)),
    }


def remembering(service: Service, graphs: list[bytes]) -> None:
    """A client remembers one fact after another. A refusal would end the run."""
    numbers = count()

    def times_beside(work: Callable[[], object]) -> list[float]:
        with ThreadPoolExecutor(1) as other:
            working, times = other.submit(work), []
            while not working.done():
                times.append(seconds(service.client.remember, f"Note {next(numbers)}.", project="s0"))
            working.result()
        return times

    def slow_read() -> None:
        with suppress(Invalid):  # It runs out of time.
            service.client.recall(SLOW_READ)

    def syncs() -> None:
        for turn in range(4):
            service.client.sync("s0", graphs[turn % 2])
            time.sleep(1)

    service.client.recall(READ, {"id": ""})  # The first query builds the graph.
    come_to_rest(service)
    idle = median(times_beside(lambda: time.sleep(3)))
    print(f"\n| `remember`, {1000 * idle:.0f} ms when idle | Median | 99th percentile | Slowest |\n|" + " --- |" * 4)

    def report(name: str, work: Callable[[], object]) -> None:
        times = [each / idle for each in times_beside(work)]
        print(f"| Beside {name} | {median(times):.1f}× | {quantiles(times, n=100)[-1]:.1f}× | {max(times):.0f}× |")

    report("a slow Cypher read", slow_read)
    report("four syncs, a second apart", syncs)
    report("a rebuild", force_rebuild(service))


def force_rebuild(service: Service) -> Callable[[], object]:
    """Makes the log long, and gives a function that waits until it has been folded in."""
    record = service.data / "record"
    service.client.recall(READ, {"id": ""})
    before = set(record.glob("graph-*"))
    padding = "." * 900_000
    for number in range((record / "rows.log").stat().st_size // 3 // len(padding) + 5):
        service.client.remember(f"Padding {number} {padding}", project="padding")
    return lambda: wait_until(lambda: not before & set(record.glob("graph-*")), seconds=600)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("graphs", type=Path, nargs=2)
    parser.add_argument("--sources", type=int, default=12)
    parser.add_argument("--only-remembering", action="store_true", help="measure only the second table, without facts")
    asked = parser.parse_args()
    graphs, measured = [gzip.decompress(path.read_bytes()) for path in asked.graphs], []
    for sources in (asked.sources,) if asked.only_remembering else (1, asked.sources):
        with tempfile.TemporaryDirectory() as folder:
            service = Service(Path(folder), model="none").start()
            try:
                if asked.only_remembering:
                    for number in range(sources):
                        service.client.sync(f"s{number}", graphs[0])
                    remembering(service, graphs)
                    return
                measured.append(costs(service, graphs, sources))
                if sources > 1:
                    print(f"| | One source | {sources} sources | Ratio |\n|" + " --- |" * 4)
                    for name, one, many in zip(measured[0], *(each.values() for each in measured), strict=True):
                        print(f"| {name} | {one:.3f} s | {many:.3f} s | {many / one:.1f}× |", flush=True)
                    remembering(service, graphs)
            finally:
                service.kill()


if __name__ == "__main__":
    main()
