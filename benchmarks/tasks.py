"""What learning adds to a search, on real commits that are replayed as tasks: `python benchmarks/tasks.py CLONE...`.

Each clone is checked out 300 commits back. A later commit's subject is asked, and is then learned as an agent's hooks
would learn it: the prompt, the files that were opened, and those that were edited.
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

from questions import git, scratch_clone, start_of
from ranking_cases import COLD, NEWCOMER, ONLY_USE, USUAL, WAYS
from synaptide.index.roles import PRODUCT, role_of
from synaptide.search.code.signals import LEARNED
from synaptide.search.search import search
from synaptide_schema.api.finding import Search
from synaptide_schema.settings import DEFAULT_MODEL

COLUMNS = {
    "The code alone": WAYS[COLD],
    "With the tasks learned": WAYS[ONLY_USE],
    "With git's history": {"stages": dict.fromkeys(LEARNED, False)},
    "With both": WAYS[USUAL],
}


def main() -> None:
    print(f"| File recall@5 | Tasks | {' | '.join(COLUMNS)} |\n|" + " --- |" * (len(COLUMNS) + 2))
    for origin in map(Path, sys.argv[1:]):
        recalls: dict[str, list[float]] = defaultdict(list)
        with scratch_clone(origin, DEFAULT_MODEL) as clone:
            clone.move_to(start_of(origin))
            subjects = clone.commits_until(git(origin, "rev-parse", "HEAD").strip())
            for task in (each for each in subjects if each.text.strip() and "\n" not in each.text):
                for name, fields in COLUMNS.items() if role_of(min(task.files)) == PRODUCT else ():
                    asked = Search(query=task.text, limit=5, group_by="file", **fields)
                    asked.stages["its_test"] = False  # Only the product's files count here.
                    hits = search(clone.brain, asked)["hits"]
                    recalls[name].append(len(task.files.intersection(hit["file"] for hit in hits)) / len(task.files))
                clone.do_task(task, (None, NEWCOMER))
        shares = " | ".join(f"{mean(each):.3f}" for each in recalls.values())
        print(f"| {origin.name} | {len(recalls['With both'])} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
