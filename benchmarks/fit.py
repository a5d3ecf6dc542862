"""Fits the weights by which code is ranked, and scores them on repositories that are left out of the fit.

    python benchmarks/fit.py --fit CLONE... --score CLONE... [--by-words CLONE...] [--cache FOLDER] [--write]

Each clone is checked out 300 commits back, and the commits that follow are asked by their messages.
"""

import argparse
import json
import math
import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from questions import Question, git, scratch_clone
from synaptide.core.brain import Brain
from synaptide.index.arrays import Floats, Mask
from synaptide.index.roles import PRODUCT, role_of
from synaptide.search.code import signals, weights
from synaptide.search.code.evidence import Evidence
from synaptide.search.code.fitting import Example, file_example, fit, places
from synaptide.search.code.past import past_of
from synaptide.search.code.stage import GROUPS
from synaptide.search.pipeline import rank
from synaptide_schema.api.finding import Search
from synaptide_schema.settings import DEFAULT_MODEL, NO_MODEL
from synaptide_schema.symbols import symbol_props

COMMITS_BACK = 300
PULL = 1.0
SHORT_AMONG_LONG = 1 / 3
"""Long messages are few, so subjects help to fit the weights for reports, each with this weight."""
ONLY_TUNED = "file_size"
"""It wins nothing across repositories, and counts only where a brain's own trial finds that it does."""
STARTS = {"report.frame": 2.5, "report.quotation": 1.5}
"""Commit messages seldom hold a traceback or an error message. So these weights stay near where they are set."""


class Case(NamedTuple):
    is_long: bool
    files: Example
    file_names: list[str]
    symbols: Floats
    symbol_names: list[str]
    of_their_files: Floats
    """The signals of each symbol's file."""
    is_answer: Mask
    answers: tuple[int, int]
    """How many files, and how many symbols."""

    def symbol_example(self, file_weights: Floats) -> Example:
        own = self.symbols.copy()
        own[:, self.symbol_names.index("file")] = self.of_their_files @ file_weights
        return Example(own, self.is_answer)


def cases_of(brain: Brain, questions: Iterable[Question]) -> Iterator[Case]:
    """A commit that changed no code of the product counts only if it says so, as someone who asks for a test does."""
    for text, paths, symbols in (question for question in questions if question.text.strip()):
        with brain.reading() as view:
            ranking = rank(view, brain.settings, Search(query=text, stages={"fitted": False, "edges": False}))
            evidence, is_long = Evidence(ranking, ranking.report), ranking.report.is_long
            if role_of(min(paths)) not in {PRODUCT, *ranking.report.asks_for}:
                continue
            of_files = signals.file_signals(evidence, past := past_of(evidence, math.inf))
            usual = weights.usual_weights()[weights.model_name(is_long, of_files=True)]
            scores = weights.weighed(of_files, usual)
            slots = signals.candidates(evidence, signals.first_guess(evidence, scores))
            own = signals.symbol_signals(evidence, past, slots, scores)
            nodes = [ranking.index.item(slot) for slot in slots.tolist()]
            is_answer = np.array([(n.file, (props := symbol_props(n)) and props.qualified) in symbols for n in nodes])
            yield Case(
                is_long,
                file_example(evidence, of_files, usual, paths),
                list(of_files),
                np.stack(list(own.values()), axis=1),
                list(own),
                np.stack([each[evidence.files[slots]] for each in of_files.values()], axis=1),
                is_answer,
                (len(paths), len(symbols)),
            )


def start_of(origin: Path) -> str:
    then = git(origin, "log", "--no-merges", "-1", f"--skip={COMMITS_BACK}", "--format=%ct").strip()
    return git(origin, "rev-list", "--first-parent", "-1", f"--before={then}", "HEAD").strip()


