"""How often a question in plain words finds the function that answers it: `python benchmarks/plain.py CLONE...`.

`plain_questions.json` has the questions, under the name of each clone's folder.
"""

import json
import sys
from pathlib import Path
from statistics import mean

from questions import scratch_clone, start_of
from ranking_cases import PLAIN_QUESTIONS, is_named
from synaptide.search.search import search
from synaptide_schema.api.finding import Search
from synaptide_schema.settings import DEFAULT_MODEL

HITS = 20


def main() -> None:
    questions = json.loads(PLAIN_QUESTIONS.read_text())
    places: dict[bool, list[float]] = {True: [], False: []}
    for origin in map(Path, sys.argv[1:]):
        with scratch_clone(origin, DEFAULT_MODEL) as clone:
            clone.move_to(start_of(origin))
            for is_fitted, found in places.items():
                for question, answers in questions[origin.name].items():
                    hits = search(clone.brain, Search(query=question, limit=HITS, stages={"fitted": is_fitted}))["hits"]
                    with clone.brain.reading() as view:
                        nodes = [view.record.nodes[hit["id"]] for hit in hits]
                    right = (place for place, node in enumerate(nodes, 1) if is_named(answers, node))
                    found.append(next(right, float("inf")))
    for is_fitted, found in places.items():
        first, among_five = (mean(place <= k for place in found) for k in (1, 5))
        print(f"`fitted` {'on' if is_fitted else 'off'}: first {first:.2f}, among five {among_five:.2f}")


if __name__ == "__main__":
    main()
