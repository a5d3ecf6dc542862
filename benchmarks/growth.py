"""How do the waits and the memory grow with a repository? `python benchmarks/growth.py CLONE...`, with the model.

`A+B+C` puts the files of several clones side by side in one repository, without their histories. Each edit adds a
function to a Python file of middling size. The queries are commit subjects of the first clone. Memory is the highest
sum over all of Synaptide's processes but the stdio server, from `init` on.
"""

import argparse
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import anyio
import psutil

from contestants import code_files, run, synaptide_on
from peers import Entry, answer, edit_seconds, start_seconds
from synaptide_adapters.git.history import read_history

WORDS = ("quokka", "pangolin", "axolotl", "okapi", "numbat", "kakapo", "dugong")
QUERIES = 100
COLUMNS = "Lines of code", "First answer", "Read whole, with the history", "Vectors", "Edit", "Query", "Peak memory"


def check_out(origins: list[Path], tree: Path) -> None:
    if len(origins) == 1:
        run("git", "clone", "--shared", origins[0], tree)
        return
    for origin in origins:
        run("git", "clone", "--shared", origin, tree / origin.name)
        shutil.rmtree(tree / origin.name / ".git")
    for step in (["init"], ["add", "-A"], ["commit", "-m", "Start"]):
        run("git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", *step, cwd=tree)


@contextmanager
def watching_memory(folder: Path) -> Iterator[list[float]]:
    """Yields a list that gets the megabytes of the processes that work in this folder, five times a second."""
    samples, done = [0.0], threading.Event()

    def watch() -> None:
        while not done.wait(0.2):
            total = 0
            for process in psutil.process_iter():
                with suppress(psutil.Error):
                    if Path(process.cwd()).is_relative_to(folder) and process.cmdline()[-1:] != ["mcp"]:
                        total += process.memory_info().rss
            samples.append(total / 1e6)

    threading.Thread(target=watch).start()
    try:
        yield samples
    finally:
        done.set()


async def edit_and_query(entry: Entry, files: set[str], queries: list[str]) -> tuple[float, float]:
    by_size = sorted((path for path in files if path.endswith(".py")), key=lambda p: (entry.tree / p).stat().st_size)
    async with entry.connect() as client:
        asked = []
        for query in queries:
            began = time.perf_counter()
            await answer(client, entry, "search", query)
            asked.append(time.perf_counter() - began)
        edits = zip(by_size[len(by_size) // 2 :], WORDS, strict=False)
        edited = [await edit_seconds(client, entry, files, path, word) for path, word in edits]
    return median(edited), median(asked)


def measure(origins: list[Path], scratch: Path, waits_for_vectors: bool) -> list[str]:
    check_out(origins, tree := scratch / "project")
    files = set(code_files(tree))
    lines = sum((tree / path).read_bytes().count(b"\n") for path in files)
    queries = [commit.subject for commit in read_history(origins[0], limit=2 * QUERIES).commits][-QUERIES:]
    with watching_memory(scratch) as megabytes:
        began = time.perf_counter()
        entry = Entry("synaptide", synaptide_on(Path(sys.executable).parent, tree, scratch), tree)
        try:
            anyio.run(start_seconds, entry, queries[0])
            first = time.perf_counter() - began
            run(entry.contestant.server[0], "refresh", cwd=tree, environment=entry.contestant.environment)
            whole, vectors = time.perf_counter() - began, "–"
            if waits_for_vectors:
                entry.contestant.finish()
                vectors = f"{time.perf_counter() - began:.0f} s"
            edit, query = anyio.run(edit_and_query, entry, files, queries)
        finally:
            entry.contestant.stop()
    waits = f"{first:.1f} s", f"{whole:.0f} s", vectors, f"{1000 * edit:.0f} ms", f"{1000 * query:.0f} ms"
    return [f"{lines:,}", *waits, f"{max(megabytes):.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", nargs="+")
    parser.add_argument("--no-vectors", action="store_true", help="edit and ask while the vectors are still being made")
    asked = parser.parse_args()
    print(f"| | {' | '.join(COLUMNS)} |\n|{' --- |' * (len(COLUMNS) + 1)}")
    for clones in asked.clones:
        origins = list(map(Path, clones.split("+")))
        with tempfile.TemporaryDirectory() as scratch:
            figures = measure(origins, Path(scratch).resolve(), not asked.no_vectors)
        print(f"| {', '.join(origin.name for origin in origins)} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
