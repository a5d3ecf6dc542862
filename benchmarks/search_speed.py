"""Search's time on a graph and on ten copies of it, as a ratio in one run.

    python benchmarks/search_speed.py GRAPH.json.gz QUESTIONS.json.gz [--cache FILE]

The copies are ten sources with the same texts, so only the first has to be embedded.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import median

import psutil

from stages import brain_holding, load, settle
from synaptide.retrieval.search import search
from synaptide.sync.sources import sync_upload
from synaptide_schema.api.finding import Search
from synaptide_schema.api.sources import SyncOptions

COPIES = 10


def milliseconds(brain, questions, mode):
    times = []
    for question in questions:
        began = time.perf_counter()
        search(brain, Search(query=question["question"], mode=mode))
        times.append(time.perf_counter() - began)
    return 1000 * median(times)


def measure(brain, questions):
    figures = {f"{mode}, ms": milliseconds(brain, questions, mode) for mode in ("fused", "keyword")}
    return figures | {"memory without the store, MB": psutil.Process().memory_info().rss / 1e6}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("graph", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--cache", type=Path, help="a file that keeps the vectors between runs")
    arguments = parser.parse_args()
    graph, questions = load(arguments.graph), load(arguments.questions)["questions"]
    with brain_holding({"graph": graph}, arguments.cache) as brain:
        once = measure(brain, questions)
        for copy in range(1, COPIES):
            sync_upload(brain, f"copy{copy}", json.dumps(graph).encode(), SyncOptions())
        settle(brain)
        tenfold = measure(brain, questions)
    for name in once:
        print(f"{name}: {once[name]:.1f} once, {tenfold[name]:.1f} at ten times ({tenfold[name] / once[name]:.1f}x)")


if __name__ == "__main__":
    main()
