"""Measures how well conflicts between two facts are told from look-alikes that are compatible.

    python benchmarks/conflicts.py tuning --misses
    python benchmarks/conflicts.py held_out

The pairs are model-written and model-labelled. Change the rules by the tuning set only.
"""

import argparse
import json
from pathlib import Path

from synaptide.facts.agreement import agreement


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", choices=["tuning", "held_out"])
    parser.add_argument("--misses", action="store_true", help="print each pair that is judged wrongly")
    arguments = parser.parse_args()
    path = Path(__file__).with_name("conflicts") / f"{arguments.pairs}.jsonl"
    pairs = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    conflicts = [pair for pair in pairs if pair["conflict"]]
    reported = [pair for pair in pairs if agreement(pair["first"], pair["second"]) == "conflict"]
    right = sum(pair["conflict"] for pair in reported)
    print(f"{len(pairs)} pairs: precision {right}/{len(reported)}, recall {right}/{len(conflicts)}")
    if arguments.misses:
        for pair in pairs:
            if pair["conflict"] != (pair in reported):
                print("missed:" if pair["conflict"] else "false alarm:", pair["first"], "|", pair["second"])


if __name__ == "__main__":
    main()
