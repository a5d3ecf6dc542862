"""Groups tests by their runner and writes the commands. The runners of Python, Go and Rust are found here too."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterable

from synaptide.code.written_refs import qualified_name
from synaptide.core.view import View
from synaptide.questions.runners.base import Case, Project, Runner, as_argument, below, distinct
from synaptide.questions.runners.jvm import jvm_runner
from synaptide.questions.runners.scripts import script_runner
from synaptide_schema.rows import Node

NEAREST_TESTS = 8

_PYTHON_SETTINGS = ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "setup.py", "manage.py")
_PYTHON_REQUIREMENTS = ("requirements.txt", "requirements-dev.txt", "requirements-test.txt")
_PYTHON_LAUNCHERS = {"uv.lock": ("uv", "run"), "poetry.lock": ("poetry", "run")}
_PYTEST_NAME = re.compile(r"(?:\w*Test\w*\.)*test\w*")
_GO_TEST_NAME = re.compile(r"(?!TestMain$)(?:Test|Fuzz|Example)(?![a-z])\w*")


def commands_to_run(view: View, source: str, tests: Iterable[Node]) -> list[str]:
    """Returns shell commands for the first few of these tests that have a runner: one for each runner and folder."""
    project = Project(view, source)
    chosen: dict[Runner, list[Case]] = {}
    for test in tests:
        case = Case(test, qualified_name(view, test))
        find_runner = _FINDERS.get(case.path.rpartition(".")[2])
        if not (find_runner and (case.path + case.name).isprintable()):
            continue
        runner = find_runner(project, case)
        if runner:
            chosen.setdefault(runner, []).append(case)
        if sum(map(len, chosen.values())) == NEAREST_TESTS:
            break
    return [_command(project, runner, cases) for runner, cases in chosen.items()]


def _command(project: Project, runner: Runner, cases: list[Case]) -> str:
    command = shlex.join([*runner.words, *runner.select(project, runner.folder, cases)])
    return f"(cd {shlex.quote(as_argument(runner.folder))} && {command})" if runner.folder else command


def _python_runner(project: Project, case: Case) -> Runner | None:
    path = case.path
    if not _PYTEST_NAME.fullmatch(case.name) or path.endswith("conftest.py"):
        return None
    folder = next(iter(project.folders_with(path, *_PYTHON_SETTINGS)), "")
    names_pytest = "pytest" in project.text(folder, *_PYTHON_SETTINGS, *_PYTHON_REQUIREMENTS)
    uses_pytest = names_pytest or project.folders_with(path, "pytest.ini", "conftest.py")
    if not uses_pytest and project.folders_with(path, "manage.py", "runtests.py"):
        return None  # These tests need the setup that the project's own script does.
    launchers = (words for lock, words in _PYTHON_LAUNCHERS.items() if project.folders_with(path, lock))
    return Runner(folder, (*next(launchers, ()), "python", "-m", "pytest"), _pytest_ids)


def _pytest_ids(project: Project, folder: str, cases: list[Case]) -> list[str]:
    return distinct("::".join([as_argument(below(folder, case.path)), *case.name.split(".")]) for case in cases)


def _go_runner(project: Project, case: Case) -> Runner | None:
    modules = project.folders_with(case.path, "go.mod")
    if not (modules and case.path.endswith("_test.go") and _GO_TEST_NAME.fullmatch(case.name)):
        return None
    # Each package has its own command, because `-run` would choose tests of the same name in the others too.
    package = posixpath.dirname("./" + below(modules[0], case.path))
    return Runner(modules[0], ("go", "test", package), _go_arguments)


def _go_arguments(project: Project, folder: str, cases: list[Case]) -> list[str]:
    names = "|".join(distinct(case.name for case in cases))
    return ["-run", f"^({names})$"]


def _cargo_runner(project: Project, case: Case) -> Runner | None:
    crates = project.folders_with(case.path, "Cargo.toml")
    if not crates or case.node.is_file:
        return None
    return Runner(crates[0], ("cargo", "test", "--"), _function_names)


def _function_names(project: Project, folder: str, cases: list[Case]) -> list[str]:
    return distinct(as_argument(case.name.rpartition(".")[2]) for case in cases)


_FINDERS: dict[str, Callable[[Project, Case], Runner | None]] = {
    "py": _python_runner,
    "go": _go_runner,
    "rs": _cargo_runner,
    **dict.fromkeys(("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"), script_runner),
    **dict.fromkeys(("java", "kt"), jvm_runner),
}
"""For each extension, this finds the runner of a test."""
