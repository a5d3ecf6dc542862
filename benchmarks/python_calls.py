"""The edges of a Python project against two answer keys that we did not write, with graphify's beside them.

The first key is a trace of the project's own tests: each pair of its functions of which one was seen to call the other.
The second is jedi, asked where the names behind each resolved edge lead. Needs `pip install jedi`.
"""

import argparse
import ast
import json
import os
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import jedi

from tool_edges import Edges, Place, graphify_edges, our_edges

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Code:
    """The definitions of a package, by Python's own parser."""

    def __init__(self, top: Path, package: str) -> None:
        self.top = top
        self.definitions: dict[Place, Definition] = {}
        self.owners: dict[Place, Place] = {}
        self._by_line: dict[Place, Place] = {}
        self._by_start: dict[Place, Place] = {}
        for file in (top / package).rglob("*.py"):
            path = file.relative_to(top).as_posix()
            for node in ast.walk(ast.parse(file.read_bytes())):  # Outer definitions come first.
                if isinstance(node, Definition):
                    self._add(path, node)

    def _add(self, path: str, node: Definition) -> None:
        place, start = (path, node.lineno), min(each.lineno for each in (node, *node.decorator_list))
        self.definitions[place] = node
        if owner := self._by_line.get(place):
            self.owners[place] = owner
        self._by_line |= {(path, line): place for line in range(node.lineno, (node.end_lineno or 0) + 1)}
        self._by_start[path, start] = place

    def around(self, file: str, line: int) -> Place | None:
        return self._by_line.get((os.path.relpath(file, self.top), line))

    def starting_at(self, file: str, line: int) -> Place | None:
        return self._by_start.get((os.path.relpath(file, self.top), line))

    def named(self, place: Place) -> Iterator[tuple[str, int, int]]:
        """Each name in a definition, with its line and a column in it."""
        for node in ast.walk(self.definitions[place]):
            if isinstance(node, ast.Name | ast.Attribute):
                name = node.id if isinstance(node, ast.Name) else node.attr
                yield name, node.end_lineno or 0, (node.end_col_offset or 0) - 1


class Call(NamedTuple):
    caller: Place
    callee: Place
    is_written: bool
    """The caller spells the callee's name. Operators, callbacks and wrappers that a decorator put in do not."""


def traced_calls(code: Code, package: str, python: str, arguments: list[str], trace: Path) -> set[Call]:
    if not trace.exists():
        shutil.copy(Path(__file__).with_name("trace_calls.py"), trace.parent)
        settings = {"PYTHONPATH": str(trace.parent), "TRACED": f"{code.top / package}/", "TRACE": str(trace)}
        command = [python, "-m", "pytest", "-q", "--tb=no", "-p", "trace_calls", *arguments]
        subprocess.run(command, cwd=code.top, env=os.environ | settings)
    calls = set()
    for file, line, callee_file, start, name, is_generator in json.loads(trace.read_text()):
        caller, callee = code.around(file, line), code.starting_at(callee_file, start)
        if caller and callee and getattr(code.definitions[callee], "name", None) == name:
            if isinstance(code.definitions[callee], ast.ClassDef):
                continue
            spelled = {each for each, _, _ in code.named(caller)}
            is_constructor = name == "__init__" and code.definitions[code.owners[callee]].name in spelled
            # A generator starts where it is first read, which need not be where it was called.
            if name in spelled or not is_generator:
                calls.add(Call(caller, callee, name in spelled or is_constructor))
    return calls


def in_terms_of(code: Code, edges: Edges) -> Edges:
    """Tools differ on whether a decorated function begins at its decorator, and on which overload they name."""

    def place(file: str, line: int) -> Place | None:
        return (file, line) if (file, line) in code.definitions else code.starting_at(str(code.top / file), line)

    pairs = ((place(*caller), place(*callee), is_resolved) for (caller, callee), is_resolved in edges.items())
    return {(caller, callee): is_resolved for caller, callee, is_resolved in pairs if caller and callee}


def identity(code: Code, place: Place) -> tuple[str, ...]:
    owner = code.owners.get(place)
    return (*(identity(code, owner) if owner else place[:1]), code.definitions[place].name)


def share_found(code: Code, calls: list[Call], edges: Edges) -> str:
    known = {(identity(code, caller), identity(code, callee)) for caller, callee in edges}
    pairs = {(identity(code, call.caller), identity(code, call.callee)) for call in calls}
    found = sum((a, b) in known or (b[-1] == "__init__" and (a, b[:-1]) in known) for a, b in pairs)
    return f"{found / len(pairs):.3f} of {len(pairs):,}"


def share_confirmed(code: Code, edges: Edges, python: str) -> str:
    project = jedi.Project(code.top, environment_path=python)
    scripts: dict[str, jedi.Script] = {}
    verdicts = Counter[bool]()
    for (caller, callee), is_resolved in sorted(edges.items()):
        if not is_resolved:
            continue
        if caller[0] not in scripts:
            scripts[caller[0]] = jedi.Script(path=code.top / caller[0], project=project)
        uses = [use[1:] for use in code.named(caller) if use[0] == code.definitions[callee].name]
        leads = [each for use in uses for each in scripts[caller[0]].goto(*use, follow_imports=True)]
        if leads := [each for each in leads if each.type in ("function", "class", "property") and each.module_path]:
            places = ((os.path.relpath(each.module_path, code.top), each.line) for each in leads)
            verdicts[identity(code, callee) in {identity(code, p) for p in places if p in code.definitions}] += 1
    return f"{verdicts[True] / verdicts.total():.3f} of {verdicts.total():,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("package", help="its folder in the repository, such as src/flask")
    parser.add_argument("python", help="3.11 or later, with the repository installed editable and its tests' needs")
    parser.add_argument("--pytest", default="", help="arguments for pytest")
    parser.add_argument("--trace", type=Path, help="keeps the trace in this file, and uses it again")
    asked = parser.parse_args()
    code = Code(asked.repository.resolve(), asked.package)
    with tempfile.TemporaryDirectory() as scratch:
        trace = (asked.trace or Path(scratch, "trace.json")).resolve()
        calls = list(traced_calls(code, asked.package, asked.python, asked.pytest.split(), trace))
        copy = shutil.copytree(code.top, Path(scratch, "project"), symlinks=True, ignore=shutil.ignore_patterns(".*"))
        subprocess.run(["git", "init", "-q"], cwd=copy, check=True)
        tools = {"Synaptide": our_edges(copy, Path(scratch, "data")), "graphify": graphify_edges(copy)}
    print("| | Edges | Written calls found | All calls found | Resolved edges confirmed |\n|" + " --- |" * 5)
    for name, given in tools.items():
        edges, written = in_terms_of(code, given), [call for call in calls if call.is_written]
        figures = share_found(code, written, edges), share_found(code, calls, edges)
        print(f"| {name} | {len(edges):,} | {' | '.join(figures)} | {share_confirmed(code, edges, asked.python)} |")


if __name__ == "__main__":
    main()
