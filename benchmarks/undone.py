"""Measures how often a change that undoes a revert or a fix is told so, and how often an ordinary one is left alone.

    python benchmarks/undone.py CLONES --data DATA gin hono flask

CLONES holds a full clone under each name. DATA/NAME.json.gz, if it is there, lists cases as `base`, `old`, `new`,
`file` and `undoes`. More cases are made from each history, which is read only once. No brain is involved, so what
the ties of commits to files and symbols add to the judgement is not measured.
"""

import argparse
import gzip
import json
import random
import re
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from synaptide.history.edit_index import EditIndex
from synaptide.history.fixes import is_fix
from synaptide.history.opposites import find_opposites, was_reverted
from synaptide.history.reverts import is_revert
from synaptide_adapters.git.diffs import FileChange, change_between, read_diff
from synaptide_adapters.git.edit_marks import sample_edits
from synaptide_adapters.git.history import COMMIT_MARK, names_log, note_renames
from synaptide_adapters.git.patches import Hunk, Patch, read_patches
from synaptide_schema import limits
from synaptide_schema.entries import GitCommit
from synaptide_schema.symbols import is_test

DECLARED = re.compile(
    r"\b(?:let(?: mut)?|const|var|for) +([a-z]\w*)|^\s*([a-z]\w*)(?:, \w+)* :?= |[(,] ?([a-z]\w*): [A-Z&a-z]",
    re.MULTILINE,
)
NOT_VARIABLES = {"mut", "self", "await", "range", "type", "in", "fn", "the", "default", "const", "let"}
STRING_OR_COMMENT = r""""[^"\n]*"|'[^'\n]*'|//.*|# .*"""
LONG_LINE = 50
LARGEST_CHANGE = 80


class Case(NamedTuple):
    group: str
    path: str
    """This is the latest path of the file."""
    change: FileChange
    known: set[str]
    """These are the commits that came before the change."""
    undoes: str | None
    label: str


def git(top: Path, *arguments: str) -> str:
    return subprocess.run(["git", "-C", top, *arguments], capture_output=True).stdout.decode(errors="replace")


def disguiser(*texts: str) -> Callable[[str], str]:
    """Returns a function that renames every variable that these texts declare, and breaks long lines."""
    names = {name for text in texts for groups in DECLARED.findall(text) for name in groups} - NOT_VARIABLES

    def rename(found: re.Match[str]) -> str:
        return f"{found[1]}_other" if found[1] in names else found[0]

    def wrap(line: str) -> str:
        if len(line) < LONG_LINE:
            return line
        return re.sub(rf"{STRING_OR_COMMENT}|([(,]|&&|\|\|)", lambda found: found[0] + "\n\t" * bool(found[1]), line)

    def disguise(text: str) -> str:
        renamed = re.sub(rf"{STRING_OR_COMMENT}|(?<![.\w])([a-z]\w*)", rename, text)
        return "\n".join(map(wrap, renamed.split("\n")))

    return disguise


def disguised(top: Path, old: str, new: str, path: str) -> FileChange:
    """Returns the change as it would be if the file's variables had been renamed and its lines broken meanwhile."""
    texts = [git(top, "show", f"{commit}:{path}") for commit in (old, new)]
    disguise = disguiser(*texts)
    return change_between(path, disguise(texts[0]), disguise(texts[1]))


def given_cases(top: Path, file: Path) -> Iterator[Case]:
    for case in json.loads(gzip.decompress(file.read_bytes()))["cases"]:
        base, old, new, path = case["base"], case["old"], case["new"], case["file"]
        now_called: dict[str, str] = {}
        for _, changes in names_log(top, f"--format={COMMIT_MARK}%H", "--diff-filter=R", f"{base}..HEAD"):
            note_renames(now_called, changes)
        known = set(git(top, "rev-list", "--no-merges", "--date-order", f"-{limits.COMMITS}", base).split())
        [change] = read_diff(git(top, "diff", "--unified=0", old, new, "--", path))
        latest, undoes, label = now_called.get(path, path), case.get("undoes"), f"{old[:10]} {new[:10]} {path}"
        kind = "named" if undoes else "quiet"
        yield Case(f"given, {kind}", latest, change, known, undoes, label)
        yield Case(f"given and disguised, {kind}", latest, disguised(top, old, new, path), known, undoes, label)


