"""Fits a search's `chance`, and measures the code that a prompt's brief names, on repositories left out of the fit.

    python benchmarks/prompts.py --reports DATA=CLONE... --commits CLONE... [--with-model CLONE...] [--cache FOLDER]

DATA is gzipped JSON: {"reports": [{"commit", "text", "files"}]}. Each report is asked on its commit, whole and by its
title. A clone of `--commits` is checked out 300 commits back, and asked the messages of the commits that follow.
"""

import argparse
import gzip
import json
import statistics
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import numpy as np
from tokenizers import Tokenizer

from fit import start_of
from questions import SOURCE, git, scratch_clone
from synaptide.briefs import brief_text, pointers
from synaptide.briefs.hook_events import on_prompt
from synaptide.briefs.prompts import is_correction, states_a_rule, users_words
from synaptide.core.brain import Brain
from synaptide.search import chance
from synaptide.search.pipeline import rank
from synaptide_adapters.encoders.download import TOKENIZER, fetch
from synaptide_schema.api.agents import Prompt
from synaptide_schema.api.finding import Search
from synaptide_schema.settings import DEFAULT_MODEL, NO_MODEL

PULL = 2.0
STEPS = 20
WEIGHT_OF_A_REPORT = 3
"""Reports are few beside the short prompts."""
UNRELATED_SUBJECTS = 25
BANDS = (0, 0.2, 0.4, 0.6, 0.8, 1.01)

Weights = dict[str, float]


class Candidate(NamedTuple):
    signals: dict[str, float]
    pointer: str
    is_right: bool


class Case(NamedTuple):
    kind: str
    by_symbol: list[Candidate]
    by_file: list[Candidate]
    named: list[Candidate]
    """The symbols that the prompt names, which are pointed to whatever their chance."""
    may_name_code: bool
    told: str
    """What the hook said, with the weights that the product had when the case was collected."""


def case_of(brain: Brain, kind: str, text: str, files: Collection[str]) -> Case:
    told = on_prompt(brain, Prompt(source=SOURCE, session=uuid4().hex, text=text))["text"]
    with brain.reading() as view:
        by_symbol, by_file = (rank(view, brain.settings, Search(query=text), by_file=each) for each in (False, True))
        lists = []
        for ranking, slots in (
            (by_symbol, by_symbol.best_of_each_file(chance.CANDIDATES).tolist()),
            (by_file, by_file.best_of_each_file(chance.CANDIDATES).tolist()),
            (by_symbol, pointers.named_slots(by_symbol)),
        ):
            nodes = [view.record.nodes[ranking.index.item(slot).id] for slot in slots]
            pairs = zip(chance.signals_of(ranking, slots), nodes, strict=True)
            lists.append([Candidate(own, pointers.pointer_to(view, node), node.file in files) for own, node in pairs])
        is_a_task = bool(users_words(text)) and not is_correction(text) and not states_a_rule(text)
        return Case(kind, lists[0], lists[1], lists[2], is_a_task, told)


def report_cases(data: Path, origin: Path, together: int) -> Iterator[Case]:
    """Asks the reports in order of time. Those that are asked together share the commit of the earliest."""
    reports = json.loads(gzip.decompress(data.read_bytes()))["reports"]
    reports.sort(key=lambda report: int(git(origin, "log", "-1", "--format=%ct", report["commit"])))
    with scratch_clone(origin, NO_MODEL) as clone:
        for number, report in enumerate(reports):
            if number % together == 0:
                clone.move_to(report["commit"])
            yield case_of(clone.brain, "reports", report["text"], report["files"])
            yield case_of(clone.brain, "titles", report["text"].strip().splitlines()[0], report["files"])


def commit_cases(origin: Path, model: str, unrelated: Path | None) -> Iterator[Case]:
    head = git(origin, "rev-parse", "HEAD").strip()
    with scratch_clone(origin, model) as clone:
        clone.move_to(start_of(origin))
        for text, files, _ in clone.commits_until(head):
            if text.strip():
                yield case_of(clone.brain, "commits" if model == NO_MODEL else "commits, with the model", text, files)
        if unrelated:
            for subject in git(unrelated, "log", f"-{UNRELATED_SUBJECTS}", "--no-merges", "--format=%s").splitlines():
                yield case_of(clone.brain, "unrelated", subject, ())


def cached(file: Path | None, collect: Callable[[], Iterator[Case]]) -> list[Case]:
    """Returns the cases in the file. If there is none yet, they are collected, and written to it one by one."""
    if file is None:
        return list(collect())
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("w") as lines:
            for case in collect():
                print(json.dumps(case), file=lines, flush=True)
    cases = []
    for line in file.read_text().splitlines():
        kind, *lists, may_name_code, told = json.loads(line)
        by_symbol, by_file, named = ([Candidate(*each) for each in candidates] for candidates in lists)
        cases.append(Case(kind, by_symbol, by_file, named, may_name_code, told))
    return cases


def fitted(cases: list[Case], names: list[str]) -> Weights:
    """Fits a logistic regression by Newton's method, with a pull toward zero."""
    rows = [(case, each) for case in cases for each in (*case.by_symbol, *case.by_file)]
    signals = np.array([[each.signals[name] for name in names] for _, each in rows])
    is_right = np.array([each.is_right for _, each in rows])
    shares = np.array([WEIGHT_OF_A_REPORT if case.kind == "reports" else 1 for case, _ in rows])
    weights = np.zeros(len(names))
    for _ in range(STEPS):
        chances = 1 / (1 + np.exp(-signals @ weights))
        slope = signals.T @ (shares * (chances - is_right)) + PULL * weights
        curve = (signals.T * shares * chances * (1 - chances)) @ signals + PULL * np.eye(len(names))
        weights -= np.linalg.solve(curve, slope)
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


