"""How often does the masker change real text, and how fast is it?

    python benchmarks/masking.py CLONE... [--show]

It masks every tracked text file and every commit message, which stands in for a fact. `--show` prints each changed
line, so that it can be judged: a key or a password, even a test's, is rightly masked, and anything else is not.
"""

import argparse
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from synaptide_adapters.text.secrets import load_rules, mask_secrets

LARGEST_FILE = 1_000_000


def git(clone: Path, *arguments: str) -> list[str]:
    """Returns the parts of git's output, which the arguments must have it separate by zero bytes."""
    done = subprocess.run(["git", "-C", clone, *arguments], capture_output=True, check=True)
    return done.stdout.decode(errors="replace").split("\0")[:-1]


def files(clone: Path) -> Iterator[str]:
    for name in git(clone, "ls-files", "-z"):
        path = clone / name
        if path.is_file() and path.stat().st_size <= LARGEST_FILE:
            data = path.read_bytes()
            if b"\0" not in data:
                yield data.decode(errors="replace")


def measure(name: str, texts: list[str], show: bool) -> None:
    started = time.process_time()
    masked = [mask_secrets(text).text for text in texts]
    seconds = time.process_time() - started
    changed = []
    for before, after in zip(texts, masked, strict=True):
        assert mask_secrets(after).text == after, "masking twice differs from masking once"
        for old, new in zip(before.split("\n"), after.split("\n"), strict=True):
            if old != new and new.strip():
                changed.append((old, new))
    lines = sum(text.count("\n") + 1 for text in texts)
    speed = sum(map(len, texts)) / 1e6 / seconds
    print(f"| {name} | {len(texts):,} texts | {lines:,} lines | {len(changed)} masked | {speed:.1f} MB/s |")
    if show:
        for old, new in sorted(set(changed)):
            start = max(new.find("[masked:") - 50, 0)
            print(f"    {changed.count((old, new))}× {old[start : start + 110].strip()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path, nargs="+")
    parser.add_argument("--show", action="store_true", help="print each line that was changed")
    asked = parser.parse_args()
    load_rules()
    for clone in asked.clones:
        measure(f"{clone.name}, files", list(files(clone)), asked.show)
        measure(f"{clone.name}, commits", git(clone, "log", "-z", "--format=%B"), asked.show)


if __name__ == "__main__":
    main()
