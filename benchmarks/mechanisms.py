"""What each mechanism of learning is worth: recall with the defaults, then with each one switched.

    python benchmarks/mechanisms.py DATA [--cache FOLDER] [--only MECHANISM ...] [--sets histories code]
    python benchmarks/mechanisms.py --growth

DATA has either or both of these folders of gzipped JSON:

    histories/   [{"at", "message", "files"}], oldest first. For each commit of the last third, one of its files is
                 the seed, and the measure is the share of the others among five results.
    code/        {"graph": graph-json, "questions": [{"question", "gold": [file]}]}. Each question is asked before
                 its answer is observed.

The brain consolidates after every hundred events, as it would in idle time.
"""

import argparse
import dataclasses
import random
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from statistics import mean

from stages import brain_holding, load
from synaptide.admin import consolidating
from synaptide.search.activation import activate
from synaptide.search.search import search
from synaptide.service.assembly import open_brain
from synaptide.service.settings import Settings
from synaptide.usage.cues.vectors import embed_cues
from synaptide.usage.namespace_upkeep import reset
from synaptide.usage.observing import observe
from synaptide.usage.synapses.consolidation import plan_consolidation
from synaptide_schema.api.finding import Search
from synaptide_schema.api.learning import Activate, Consolidate, NamespaceRequest, Observe
from synaptide_schema.mechanisms import DEFAULT, Mechanism
from synaptide_schema.settings import LearningSettings
from synaptide_schema.times import parse_time

HITS = 5
GROWTH_EVENTS = 1_000
CONSOLIDATE_EVERY = 100
IN_SEARCH = (Mechanism.CUES, Mechanism.RECENT_USE, Mechanism.RERANKER)
IN_ACTIVATION = (
    Mechanism.TRACES,
    Mechanism.HUB_DAMPING,
    Mechanism.PRIMING,
    Mechanism.KINSHIP,
    Mechanism.LATERAL_INHIBITION,
    Mechanism.CONFIDENCE_GATE,
)
NEED_RATINGS_OR_EPISODES = (Mechanism.BELIEFS, Mechanism.SURPRISE, Mechanism.LIGHTHOUSE, Mechanism.TRANSITIONS)


@contextmanager
def empty_brain():
    with tempfile.TemporaryDirectory() as folder, open_brain(Settings(data=Path(folder), model="none")) as brain:
        yield brain


def under(brain, learning):
    """The same brain under other switches."""
    return dataclasses.replace(brain, settings=brain.settings.model_copy(update={"learning": learning}))


def share(results, gold):
    return len({result["file"] for result in results} & gold) / len(gold)


def co_change_recall(brain, commits, readers):
    """`brain` learns. Each of the `readers`, which are settings by name, is scored on what it has learned."""
    scores = defaultdict(list)
    for number, commit in enumerate(commits):
        if number >= len(commits) * 2 // 3 and len(files := commit["files"]) > 1:
            seed = files[number % len(files)]
            for name, learning in readers.items():
                reply = activate(under(brain, learning), Activate(seeds=[seed], limit=HITS, at=commit["at"]))
                scores[name].append(share(reply["results"], set(files) - {seed}))
        observe(brain, Observe(events=[{"refs": commit["files"], "at": commit["at"]}]))
        if (number + 1) % CONSOLIDATE_EVERY == 0:
            switches, moment = brain.settings.learning.switches, parse_time(commit["at"])
            brain.write_soon("consolidate", partial(plan_consolidation, switches=switches, now=moment))
    return {name: mean(shares) for name, shares in scores.items()}


def learned_recall(brain, questions):
    scores = []
    for number, question in enumerate(questions):
        hits = search(brain, Search(query=question["question"], limit=HITS, group_by="file"))["hits"]
        scores.append(share(hits, set(question["gold"])))
        day = str(date(2024, 1, 1) + timedelta(days=number))
        observe(brain, Observe(events=[{"refs": question["gold"], "cue": question["question"], "at": day}]))
        embed_cues(brain)
        if (number + 1) % CONSOLIDATE_EVERY == 0 and brain.settings.learning.enabled:
            print(" ", consolidating.consolidate(brain, Consolidate())["reranker"], file=sys.stderr)
    return mean(scores)