def collect(origin: Path, model: str, cache: Path | None) -> list[Case]:
    if cache and (kept := cache / f"{origin.name}.pickle").exists():
        return [Case(*each) for each in pickle.loads(kept.read_bytes())]
    head = git(origin, "rev-parse", "HEAD").strip()
    with scratch_clone(origin, model) as clone:
        clone.move_to(start_of(origin))
        cases = list(cases_of(clone.brain, clone.commits_until(head)))
    if cache:
        cache.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(list(map(tuple, cases))))
    return cases


def fitted(cases: list[Case], is_long: bool, without: str = "") -> tuple[Floats, Floats]:
    """The weights of files and of symbols. For a report, the symbols that count are functions."""
    first, kept = cases[0], [case for case in cases if is_long or not case.is_long]
    shares = [1 if case.is_long == is_long else SHORT_AMONG_LONG for case in kept]

    def solved(examples: list[Example], names: list[str]) -> Floats:
        is_on = np.array([name.partition(".")[0] not in (without, ONLY_TUNED) for name in names], np.float32)
        weighted = [Example(e.signals * is_on, e.is_answer, share) for e, share in zip(examples, shares, strict=True)]
        return fit(weighted, np.array([STARTS.get(name, 0) for name in names], np.float32) * is_on, PULL)

    of_files = solved([case.files for case in kept], first.file_names)
    examples, function = [case.symbol_example(of_files) for case in kept], first.symbol_names.index("roles.function")
    if is_long:
        examples = [each._replace(is_answer=each.is_answer & (each.signals[:, function] > 0)) for each in examples]
    return of_files, solved(examples, first.symbol_names)


def row(name: str, cases: list[Case], models: dict[bool, tuple[Floats, Floats]]) -> str:
    """The share of questions with all of their answers among the first few."""

    def has_all(example: Example, weights: Floats, wanted: int, among: int) -> bool:
        return sum(place <= among for place in places(example, weights)) >= wanted

    files = [np.mean([has_all(c.files, models[c.is_long][0], c.answers[0], k) for c in cases]) for k in (1, 5)]
    with_symbols = [(c.symbol_example(models[c.is_long][0]), c) for c in cases if c.answers[1]]
    symbols = np.mean([has_all(each, models[c.is_long][1], c.answers[1], 10) for each, c in with_symbols])
    return f"| {name} | {len(cases)} | " + " | ".join(f"{share:.2f}" for share in (*files, symbols)) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("--fit", "--score"):
        parser.add_argument(name, type=Path, nargs="+", required=True)
    parser.add_argument("--by-words", type=Path, nargs="*", default=[], help="more to fit on, too large to embed")
    parser.add_argument("--cache", type=Path, help="a folder of your own that keeps the signals between runs")
    parser.add_argument("--write", action="store_true", help="make these the product's weights")
    asked = parser.parse_args()
    origins = dict.fromkeys(asked.fit, DEFAULT_MODEL) | dict.fromkeys(asked.by_words, NO_MODEL)
    known = [case for origin, model in origins.items() for case in collect(origin, model, asked.cache)]
    left_out = {origin.name: collect(origin, DEFAULT_MODEL, asked.cache) for origin in asked.score}
    models = {is_long: fitted(known, is_long) for is_long in (False, True)}
    print(f"Fitted on {len(known):,} questions.\n\n| | Questions | File@1 | File@5 | Symbols@10 |\n|" + " --- |" * 5)
    every = [case for cases in left_out.values() for case in cases]
    for name, cases in (*left_out.items(), ("All", every)):
        print(row(name, cases, models))
    for group in (group for group in GROUPS if group != ONLY_TUNED):
        print(row(f"Without `{group}`", every, {is_long: fitted(known, is_long, group) for is_long in models}))
    if asked.write:
        written = {
            weights.model_name(is_long, of_files): {n: round(float(w), 2) for n, w in zip(names, own, strict=True)}
            for is_long, (files, symbols) in models.items()
            for of_files, names, own in ((True, known[0].file_names, files), (False, known[0].symbol_names, symbols))
        }
        Path(weights.__file__).with_name(weights.FILE).write_text(json.dumps(written, indent=2) + "\n")


if __name__ == "__main__":
    main()
