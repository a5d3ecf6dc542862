"""Fits the weights by which code is ranked, and scores each repository with weights that were fitted without it.

    python benchmarks/fit.py CACHE [--leave-out REPOSITORY[:SET]...] [--without GROUP] [--write]

CACHE is the folder that `ranking_cases.py` has filled.
"""

import argparse
import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

import fit_chance
from ranking_cases import USUAL, Case, cached_cases
from softmax_fit import Doubles, Examples
from synaptide.index.arrays import Floats, Mask, highest
from synaptide.index.reports import KINDS, QUESTION, REPORT, TASK
from synaptide.search.code import order, weights

PULL = 1.5
PRIORS = {
    "roles.test": -2,
    "roles.aside": -2,
    "roles.document": -2,
    "roles.changelog": -4,
    "roles.data": -3,
    "roles.test_asked_for": 3,
    "roles.copy": -3,
    "report.frame": 1.5,
    "report.quotation": 1,
}
"""Few cases bear on these signals, so their weights are drawn toward these values and not toward zero."""
SHARES = {
    QUESTION: {"questions": 1.5, "plain": 1, "titles": 0.1, "commits": 0.1, "graphs": 0.3},
    TASK: {"commits": 1, "titles": 1, "graphs": 1},
    REPORT: {"reports": 1, "languages": 1, "commits": 0.3},
}
"""How much a case of each set counts for each kind of query."""
SHARE_OF_ANOTHER_KIND = 0.15
"""The other kinds count a little as well, since each has few cases of its own."""
SHARE_OF_ANOTHER_WAY = 0.4
EVEN_CASES = {"reports": 25, "languages": 25, "titles": 25}
"""Beyond this many cases, a repository counts only by the root of their number."""
HITS = 10

Model = tuple[str, bool]
"""A kind of query, and whether there are vectors."""
Fitted = dict[str, Doubles]
"""The weights without each repository. Those with all of them are under the empty name."""


class Scored(NamedTuple):
    case: Case
    files: Floats
    symbols: Floats


def shares_of(cases: Sequence[Case], kind: str) -> Doubles:
    counts = Counter((case.set, case.repository) for case in cases if case.way == USUAL)
    shares = []
    for case in cases:
        share = SHARES[kind].get(case.set, 0) * (1 if case.kind == kind else SHARE_OF_ANOTHER_KIND)
        share *= 1 if case.way == USUAL or case.set in ("commits", "graphs") else SHARE_OF_ANOTHER_WAY
        shares.append(
            share * min(EVEN_CASES.get(case.set, math.inf) / max(counts[case.set, case.repository], 1), 1) ** 0.5
        )
    return np.array(shares)


def fitted(cases: Sequence[Case], shares: Doubles, examples: Examples, prior: Doubles) -> Fitted:
    whole = examples.fit(shares, prior, PULL)
    repositories = np.array([case.repository for case in cases])
    without = {name: examples.fit(shares * (repositories != name), prior, PULL, whole) for name in set(repositories)}
    return without | {"": whole}


def with_file_scores(case: Case, file_scores: Floats) -> Floats:
    table = case.symbols.copy()
    table[:, case.symbol_names.index("file")] = (file_scores - file_scores.max())[case.files_of_symbols]
    return table


def wanted_symbols(case: Case, kind: str) -> Mask:
    """For a report, the symbols that count are functions."""
    wanted = np.any(case.wanted_symbols, axis=0) if case.wanted_symbols else np.zeros(len(case.symbols), np.bool_)
    return wanted & (case.symbols[:, case.symbol_names.index("roles.function")] > 0) if kind == REPORT else wanted