def variants(mechanisms):
    yield "All defaults", LearningSettings()
    for mechanism in mechanisms:
        is_on = mechanism in DEFAULT
        switch = {"disable" if is_on else "enable": [mechanism]}
        yield f"`{mechanism}` {'off' if is_on else 'on'}", LearningSettings(**switch)


def history_runs(mechanisms):
    """A mechanism that only reads needs no run of its own."""
    yield LearningSettings(), dict(variants(mechanism for mechanism in mechanisms if mechanism in IN_ACTIVATION))
    _, *writers = variants(mechanism for mechanism in mechanisms if mechanism not in (*IN_SEARCH, *IN_ACTIVATION))
    for name, learning in writers:
        yield learning, {name: learning}


def worth(data, sets, mechanisms, cache):
    scores = defaultdict(lambda: defaultdict(list))
    for path in sorted((data / "histories").glob("*.json.gz")) if "histories" in sets else ():
        for learning, readers in history_runs(mechanisms):
            with empty_brain() as brain:
                for name, score in co_change_recall(under(brain, learning), load(path), readers).items():
                    scores[name]["histories"].append(score)
                    print(path.name, name, f"{score:.3f}", file=sys.stderr)
    for path in sorted((data / "code").glob("*.json.gz")) if "code" in sets else ():
        chosen = [*variants(mechanism for mechanism in mechanisms if mechanism in IN_SEARCH)]
        with brain_holding(code := load(path), cache and cache / f"code-{path.name}.sqlite") as brain:
            for name, learning in [*chosen, ("No learning", LearningSettings(enabled=False))]:
                reset(brain, NamespaceRequest(namespace="personal"))
                scores[name]["code"].append(score := learned_recall(under(brain, learning), code["questions"]))
                print(path.name, name, f"{score:.3f}", file=sys.stderr)
    print(f"| | Files of the next commit, recall@{HITS} | Code search, file recall@{HITS} |\n| --- | --- | --- |")
    for name, row in scores.items():
        cells = (f"{mean(row[kind]):.3f}" if row[kind] else "" for kind in ("histories", "code"))
        print(f"| {name} | {' | '.join(cells)} |")


def growth():
    """A made-up history, then ten of them side by side. Saving is timed apart, since it is the store's work."""
    timings = []
    for copies in (1, 10):
        with empty_brain() as brain:
            began = time.process_time()
            for copy in range(copies):
                observe(brain, Observe(events=list(made_up_events(f"p{copy}"))))
            learning, began = time.process_time() - began, time.perf_counter()
            brain.writer.flush()
            timings.append((learning, saving := time.perf_counter() - began))
            print(f"{copies * GROWTH_EVENTS:,} events: {learning:.2f} CPU seconds to learn, {saving:.2f} s to save")
    learning, saving = (large / small for small, large in zip(*timings, strict=True))
    print(f"Ten times the events took {learning:.1f} times as long to learn, and {saving:.1f} times as long to save.")


def made_up_events(folder):
    chance, paths = random.Random(1), [f"{folder}/{number}.py" for number in range(GROWTH_EVENTS // 5)]
    for number in range(GROWTH_EVENTS):
        day = str(date(2020, 1, 1) + timedelta(days=number // 5))
        yield {"refs": chance.sample(paths, chance.randint(1, 6)), "cue": f"task {number % 97}", "at": day}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the vectors between runs")
    parser.add_argument("--only", nargs="*", type=Mechanism, metavar="MECHANISM", help="switch only these")
    parser.add_argument("--sets", nargs="+", choices=["histories", "code"], default=["histories", "code"])
    parser.add_argument("--growth", action="store_true", help="time ten times the events instead")
    arguments = parser.parse_args()
    if arguments.growth:
        growth()
    elif arguments.data and any(any((arguments.data / kind).glob("*.json.gz")) for kind in arguments.sets):
        measurable = [mechanism for mechanism in Mechanism if mechanism not in NEED_RATINGS_OR_EPISODES]
        worth(arguments.data, arguments.sets, measurable if arguments.only is None else arguments.only, arguments.cache)
    else:
        parser.error(f"name a folder with *.json.gz under {' or '.join(arguments.sets)}")


if __name__ == "__main__":
    main()
