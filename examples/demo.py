"""`make run`: starts a demo brain in .demo, and has it learn this repository."""

import os
import sys
from pathlib import Path

from synaptide import Project

TOP = Path(__file__).resolve().parent.parent
DATA = TOP / ".demo"
PROGRAMS = Path(sys.executable).parent

DECISIONS = {
    "adapters/synaptide_adapters/stores/kuzu/child.py": "Kùzu runs in a child process, because a query can crash it.",
    "app/synaptide/code/renames.py": "Where a match is in doubt, it is not a rename: a stale fact beats a wrong one.",
}


def main() -> None:
    print("Reading this repository...")
    with Project(TOP, data=DATA) as project:
        print(*project.refresh(), sep="\n")
        for path, text in DECISIONS.items():
            project.client.remember(text, kind="decision", links=[path], project=project.source)

    command = os.path.relpath(PROGRAMS / "synaptide")
    print(
        f"\nThe demo brain is running; `make stop` ends it. Three things to try:\n\n"
        f'  {command} ask --data .demo "why is Kuzu in a child process?"\n'
        f"  {command} symbol --data .demo Writer.flush\n"
        f"  {command} open --data .demo\n"
    )


if __name__ == "__main__":
    main()
