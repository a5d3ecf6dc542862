"""What does a question cost from a worktree? `python benchmarks/worktrees.py CLONE`, with the model loaded.

Eight worktrees each change 31 files and add one, and ask in turn. Each question follows an event that its checkout has
reported. The same questions are asked from the main checkout alone, and the two take turns so that noise hits both.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from contestants import code_files, run
from synaptide import Project

WORKTREES = 8
CHANGED_FILES = 31
ROUNDS = 12
QUESTIONS = ("how is the configuration loaded?", "where are errors reported", "parse the arguments", "cache of results")


def change(tree: Path, paths: list[str], number: int) -> None:
    for place, path in enumerate(paths):
        with (tree / path).open("a") as file:
            file.write(f"\n\ndef added_{number}_{place}(value):\n    return value + {place}\n")
    (tree / f"new_{number}.py").write_text(f"def only_in_{number}():\n    return {number}\n")


def seconds_for(project: Project, question: str, used: list[str]) -> float:
    project.client.observe([{"refs": used, "cue": question}], source=project.source)
    began = time.perf_counter()
    project.client.search(question, sources=[project.source])
    return time.perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        tree, data = Path(scratch).resolve() / "main", Path(scratch) / "data"
        run("git", "clone", "--shared", sys.argv[1], tree)
        files = sorted(path for path in code_files(tree) if path.endswith(".py"))
        main_checkout, worktrees = Project(tree, data=data), []
        try:
            main_checkout.refresh()
            for number in range(WORKTREES):
                folder = tree.with_name(f"side{number}")
                run("git", "worktree", "add", folder, cwd=tree)
                change(folder, files[number::2][:CHANGED_FILES], number)
                worktrees.append(Project(folder, data=data))
                worktrees[-1].client.search("start")
            while main_checkout.client.stats()["pending_embeddings"]:
                time.sleep(1)
            alone, in_turn = [], []
            for turn in range(ROUNDS):
                question = QUESTIONS[turn % len(QUESTIONS)]
                for number in range(WORKTREES):
                    alone.append(seconds_for(main_checkout, question, [files[turn], files[-1 - number]]))
                for number, worktree in enumerate(worktrees):
                    in_turn.append(seconds_for(worktree, question, [files[turn], f"new_{number}.py"]))
        finally:
            run(Path(sys.executable).with_name("synaptide"), "stop", "--data", data)
    first, second = median(alone) * 1000, median(in_turn) * 1000
    print(f"Main checkout: {first:.1f} ms. {WORKTREES} worktrees: {second:.1f} ms. Ratio: {second / first:.2f}.")


if __name__ == "__main__":
    main()
