"""Does an edit cost more in a larger repository? `python benchmarks/edits.py CLONE...`, with the model loaded.

Each edit adds a function to one of the Python files of middling size. The vectors are still being made meanwhile, as
they are in the first minutes after `init`. Memory is the service's, with whatever children it has at the end.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

import anyio

from contestants import code_files, run, synaptide_on
from peers import SETTLING_SECONDS, Entry, edit_seconds, megabytes

WORDS = ("quokka", "pangolin", "axolotl", "okapi", "numbat", "kakapo", "dugong")


async def measure(entry: Entry, files: set[str]) -> str:
    by_size = sorted((path for path in files if path.endswith(".py")), key=lambda p: (entry.tree / p).stat().st_size)
    edits = zip(by_size[len(by_size) // 2 :], WORDS, strict=False)
    async with entry.connect() as client:
        await anyio.sleep(SETTLING_SECONDS)
        seconds = [await edit_seconds(client, entry, files, path, word) for path, word in edits]
        memory = megabytes(set(entry.contestant.other_processes()))
    return f"{len(files):,} | {median(seconds):.2f} s | {memory:.0f} MB"


def main() -> None:
    print("| | Files | Edit to answer | The service's memory |\n| --- | --- | --- | --- |")
    for origin in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch:
            tree = Path(scratch).resolve() / origin.name
            run("git", "clone", "--shared", origin, tree)
            entry = Entry("synaptide", synaptide_on(Path(sys.executable).parent, tree, tree.parent), tree)
            try:
                # This waits for the history, which `init` leaves to the background.
                run(entry.contestant.server[0], "refresh", cwd=tree, environment=entry.contestant.environment)
                print(f"| {origin.name} | {anyio.run(measure, entry, set(code_files(tree)))} |")
            finally:
                entry.contestant.stop()


if __name__ == "__main__":
    main()