def fit_model(
    every: Sequence[Case], model: Model, is_left_out: Callable[[Case], bool], without: str
) -> tuple[list[Scored], Doubles, Doubles]:
    """Returns the cases of this model, scored without their repositories, and its weights of files and of symbols."""
    kind, has_vectors = model
    cases = [
        each for each in every if each.has_vectors == has_vectors and (each.set in SHARES[kind] or each.kind == kind)
    ]
    shares = shares_of(cases, kind) * [not is_left_out(case) for case in cases]

    def solved(tables: list[Floats], answers: list[Mask], names: list[str]) -> Fitted:
        is_on = np.array([not (without and name.startswith(without)) for name in names], np.float32)
        prior = np.array([PRIORS.get(name, 0) for name in names]) * is_on
        return fitted(cases, shares, Examples([table * is_on for table in tables], answers), prior)

    answers = [np.array([path in case.answers for path in case.paths]) for case in cases]
    of_files = solved([case.files for case in cases], answers, cases[0].file_names)
    file_scores = [case.files @ of_files[case.repository].astype(np.float32) for case in cases]
    tables = list(map(with_file_scores, cases, file_scores))
    of_symbols = solved(tables, [wanted_symbols(case, kind) for case in cases], cases[0].symbol_names)
    scored = [
        Scored(case, scores, in_order(case, table @ of_symbols[case.repository].astype(np.float32), scores))
        for case, scores, table in zip(cases, file_scores, tables, strict=True)
        if case.kind == kind
    ]
    return scored, of_files[""], of_symbols[""]


def in_order(case: Case, scores: Floats, file_scores: Floats) -> Floats:
    scores = order.with_their_files(scores, file_scores, case.files_of_symbols, case.kind)
    scores -= order.cost_of_repeating(scores, case.files_of_symbols, case.kind)
    return scores + case.is_asked_for * (np.ptp(scores) + 1)


def measures(scored: Scored) -> dict[str, float]:
    case, hits = scored.case, highest(scored.symbols, HITS)
    files = [case.paths[place] for place in highest(scored.files, 5)]
    of_hits = [case.paths[place] for place in case.files_of_symbols[hits]]
    gained = sum(1 / math.log2(of_hits.index(path) + 2) for path in case.answers if path in of_hits)
    found = {
        "A right file first": files[0] in case.answers,
        "All files first": case.answers <= set(files[:1]),
        "All in five": case.answers <= set(files),
        "NDCG@10": gained / sum(1 / math.log2(place + 2) for place in range(len(case.answers))),
    }
    if case.wanted_symbols:
        found["A right symbol first"] = any(wanted[hits[0]] for wanted in case.wanted_symbols)
        found["All symbols in ten"] = all(wanted[hits].any() for wanted in case.wanted_symbols)
    return found


def print_table(scored: Iterable[Scored], by_repository: bool) -> None:
    rows: dict[str, list[dict[str, float]]] = defaultdict(list)
    for each in (each for each in scored if each.case.answers):
        case = each.case
        way = case.repository if by_repository else case.way + ", by words" * (case.mode == "keyword")
        if not by_repository or (case.way == USUAL and case.mode == "fused"):
            rows[f"{case.set}: {way}"].append(measures(each))
    columns = list(dict.fromkeys(name for row in rows.values() for found in row for name in found))
    print(f"\n| | Queries | {' | '.join(columns)} |\n|" + " --- |" * (len(columns) + 2))
    for name, row in sorted(rows.items()):
        values = ([found[column] for found in row if column in found] for column in columns)
        print(
            f"| {name} | {len(row)} | " + " | ".join(f"{np.mean(each):.3f}" if each else "" for each in values) + " |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--leave-out", nargs="+", default=[], help="score these, but fit nothing on them")
    parser.add_argument("--without", default="", help="a group of signals, or one signal, to do without")
    parser.add_argument("--write", action="store_true", help="make these the product's weights")
    asked = parser.parse_args()

    def is_left_out(case: Case) -> bool:
        return case.repository in asked.leave_out or f"{case.repository}:{case.set}" in asked.leave_out

    cases, scored, written = cached_cases(asked.cache), [], {}
    for model in product(KINDS, (True, False)):
        own, of_files, of_symbols = fit_model(cases, model, is_left_out, asked.without)
        scored += own
        for is_of_files, names, values in (
            (True, cases[0].file_names, of_files),
            (False, cases[0].symbol_names, of_symbols),
        ):
            rounded = zip(names, values.round(2).tolist(), strict=True)
            written[weights.model_name(*model, is_of_files)] = {name: weight for name, weight in rounded if weight}
    print_table(scored, by_repository=False)
    print_table(scored, by_repository=True)
    fit_chance.fit_and_print([each for each in scored if not is_left_out(each.case)], asked.write)
    if asked.write:
        Path(weights.__file__).with_name(weights.FILE).write_text(json.dumps(written, indent=2) + "\n")


if __name__ == "__main__":
    main()
