"""Times a prompt's hook and an edit in a brain with 2,000 facts about a repository's functions.

    python benchmarks/many_facts.py CLONE

It uses only what every release has, so that two releases can be compared by running it with each one's Python.
"""

import argparse
import random
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from synaptide.briefs.hook_events import on_prompt
from synaptide.code.live.asking import Asker, as_it_is_now
from synaptide.code.live.folders import follow
from synaptide.core.brain import Brain
from synaptide.facts.remembering import remember_batch
from synaptide.service.assembly import open_brain
from synaptide.service.settings import Settings
from synaptide_schema.api.agents import Prompt
from synaptide_schema.api.code import Follow
from synaptide_schema.api.facts import Remember, RememberBatch
from synaptide_schema.rows import Node
from synaptide_schema.symbols import is_test

FACTS = 2000
ROUNDS = 25


def milliseconds(work: Callable[[], object]) -> float:
    """Returns the processor's time, which other programs on the machine sway less than the clock's."""
    began = time.thread_time()
    work()
    return 1000 * (time.thread_time() - began)


def documented_functions(brain: Brain) -> list[Node]:
    """A function's docstring stands in for a fact about it."""
    with brain.reading() as view:
        nodes = view.record.nodes.values()
        return sorted(node for node in nodes if node.label.endswith("()") and node.text and not is_test(node.file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clone", type=Path, help="of a project in Python")
    clone = parser.parse_args().clone
    with tempfile.TemporaryDirectory() as scratch:
        top = shutil.copytree(clone, Path(scratch, "clone"), symlinks=True)
        with open_brain(Settings(data=Path(scratch, "data"), roots=[top], model="none")) as brain:
            follow(brain, "clone", Follow(folder=str(top)))
            brain.writer.flush()
            nodes = random.Random(1).choices(
                [node for node in documented_functions(brain) if node.file.endswith(".py")], k=FACTS
            )
            facts = [
                Remember(text=n.text[:200], key=f"f{i}", links=[n.id], project="clone") for i, n in enumerate(nodes)
            ]
            storing = milliseconds(lambda: remember_batch(brain, RememberBatch(facts=facts)))

            def prompt(number: int) -> None:
                on_prompt(brain, Prompt(source="clone", session=str(number), text=nodes[number].text[:200]))

            first = milliseconds(lambda: prompt(0))
            edits, prompts = [], []
            for number, node in enumerate(nodes[1 : ROUNDS + 1], 1):
                with (top / node.file).open("a", encoding="utf-8") as file:
                    file.write(f"\nADDED_{number} = {number}\n")
                edits.append(milliseconds(lambda: as_it_is_now(brain, Asker(folder=str(top), has_edited=True))))
                prompts.append(milliseconds(lambda number=number: prompt(number)))
    print(f"Storing a fact: {storing / FACTS:.1f} ms. The first prompt: {first:.0f} ms.")
    print(f"An edit: {median(edits):.0f} ms. The prompt after it: {median(prompts):.0f} ms.")


if __name__ == "__main__":
    main()