def pointed(case: Case, weights: Weights) -> list[Candidate]:
    """Returns what the brief of a case names under these weights."""
    if not case.may_name_code:
        return []
    candidates = [each for each in case.by_symbol if not each.signals["not_confident"]]
    chances = [chance.chance_from(each.signals, weights) for each in candidates]
    likeliest = sorted(map(chance.FileChance, range(len(chances)), chances), key=lambda each: -each.chance)
    sure = [candidates[each.slot] for each in pointers.sure_files(likeliest)]
    named_files = {each.pointer.partition(":")[0] for each in case.named}
    others = [each for each in sure if each.pointer.partition(":")[0] not in named_files]
    return [*case.named, *others][: pointers.MOST_POINTERS]


def text_of(named: list[Candidate]) -> str:
    lines = "".join(f"- `{each.pointer}`\n" for each in named)
    return lines and brief_text.TITLE + brief_text.POINTERS + lines


def row(name: str, scored: list[tuple[Case, Weights]], tokenizer: Tokenizer) -> str:
    briefs = [named for named in (pointed(*each) for each in scored) if named]
    tokens = [len(tokenizer.encode(text_of(named), add_special_tokens=False)) for named in briefs]
    firsts = [(case.by_symbol[0], weights) for case, weights in scored if case.by_symbol]
    shares = (
        np.mean([chance.chance_from(first.signals, weights) for first, weights in firsts]),
        np.mean([first.is_right for first, _ in firsts]),
        len(briefs) / len(scored),
        sum(any(each.is_right for each in named) for named in briefs) / max(len(briefs), 1),
    )
    medians = statistics.median(tokens + [0] * (len(scored) - len(tokens))), statistics.median(tokens or [0])
    cells = [name, str(len(scored)), *(f"{share:.2f}" for share in shares), *(f"{each:.0f}" for each in medians)]
    return f"| {' | '.join(cells)} |"


def print_bands(scored: list[tuple[Case, Weights]]) -> None:
    firsts = [(each[0], weights) for case, weights in scored for each in (case.by_symbol, case.by_file) if each]
    chances = np.array([chance.chance_from(first.signals, weights) for first, weights in firsts])
    is_right = np.array([first.is_right for first, _ in firsts])
    print("\n| Chance from | Searches | Mean chance | First file right |\n|" + " --- |" * 4)
    for low, high in pairwise(BANDS):
        within = (chances >= low) & (chances < high)
        if within.any():
            print(f"| {low} | {within.sum()} | {chances[within].mean():.2f} | {is_right[within].mean():.2f} |")


def collected(asked: argparse.Namespace) -> dict[str, list[Case]]:
    """Returns the cases of each repository."""
    jobs = []
    for data, origin in (map(Path, pair.split("=", 1)) for pair in asked.reports):
        jobs.append((data.name.partition(".")[0], "reports", partial(report_cases, data, origin, asked.together)))
    for origins, model in ((asked.commits, NO_MODEL), (asked.with_model, DEFAULT_MODEL)):
        jobs += [(origin.name, model, partial(commit_cases, origin, model, asked.unrelated)) for origin in origins]
    cases = defaultdict(list)
    for name, way, collect in jobs:
        cases[name] += cached(asked.cache and asked.cache / f"{name}.{way}.jsonl", collect)
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--reports", nargs="*", default=[], metavar="DATA=CLONE", help="asked by words alone")
    parser.add_argument("--commits", type=Path, nargs="*", default=[], help="asked by words alone")
    parser.add_argument("--with-model", type=Path, nargs="*", default=[], help="as --commits, with the default model")
    parser.add_argument("--unrelated", type=Path, help="a clone whose subjects those are asked too, and cannot answer")
    parser.add_argument("--together", type=int, default=1, help="ask this many reports on one checkout, to save time")
    parser.add_argument("--cache", type=Path, help="a folder of your own that keeps the signals between runs")
    parser.add_argument("--write", action="store_true", help="make the fit on all of them the product's weights")
    asked = parser.parse_args()
    cases, names = collected(asked), list(chance.shipped_weights())
    if len(cases) < 2:
        parser.error("Give at least two repositories, since each is scored with a fit on the others.")
    groups: dict[tuple[str, str], list[tuple[Case, Weights]]] = defaultdict(list)
    for name, own in cases.items():
        weights = fitted([case for other in cases if other != name for case in cases[other]], names)
        for case in own:
            groups[case.kind, name].append((case, weights))
            groups[case.kind, "all"].append((case, weights))
    tokenizer = Tokenizer.from_file(fetch(TOKENIZER))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    print("| | Prompts | Mean chance | First file right | Names code | A right file | Tokens | Tokens, if any |")
    print("|" + " --- |" * 8)
    for kind, name in sorted(groups):
        print(row(f"{kind}: {name}", groups[kind, name], tokenizer))
    print_bands([each for (_, name), scored in groups.items() if name == "all" for each in scored])
    if asked.write:
        weights = fitted([case for own in cases.values() for case in own], names)
        Path(chance.__file__).with_name(chance.FILE).write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