def as_change(path: str, hunks: list[Hunk]) -> FileChange:
    change = FileChange(path, path, set(), set(), [], {}, {})
    for unchanged, hunk in enumerate(hunks, 1):
        change.old_lines.update(enumerate(hunk.removed, unchanged + len(change.old_lines)))
        change.new_lines.update(enumerate(hunk.added, unchanged + len(change.new_lines)))
    return change


def made_cases(top: Path, patches: list[Patch], count: int) -> Iterator[Case]:
    """Yields commits that are no reverts as ordinary changes, and the opposites of reverts and fixes in disguise."""
    edits = [
        (place, path, hunks)
        for place, patch in enumerate(patches)
        for path, hunks in patch.files.items()
        if hunks and not is_test(path) and sum(len(h.added) + len(h.removed) for h in hunks) <= LARGEST_CHANGE
    ]
    random.Random(0).shuffle(edits)
    ordinary = undoing = 0
    for place, path, hunks in edits:
        patch = patches[place]
        label = f"{patch.sha[:10]} {path} {patch.message.splitlines()[:1]}"
        if ordinary < count and not is_revert(patch.message):
            ordinary += 1
            known = {each.sha for each in patches[place + 1 : place + 1 + limits.COMMITS]}
            yield Case("made, quiet", path, as_change(path, hunks), known, None, label)
        if undoing < count // 5 and (is_revert(patch.message) or is_fix(patch.message)):
            change = disguised(top, patch.sha, f"{patch.sha}^", path)
            if change.old_lines or change.new_lines:
                undoing += 1
                known = {each.sha for each in patches[place : place + limits.COMMITS]}
                diff = git(top, "diff", "--unified=0", patch.sha, f"{patch.sha}^", "--", path)
                yield Case("made, named", path, read_diff(diff)[0], known, patch.sha, label)
                yield Case("made and disguised, named", path, change, known, patch.sha, label)


def sampled_commits(patches: list[Patch]) -> dict[str, GitCommit]:
    commits = {}
    for patch in patches:
        edits = tuple(sample_edits(patch)) if is_revert(patch.message) or is_fix(patch.message) else ()
        commits[patch.sha] = GitCommit("", patch.sha, patch.at, "", patch.message, "", edits)
    return commits


def judge(case: Case, commits: dict[str, GitCommit]) -> tuple[list[str], float]:
    """Returns the commits that are named, and the seconds that it took to find them."""
    known = {sha: commits[sha] for sha in case.known if sha in commits}
    index = EditIndex(known.values())
    start = time.perf_counter()
    found = find_opposites(index, [case.change._replace(after=case.path)])
    placed = [each.commit for each in found if each.is_same_path or each.is_distinct]
    named = list(dict.fromkeys(commit.key for commit in placed if not was_reverted(commit, known)))
    return named[:3], time.perf_counter() - start


def read_cases(top: Path, data: Path | None, count: int) -> tuple[list[Patch], list[Case]]:
    shas = git(top, "rev-list", "--no-merges", "--date-order", "HEAD").split()
    patches = list(read_patches(top, shas))
    cases = list(given_cases(top, data)) if data and data.is_file() else []
    return patches, [*cases, *made_cases(top, patches, count)]


def report(name: str, patches: list[Patch], cases: list[Case], shows_misses: bool) -> dict[str, list[bool]]:
    commits = sampled_commits(patches)
    results: dict[str, list[bool]] = defaultdict(list)
    times = []
    for case in cases:
        named, seconds = judge(case, commits)
        times.append(1000 * seconds)
        is_right = case.undoes in named if case.undoes else not named
        results[case.group].append(is_right)
        if shows_misses and not is_right:
            print(" ", case.group, case.label, [(sha[:10], commits[sha].message[:50]) for sha in named])
    print(f"{name}: {summary(results)}; median {median(times):.1f} ms, 99th {quantiles(times, n=100)[-1]:.1f} ms")
    return results


def summary(results: dict[str, list[bool]]) -> str:
    return "; ".join(f"{group} {sum(each)}/{len(each)}" for group, each in sorted(results.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--count", type=int, default=500, help="how many ordinary changes to make from each history")
    parser.add_argument("--misses", action="store_true", help="print each case that went wrong")
    options = parser.parse_args()
    totals: dict[str, list[bool]] = defaultdict(list)
    for name in options.names:
        data = options.data / f"{name}.json.gz" if options.data else None
        patches, cases = read_cases(options.clones / name, data, options.count)
        for group, results in report(name, patches, cases, options.misses).items():
            totals[group] += results
    print(f"all: {summary(totals)}")


if __name__ == "__main__":
    main()
