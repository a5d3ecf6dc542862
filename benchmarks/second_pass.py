"""What it is worth to have a model read the bodies of the best hits: `python benchmarks/second_pass.py CLONE...`.

It asks each clone's `plain_questions.json` and some of its commits, and needs the `models` extra.
"""

import json
import sys
import time
from collections import defaultdict
from itertools import islice
from pathlib import Path
from statistics import mean, median

import numpy as np
from sentence_transformers import SentenceTransformer

from questions import git, scratch_clone, start_of
from ranking_cases import PLAIN_QUESTIONS, is_named
from synaptide.search.search import search
from synaptide_schema.api.finding import Search
from synaptide_schema.entries import SymbolText
from synaptide_schema.settings import DEFAULT_MODEL

MODEL = "ibm-granite/granite-embedding-small-english-r2"
HITS = 24
TOKENS = 160
COMMITS = 12
WEIGHTS = (0, 0.5, 1, 2, 100)
"""Points for each standard deviation of the model's similarities. With the last, the model decides alone."""


def main() -> None:
    model, seconds = SentenceTransformer(MODEL, device="cpu"), []
    model.max_seq_length = TOKENS
    places: dict[tuple[str, float], list[int]] = defaultdict(list)
    for origin in map(Path, sys.argv[1:]):
        with scratch_clone(origin, DEFAULT_MODEL) as clone:
            clone.move_to(start_of(origin))
            asked = [("questions", *each) for each in json.loads(PLAIN_QUESTIONS.read_text())[origin.name].items()]
            commits = (each for each in clone.commits_until(git(origin, "rev-parse", "HEAD").strip()) if each.symbols)
            asked += [("commits", each.text, list(map("::".join, each.symbols))) for each in islice(commits, COMMITS)]
            for kind, text, answers in asked:
                hits = search(clone.brain, Search(query=text, limit=HITS, kinds=["code"]))["hits"]
                with clone.brain.reading() as view:
                    is_right = np.array([is_named(answers, view.record.nodes[hit["id"]]) for hit in hits])
                    bodies = [view.get(SymbolText, hit["id"]) for hit in hits]
                texts = [f"{hit['file']}\n{body.text if body else ''}" for hit, body in zip(hits, bodies, strict=True)]
                began = time.process_time()
                query, *vectors = model.encode([text, *texts], batch_size=8, normalize_embeddings=True)
                seconds.append(time.process_time() - began)
                cosines, scores = np.array(vectors) @ query, np.array([hit["score"] for hit in hits])
                for weight in WEIGHTS:
                    in_order = is_right[np.argsort(-scores - weight * cosines / cosines.std())]
                    places[kind, weight].append(int(in_order.argmax()) + 1 if in_order.any() else HITS + 1)
    print(f"The pass takes {median(seconds):.1f} s of a processor for each query.")
    for (kind, weight), found in places.items():
        first, in_five = (mean(place <= k for place in found) for k in (1, 5))
        print(f"{len(found)} {kind}, weight {weight}: first {first:.2f}, among five {in_five:.2f}")


if __name__ == "__main__":
    main()
