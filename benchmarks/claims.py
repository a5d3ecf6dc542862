"""Measures how well facts are marked on the cases in `claims/`, and fits the weights by which their evidence is chosen.

    python benchmarks/claims.py CLONES [--fit]

CLONES has a clone of each repository, under its own name. Each file in `claims/` starts with the repository and the
commit. Each further line is a fact with its link, an edit that makes it false, and one that leaves it true. A model
wrote and labelled them by reading. Each repository is scored with weights that were fitted on the others.
"""

import argparse
import difflib
import json
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from synaptide.code.evidence import weights
from synaptide.code.evidence.judging import judge
from synaptide.code.evidence.passages import passage_of, passages_in
from synaptide.code.evidence.places import PlaceIndex
from synaptide.code.evidence.reach import candidates_for
from synaptide.code.evidence.recording import evidence_for
from synaptide.code.evidence.signals import Candidates, Signals
from synaptide.code.live.index import LiveIndex
from synaptide.code.live.plan import Read, plan_files
from synaptide.code.text import symbols_in
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide_adapters.checkouts.commit_files import CommitFiles
from synaptide_adapters.extractors.files import read_file
from synaptide_adapters.extractors.languages import language_of
from synaptide_schema.entries import Evidence
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Fact, Node
from synaptide_schema.symbols import is_test

SOURCE = "repository"
EDITS = "breaking", "harmless"
PENALTIES = {"breaking": 1.0, "harmless": 2.0}
MANIFESTS = "go.mod", "Cargo.toml", "package.json", "tsconfig.json"


class Case(NamedTuple):
    repository: str
    claim: dict[str, Any]
    node: Node
    before: View
    after: dict[str, View]
    """The view with each of the two edits."""
    signals: NDArray[np.float64]
    is_edited: dict[str, NDArray[np.bool_]]
    """For each of the two edits, which of the statements it changes."""


def reading(view: View, files: dict[str, bytes]) -> Changeset:
    draft = Draft(view)
    plan_files(
        draft, SOURCE, {path: Read("", read_file(path, data, asks_providers=False)) for path, data in files.items()}, 0
    )
    return draft.changeset()


def cases_in(file: Path, clones: Path) -> list[Case]:
    header, *claims = map(json.loads, file.read_text("utf-8").splitlines())
    commit = CommitFiles(str(clones / file.stem), header["commit"])
    edited = {claim[edit]["file"] for claim in claims for edit in EDITS}
    code = [path for path in commit.manifest() if (language_of(path) or path.endswith(MANIFESTS)) and not is_test(path)]
    paths = sorted(edited.union(path for path in code if "/static/" not in path))
    contents = dict(zip(paths, commit.read(paths), strict=True))
    view = View(Record(), [LiveIndex(), PlaceIndex()])
    view.prepare(reading(view, contents))()
    return [case_of(file.stem, claim, view, contents) for claim in claims]


def case_of(repository: str, claim: dict[str, Any], view: View, contents: dict[str, bytes]) -> Case:
    path, _, name = claim["link"].partition("::")
    named = [node for node, props in symbols_in(view, SOURCE, path) if f".{props.qualified}".endswith(f".{name}")]
    node, after = named[-1 if name else 0], {}
    for edit in EDITS:
        file, old, new = (claim[edit][field] for field in ("file", "old", "new"))
        after[edit] = view.layered(reading(view, {file: contents[file].replace(old.encode(), new.encode())}))
    ties = dict.fromkeys(passages_in(view, node)) if node.is_file else candidates_for(view, node)
    statements = Candidates(view, claim["text"], node, ties).all()
    is_edited = {}
    for edit in EDITS:
        places = {
            each: edited_places(view, after[edit], each, edit) for each in ties if each.file == claim[edit]["file"]
        }
        is_edited[edit] = np.array([each.place in places.get(each.node, ()) for each in statements])
    return Case(repository, claim, node, view, after, np.array([each.signals for each in statements], float), is_edited)


