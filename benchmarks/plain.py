"""How often a question in plain words finds the function that answers it: `python benchmarks/plain.py CLONE...`.

`plain_questions.json` has the questions, under the name of each clone's folder.
"""

import json
import sys
from pathlib import Path
from statistics import mean

from fit import start_of
from questions import scratch_clone
from synaptide.search.search import search
from synaptide_schema.api.finding import Search
from synaptide_schema.settings import DEFAULT_MODEL
from synaptide_schema.symbols import symbol_props

HITS = 20


def main() -> None:
    questions = json.loads(Path(__file__).with_name("plain_questions.json").read_text())
    places: dict[bool, list[float]] = {True: [], False: []}
    for origin in map(Path, sys.argv[1:]):
        with scratch_clone(origin, DEFAULT_MODEL) as clone:
            clone.move_to(start_of(origin))
            for is_fitted, found in places.items():
                for question, answers in questions[origin.name].items():
                    hits = search(clone.brain, Search(query=question, limit=HITS, stages={"fitted": is_fitted}))["hits"]
                    with clone.brain.reading() as view:
                        props = [symbol_props(view.record.nodes[hit["id"]]) for hit in hits]
                    endings = tuple(f".{name}" for name in answers)
                    right = (n for n, each in enumerate(props, 1) if each and f".{each.qualified}".endswith(endings))
                    found.append(next(right, float("inf")))
    for is_fitted, found in places.items():
        first, among_five = (mean(place <= k for place in found) for k in (1, 5))
        print(f"`fitted` {'on' if is_fitted else 'off'}: first {first:.2f}, among five {among_five:.2f}")


if __name__ == "__main__":
    main()
