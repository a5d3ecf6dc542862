"""How often a question in plain words finds the function that answers it: `python benchmarks/plain.py CLONE...`.

`plain_questions.json` has the questions, under the name of each clone's folder. `--deep` adds the stage `bodies`.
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
    switched = [{}, {"fitted": False}, *[{"bodies": True}] * ("--deep" in sys.argv)]
    places: list[list[float]] = [[] for _ in switched]
    for origin in (Path(each) for each in sys.argv[1:] if each != "--deep"):
        with scratch_clone(origin, DEFAULT_MODEL) as clone:
            clone.move_to(start_of(origin))
            for stages, found in zip(switched, places, strict=True):
                for question, answers in questions[origin.name].items():
                    hits = search(clone.brain, Search(query=question, limit=HITS, stages=stages))["hits"]
                    with clone.brain.reading() as view:
                        nodes = [view.record.nodes[hit["id"]] for hit in hits]
                    right = (place for place, node in enumerate(nodes, 1) if is_named(answers, node))
                    found.append(next(right, float("inf")))
    for stages, found in zip(switched, places, strict=True):
        first, among_five = (mean(place <= k for place in found) for k in (1, 5))
        print(f"{stages or 'Defaults'}: first {first:.2f}, among five {among_five:.2f}")


if __name__ == "__main__":
    main()
