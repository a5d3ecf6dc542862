"""Asks real queries of real repositories, and keeps the signals of their rival files and symbols for `fit.py`.

    python benchmarks/ranking_cases.py CACHE [--reports DATA=CLONE...] [--questions DATA=CLONE...] [--commits CLONE...]

DATA is gzipped JSON. Reports are {"reports": [{"commit", "text", "files", "functions": [[path, first, last]]}]}, and
each is asked on its own commit. Questions are {"commit", "folder", "questions": [{"question", "gold"}]}. A clone of
`--commits` is checked out 300 commits back. It is asked its `plain_questions.json`, and then does the later commits as
tasks, each of which is asked before it is learned. `--graphs` takes {"graph", "questions"}, a snapshot with its tasks.
"""

import argparse
import json
import pickle
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import cycle, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import stages
from questions import git, scratch_clone, start_of
from synaptide.briefs import pointers
from synaptide.core.brain import Brain
from synaptide.index.arrays import Floats, Mask, Slots, highest
from synaptide.index.reports import read_report
from synaptide.index.roles import PRODUCT, role_of
from synaptide.search.code import stage
from synaptide.search.confidence import is_confident
from synaptide.search.pipeline import rank
from synaptide.search.stages.matching import WHOLE_QUERY_NAME_POINTS
from synaptide.usage.cues.vectors import embed_cues
from synaptide.usage.observing import observe
from synaptide_adapters.extractors.files import read_file
from synaptide_schema.api.finding import Search
from synaptide_schema.api.learning import Observe
from synaptide_schema.rows import Node
from synaptide_schema.settings import DEFAULT_MODEL
from synaptide_schema.symbols import symbol_props

RIVALS_BY_SCORE, RIVALS_BY_FIT = 60, 30
"""The files that merely match are rivals too, or the fit would never see the tests that it has learned to hold back."""
PLAIN_QUESTIONS = Path(__file__).with_name("plain_questions.json")
UNRELATED = ("speed up the invoice export", "why is the sourdough flat?", "rename the payroll table", "bump eslint")

USUAL, COLD, ONLY_USE = "usual", "cold", "only use"
NEWCOMER = "newcomer"
"""This user has learned nothing from the history, and only from the tasks that were replayed."""
WAYS: dict[str, dict[str, Any]] = {
    USUAL: {},
    COLD: {"stages": dict.fromkeys(("history", "cues", "recent_use"), False)},
    ONLY_USE: {"stages": {"history": False}, "user": NEWCOMER},
}
_LATER_STAGES = dict.fromkeys(("fitted", "mentions", "edges", "links", "beliefs", "reranker"), False)

Answer = Callable[[Node], bool]


class Asked(NamedTuple):
    set: str
    text: str
    files: Collection[str]
    symbols: Sequence[Answer] = ()
    """One of the symbols that each of these accepts is wanted."""


class Case(NamedTuple):
    set: str
    repository: str
    way: str
    text: str
    kind: str
    has_vectors: bool
    is_confident: bool
    answers: frozenset[str]
    paths: list[str]
    file_names: list[str]
    files: Floats
    """A row of signals for each of the paths."""
    symbol_names: list[str]
    symbols: Floats
    files_of_symbols: Slots
    """The place among the paths of each symbol's file."""
    wanted_symbols: list[Mask]
    is_asked_for: Mask
    is_spelled_out: Mask
    coverage: Floats
    mode: str


def case_of(brain: Brain, repository: str, asked: Asked, way: str, mode: str) -> Case:
    fields = WAYS[way] | {"stages": _LATER_STAGES | WAYS[way].get("stages", {})}
    with brain.reading() as view:
        ranking = rank(view, brain.settings, Search(query=asked.text, mode=mode, **fields))
        stage.gather(ranking)
        assert isinstance(ranking.gathered, stage.Gathered)
        evidence, weighed = ranking.gathered.evidence, stage.weigh(ranking.gathered)
        ranking.is_about_the_code = ranking.report.is_long and evidence.points_to_code()
        codes, chosen = np.flatnonzero(evidence.has_file), weighed.chosen
        paths = [path for _, path in ranking.index.catalogue.files.values]
        fit = weighed.files.weighed({"fitted.mix": 2, "file_words.text": 1})
        rivals = [
            *codes[highest(weighed.file_scores[codes], RIVALS_BY_SCORE)],
            *codes[highest(fit[codes], RIVALS_BY_FIT)],
        ]
        rivals = np.unique([*rivals, *evidence.files[chosen], *(code for code in codes if paths[code] in asked.files)])
        nodes = [view.record.nodes[ranking.index.item(slot).id] for slot in chosen.tolist()]
        return Case(
            *(asked.set, repository, way, asked.text, ranking.report.kind, weighed.has_vectors, is_confident(ranking)),
            *(frozenset(asked.files), [paths[code] for code in rivals]),
            *(weighed.files.names, weighed.files.values[:, rivals].T),
            *(weighed.symbols.names, weighed.symbols.values.T),
            np.searchsorted(rivals, evidence.files[chosen]),
            [np.array(list(map(is_answer, nodes))) for is_answer in asked.symbols],
            ranking.parts.get("names", ranking.zeros())[chosen] >= WHOLE_QUERY_NAME_POINTS,
            np.isin(chosen, pointers.named_slots(ranking)),
            ranking.coverage[chosen],
            mode,
        )


def in_each_way(brain: Brain, repository: str, asked: Asked, ways: Sequence[str] = (USUAL, COLD)) -> Iterator[Case]:
    return (case_of(brain, repository, asked, way, mode) for way, mode in product(ways, ("fused", "keyword")))