def edited_places(before: View, after: View, node: Node, edit: str) -> set[int]:
    """A new statement counts for the one above it. A harmless edit of a message is none, since it is not watched."""

    def code(view: View) -> list[str]:
        present = view.record.nodes.get(node.id)
        statements = passage_of(view, present).statements if present else []
        return [each.without_messages if edit == "harmless" else each.code for each in statements]

    places = set[int]()
    for action, start, end, _, _ in difflib.SequenceMatcher(None, code(before), code(after), False).get_opcodes():
        if action != "equal":
            places.update(range(start, end) or [max(start - 1, 0)])
    return places


def fitted(cases: list[Case], edit: str) -> Signals:
    """Returns the weights that give the edited statements the greatest share of their case's chances."""
    cases = [case for case in cases if case.claim["sort"] != "own" and case.is_edited[edit].any()]
    signals = np.concatenate([case.signals for case in cases])
    is_edited = np.concatenate([case.is_edited[edit] for case in cases])
    sizes = [len(case.signals) for case in cases]
    starts, case_of_row = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(cases)), sizes)

    def loss_and_gradient(model: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = signals @ model
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[case_of_row]) + np.finfo(float).tiny
        of_all, of_edited = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_edited, starts)
        errors = odds / of_all[case_of_row] - odds * is_edited / of_edited[case_of_row]
        penalty = PENALTIES[edit]
        return np.log(of_all / of_edited).sum() + penalty * model @ model / 2, errors @ signals + penalty * model

    best = minimize(loss_and_gradient, np.zeros(len(Signals._fields)), jac=True, method="L-BFGS-B")
    return Signals(*best.x.round(2).tolist())


def mark(view: View, evidence: Evidence) -> str:
    verdict = judge(view, evidence)
    is_stale = evidence.ends[1] not in view.record.nodes
    return "changed" if verdict.changed or is_stale else "nearby" if verdict.nearby else ""


def score(cases: list[Case], results: dict[str, list[bool]]) -> None:
    """Adds the outcomes of one repository's cases. A bystander is any other fact, about another file."""
    taken = [evidence_for(case.before, Fact("", "", "fact", case.claim["text"], 0), case.node) for case in cases]
    for case, evidence in zip(cases, taken, strict=True):
        assert evidence
        breaking, harmless = (mark(case.after[edit], evidence) for edit in EDITS)
        sort = case.claim["sort"]
        results["False facts that are marked"].append(breaking != "")
        results[f"False facts that are changed: {sort}"].append(breaking == "changed")
        if sort != "own":
            results[f"True facts that are not changed: {sort}"].append(harmless != "changed")
        for other, its_evidence in zip(cases, taken, strict=True):
            if its_evidence and other is not case and other.node.file != case.claim["harmless"]["file"]:
                results["Bystanders without a mark"].append(mark(case.after["harmless"], its_evidence) == "")


def write_weights(cases: list[Case]) -> None:
    text = '"""The weight of each signal of a statement. `benchmarks/claims.py --fit` writes this file."""\n\n'
    text += "from synaptide.code.evidence.signals import Signals\n"
    for edit in EDITS:
        fields = "".join(f"    {name}={value},\n" for name, value in fitted(cases, edit)._asdict().items())
        text += f"\nOF_{edit.upper()}_EDITS = Signals(\n{fields})\n"
    Path(weights.__file__).write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", type=Path)
    parser.add_argument("--fit", action="store_true", help="write the weights that fit all the cases")
    arguments = parser.parse_args()
    files = sorted(Path(__file__).with_name("claims").glob("*.jsonl"))
    cases = [case for file in files for case in cases_in(file, arguments.clones)]
    if arguments.fit:
        write_weights(cases)
    results: dict[str, list[bool]] = defaultdict(list)
    for file in files:
        others = [case for case in cases if case.repository != file.stem]
        weights.OF_BREAKING_EDITS, weights.OF_HARMLESS_EDITS = (fitted(others, edit) for edit in EDITS)
        score([case for case in cases if case.repository == file.stem], results)
    for name, outcomes in sorted(results.items()):
        print(f"| {name} | {mean(outcomes):.3f} of {len(outcomes):,} |")


if __name__ == "__main__":
    main()
