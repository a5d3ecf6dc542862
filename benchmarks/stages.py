"""What each stage of the ranking is worth: recall with all stages at their defaults, then with each one switched.

    python benchmarks/stages.py DATA [--cache FOLDER] [--cross-encoder] [--only STAGE ...]

DATA has any of these folders of gzipped JSON:

    conversations/, passages/   {"facts": [as for remember], "questions": [{"question", "gold": [key]}]}
    code/                       {"graph": graph-json, "questions": [{"question", "gold": [file]}]}
"""

import argparse
import functools
import gzip
import json
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import mean

from synaptide.code.sources import sync_upload
from synaptide.facts.remembering import remember_batch
from synaptide.index.search_index import CACHE_FILE, SearchIndex, pending_embeddings
from synaptide.search.hits import take_hits
from synaptide.search.pipeline import rank, switches
from synaptide.search.search import search
from synaptide.service.assembly import open_brain
from synaptide.service.settings import Settings
from synaptide_schema import limits
from synaptide_schema.api.facts import RememberBatch
from synaptide_schema.api.finding import Search
from synaptide_schema.api.sources import SyncOptions

HITS = {"conversations": 10, "passages": 5, "code": 5}


def load(path):
    return json.loads(gzip.decompress(path.read_bytes()))


@contextmanager
def brain_holding(data, cache=None):
    """A new brain with the set's graph or facts, all embedded. `cache` keeps the vectors between runs."""
    with tempfile.TemporaryDirectory() as folder:
        vectors = Path(folder, CACHE_FILE)
        with open_brain(Settings(data=Path(folder))) as brain:
            settle(brain)
            if cache and cache.exists():
                shutil.copy(cache, vectors)
            if "graph" in data:
                sync_upload(brain, "repo", json.dumps(data["graph"]).encode(), SyncOptions())
            facts = data.get("facts", [])
            for start in range(0, len(facts), limits.BATCH_ITEMS):
                remember_batch(brain, RememberBatch(facts=facts[start : start + limits.BATCH_ITEMS]))
            settle(brain)
            if cache:
                cache.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(vectors, cache)
            yield brain


def settle(brain):
    while True:
        with brain.reading() as view:
            pending = pending_embeddings(view)
        notice = None if pending else search(brain, Search(query="ready"))["notice"]
        if not pending and not notice:
            return
        if notice and "is loading" not in notice:
            sys.exit(notice)
        time.sleep(0.2)


@functools.cache
def read_once(encoder, query):
    return encoder.read(query)


def recalls(brain, kind, data, **options):
    if kind != "code" and "at" in data["facts"][-1]:
        options["at"] = data["facts"][-1]["at"]
    for question in data["questions"]:
        request = Search(query=question["question"], **options)
        with brain.reading() as view:
            reading = read_once(view.index(SearchIndex).embeddings.encoder, request.query)
            hits = take_hits(rank(view, brain.settings, request, kind == "code", reading), HITS[kind])
        found, gold = {hit["file" if kind == "code" else "gid"] for hit in hits}, set(question["gold"])
        yield len(found & gold) / len(gold)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the vectors between runs")
    parser.add_argument("--cross-encoder", action="store_true", help="try it too: slow, and needs the models extra")
    parser.add_argument("--only", nargs="*", metavar="STAGE", help="switch only these stages")
    arguments = parser.parse_args()

    variants = {"All defaults": {}}
    for name, is_on in switches().items():
        if (arguments.only is None or name in arguments.only) and (
            name not in ("bodies", "cross_encoder") or arguments.cross_encoder
        ):
            variants[f"`{name}` {'off' if is_on else 'on'}"] = {"stages": {name: not is_on}}
    if arguments.only is None:
        variants |= {f"Mode `{mode}`": {"mode": mode} for mode in ("keyword", "semantic")}

    scores = defaultdict(lambda: defaultdict(list))
    for kind in HITS:
        for path in sorted((arguments.data / kind).glob("*.json.gz")):
            print(f"{kind}/{path.name}", file=sys.stderr)
            data = load(path)
            with brain_holding(data, arguments.cache and arguments.cache / f"{kind}-{path.name}.sqlite") as brain:
                for variant, options in variants.items():
                    scores[kind][variant] += recalls(brain, kind, data, **options)
    if not scores:
        parser.error(f"{arguments.data} has no *.json.gz under {', '.join(HITS)}")

    print("| |", " | ".join(f"{kind}, recall@{HITS[kind]}" for kind in scores), "|")
    print("| --- " * (len(scores) + 1) + "|")
    for variant in variants:
        print(f"| {variant} |", " | ".join(f"{mean(scores[kind][variant]):.3f}" for kind in scores), "|")


if __name__ == "__main__":
    main()