def lies_within(path: str, first: int, last: int, node: Node) -> bool:
    return node.file == path and first <= (node.line or 0) <= last


def is_named(names: Collection[str], node: Node) -> bool:
    """Each name is NAME or PATH::NAME, and may leave out the first of its owners."""
    props = symbol_props(node)
    places = (name.rpartition("::") for name in names)
    is_ours = role_of(node.file) == PRODUCT
    return bool(props) and any(
        (node.file == path if path else is_ours) and f".{props.qualified}".endswith(f".{name}")
        for path, _, name in places
    )


def names_within(origin: Path, commit: str, path: str, first: int, last: int) -> list[str]:
    symbols = read_file(path, git(origin, "show", f"{commit}:{path}").encode(), is_wanted=True).symbols
    return [f"{path}::{each.qualified}" for each in symbols if each.qualified and first <= each.line <= last]


def report_cases(data: Path, origin: Path, together: int) -> Iterator[Case]:
    """Those that are asked together share the commit of the earliest, and their functions are known by name."""
    reports = stages.load(data)["reports"]
    reports.sort(key=lambda report: int(git(origin, "log", "-1", "--format=%ct", report["commit"])))
    with scratch_clone(origin, DEFAULT_MODEL) as clone:
        for number, report in enumerate(reports):
            if number % together == 0:
                clone.move_to(report["commit"])
                functions = [partial(lies_within, *function) for function in report["functions"]]
            else:
                names = (names_within(origin, report["commit"], *function) for function in report["functions"])
                functions = [partial(is_named, each) for each in names]
            asked = Asked(data.parent.name, report["text"], report["files"], functions)
            yield from in_each_way(clone.brain, origin.name, asked)
            title = asked._replace(set="titles", text=report["text"].strip().splitlines()[0])
            yield from in_each_way(clone.brain, origin.name, title, [USUAL])


def question_cases(data: Path, origin: Path) -> Iterator[Case]:
    given = stages.load(data)
    with scratch_clone(origin, DEFAULT_MODEL) as clone:
        clone.keep_only(given["commit"], given["folder"])
        for each in given["questions"]:
            yield from in_each_way(
                clone.brain, origin.name, Asked("questions", each["question"], each["gold"]), [USUAL]
            )


def graph_cases(data: Path) -> Iterator[Case]:
    """Each question is asked of a snapshot that has no source text, and its answer is then learned."""
    given = stages.load(data)
    with stages.brain_holding(given) as brain:
        for each in given["questions"]:
            asked = Asked("graphs", each["question"], each["gold"])
            yield from in_each_way(brain, data.name.partition(".")[0], asked, [COLD, ONLY_USE])
            observe(brain, Observe(events=[{"refs": each["gold"], "cue": each["question"]}], user=NEWCOMER))
            embed_cues(brain)


def commit_cases(origin: Path) -> Iterator[Case]:
    """Each commit is asked in one of the ways, in turn."""
    head, turns = git(origin, "rev-parse", "HEAD").strip(), cycle(WAYS)
    with scratch_clone(origin, DEFAULT_MODEL) as clone:
        clone.move_to(start_of(origin))
        yield from _plain_cases(clone.brain, origin.name)
        for question in clone.commits_until(head):
            # A commit that changed no code of the product counts only if it says so, as someone who wants a test does.
            if question.text.strip() and role_of(min(question.files)) in {
                PRODUCT,
                *read_report(question.text).asks_for,
            }:
                symbols = [partial(is_named, [f"{path}::{name}"]) for path, name in question.symbols]
                asked = Asked("commits", question.text, question.files, symbols)
                yield from in_each_way(clone.brain, origin.name, asked, [next(turns)])
            if question.text.strip() and "\n" not in question.text:
                clone.do_task(question, (None, NEWCOMER))


def _plain_cases(brain: Brain, repository: str) -> Iterator[Case]:
    with brain.reading() as view:
        nodes = list(view.record.nodes.values())
    for question, names in json.loads(PLAIN_QUESTIONS.read_text()).get(repository, {}).items():
        files = {node.file for node in nodes if is_named(names, node)}
        yield from in_each_way(brain, repository, Asked("plain", question, files, [partial(is_named, names)]))
    for text in UNRELATED:
        yield from in_each_way(brain, repository, Asked("unrelated", text, ()), [USUAL])


def cached_cases(cache: Path) -> list[Case]:
    cases = []
    for path in sorted(cache.glob("*.pickle")):
        with path.open("rb") as file:
            while file.peek(1):
                cases.append(Case(*pickle.load(file)))
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cache", type=Path, help="a folder of your own")
    for name in ("--reports", "--questions", "--commits", "--graphs"):
        parser.add_argument(name, nargs="+", default=[])
    parser.add_argument("--together", type=int, default=1, help="ask this many reports on one commit, to save time")
    asked = parser.parse_args()
    reports = partial(report_cases, together=asked.together)
    asked.cache.mkdir(parents=True, exist_ok=True)
    collectors = {"questions": question_cases, "graphs": graph_cases, "commits": commit_cases, "reports": reports}
    for kind, collect in collectors.items():
        for given in getattr(asked, kind):
            paths = list(map(Path, given.split("=", 1)))
            with (asked.cache / f"{kind}.{paths[-1].name}.pickle").open("wb", buffering=0) as file:
                for case in collect(*paths):
                    file.write(pickle.dumps(tuple(case)))
            print(f"Collected the {kind} of {paths[-1].name}.", flush=True)


if __name__ == "__main__":
    main()
