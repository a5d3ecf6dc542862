"""Compares a repository's call edges with what its language's own compiler finds, for us and for two peers.

Each program in `answer_keys/` prints a line with the path of every file that it has checked. For each call of a
function it prints five columns: the file and line of the call, the name that is called, and the file and a line of the
function. That file is empty where the compiler has no answer, as for a dependency that is not fetched.

A call counts once for each pair of caller and callee, and overloads count as one function. An edge is left unjudged if
its caller has an unanswered call of that name. Edges to a type are left out, since only its constructor is a function.
"""

import argparse
import contextlib
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from synaptide_adapters.extractors.files import read_file
from synaptide_adapters.extractors.outline import CALLABLE, CLASS, CONSTANT, PROPERTY, Symbol
from tool_edges import Edges, graphify_edges, our_edges

KEYS = Path(__file__).with_name("answer_keys")
COMPILERS = {
    "go": ["go", "run", str(KEYS / "go_calls.go")],
    "typescript": ["node", str(KEYS / "typescript_calls.cjs")],
    "java": ["java", str(KEYS / "JavaCalls.java")],
    "rust": [sys.executable, str(KEYS / "rust_calls.py")],
}
Name = tuple[str, str]
"""A file, and the qualified name of a symbol in it."""


@cache
def symbols_of(file: Path) -> list[Symbol]:
    return read_file(file.name, file.read_bytes(), asks_providers=False).symbols


class AnswerKey:
    def __init__(self, top: Path, printed: str) -> None:
        self._top = top
        rows = [line.replace(f"{top}/", "").split("\t") for line in printed.splitlines()]
        self.files = {row[0] for row in rows if len(row) == 1}
        self.calls: set[tuple[Name, Name]] = set()
        self.unanswered: set[tuple[Name, str]] = set()
        for file, line, name, other, start in (row for row in rows if len(row) > 1 and row[0] in self.files):
            caller = file, self._symbol_at(file, int(line)).qualified
            if not other:
                self.unanswered.add((caller, name))
            elif other in self.files:
                callee = self._symbol_at(other, int(start))
                # A function that is no symbol of ours can have no edge, and so counts as missed.
                is_a_symbol = callee.type in CALLABLE
                self.calls.add((caller, (other, callee.qualified if is_a_symbol else f"{name} at line {start}")))

    def _symbol_at(self, file: str, line: int) -> Symbol:
        symbols = symbols_of(self._top / file)
        return next((each for each in reversed(symbols) if each.start <= line <= each.end), symbols[0])

    def named(self, edges: Edges) -> dict[tuple[Name, Name], bool]:
        """Returns those of a tool's edges that the compiler can speak of, by the names of their ends."""
        found: dict[tuple[Name, Name], bool] = {}
        for ((file, line), (other, start)), is_resolved in edges.items():
            if {file, other} <= self.files:
                caller = self._symbol_at(file, line).qualified if line else ""
                callee = self._symbol_at(other, start)
                if callee.type not in (CLASS, CONSTANT, PROPERTY):
                    pair = (file, caller), (other, callee.qualified)
                    found[pair] = found.get(pair, False) or is_resolved
        return found

    def wrong(self, edges: dict[tuple[Name, Name], bool]) -> list[tuple[Name, Name]]:
        unconfirmed = (pair for pair, is_resolved in edges.items() if is_resolved and pair not in self.calls)
        return [(a, b) for a, b in unconfirmed if (a, b[1].rpartition(".")[2]) not in self.unanswered]

    def figures(self, edges: dict[tuple[Name, Name], bool]) -> str:
        right = sum(edges.get(call, False) for call in self.calls)
        judged, found = right + len(self.wrong(edges)), len(self.calls & edges.keys())
        precision = f"{right / judged:.3f} of {judged:,}" if judged else "none"
        return f"{precision} | {found / len(self.calls):.3f} of {len(self.calls):,} | {right / len(self.calls):.3f}"


def code_review_graph_edges(top: Path, program: str) -> Edges:
    subprocess.run([program, "build"], cwd=top, check=True, capture_output=True)
    query = """SELECT a.file_path, a.line_start * (a.kind != 'File'), b.file_path, b.line_start FROM edges
        JOIN nodes a ON a.qualified_name = source_qualified JOIN nodes b ON b.qualified_name = target_qualified
        WHERE edges.kind = 'CALLS'"""
    with contextlib.closing(sqlite3.connect(top / ".code-review-graph/graph.db")) as database:
        rows = database.execute(query).fetchall()
    return {((os.path.relpath(a, top), line), (os.path.relpath(b, top), start)): True for a, line, b, start in rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language", choices=COMPILERS, help="needs go, typescript 5, a JDK or rust-analyzer")
    parser.add_argument("repository", type=Path)
    parser.add_argument("--key", type=Path, help="keeps the compiler's answers in this file, and uses them again")
    parser.add_argument("--graphify", action="store_true", help="measure graphify too")
    parser.add_argument("--code-review-graph", metavar="PROGRAM", help="measure this peer too")
    asked = parser.parse_args()
    top = asked.repository.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        answers = asked.key or Path(scratch, "answers.tsv")
        if not answers.exists():
            answers.write_bytes(subprocess.check_output([*COMPILERS[asked.language], str(top)]))
        key = AnswerKey(top, answers.read_text())
        copy = shutil.copytree(top, Path(scratch, "project"), symlinks=True, ignore=shutil.ignore_patterns("target"))
        tools = {"Synaptide": our_edges(copy, Path(scratch, "data"))}
        if asked.graphify:
            tools["graphify"] = graphify_edges(copy)
        if asked.code_review_graph:
            tools["code-review-graph"] = code_review_graph_edges(copy, asked.code_review_graph)
    print("| | Resolved edges that are right | Calls that are edges | Calls that are resolved |\n|" + " --- |" * 4)
    for name, edges in tools.items():
        print(f"| {top.name}, {name} | {key.figures(key.named(edges))} |")


if __name__ == "__main__":
    main()
