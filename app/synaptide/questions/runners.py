"""Writes the command that runs some tests with the runner that their project's own files name."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterable
from typing import NamedTuple

from synaptide.code.text import text_of
from synaptide.code.written_refs import qualified_name
from synaptide.core.view import View
from synaptide_schema.rows import Node

NEAREST_TESTS = 8

_PYTHON_SETTINGS = ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "setup.py", "manage.py")
_PYTHON_REQUIREMENTS = ("requirements.txt", "requirements-dev.txt", "requirements-test.txt")
_PYTHON_LAUNCHERS = {"uv.lock": ("uv", "run"), "poetry.lock": ("poetry", "run")}
_PYTEST_NAME = re.compile(r"(?:\w*Test\w*\.)*test\w*")
_GO_TEST_NAME = re.compile(r"(?!TestMain$)(?:Test|Fuzz)\w*")
_SCRIPT_TEST = re.compile(r"[._-](?:test|spec)\.[cm]?[jt]sx?$|(?:^|/)__tests__/|(?:^|/)test\.[cm]?js$")
_SCRIPT_RUNNERS = {
    "vitest": ("npx", "--no", "--", "vitest", "run"),
    "jest": ("npx", "--no", "--", "jest", "--runTestsByPath"),
    "node --test": ("node", "--test"),
}
_JVM_FIXTURE = re.compile(r"(?:set[Uu]p|tear[Dd]own|before|after)\w*")
_GRADLE_BUILDS = ("build.gradle", "build.gradle.kts")
_GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")


class _Case(NamedTuple):
    path: str
    """This is relative to the folder in which the runner starts."""
    name: str


class _Runner(NamedTuple):
    folder: str
    words: tuple[str, ...]
    select: Callable[[list[_Case]], list[str]]
    """It returns the arguments that choose these tests."""


class _Project:
    """The files of a source, as the brain holds them."""

    def __init__(self, view: View, source: str) -> None:
        self._view, self._source = view, source

    def has(self, folder: str, *names: str) -> bool:
        return any(self._node(folder, name) for name in names)

    def text(self, folder: str, *names: str) -> str:
        nodes = (self._node(folder, name) for name in names)
        return "\n".join(text_of(self._view, node) for node in nodes if node)

    def folders_with(self, path: str, *names: str) -> list[str]:
        """Returns the folders above the path that hold one of these files, the nearest first."""
        parts = path.split("/")
        above = ("/".join(parts[:depth]) for depth in reversed(range(len(parts))))
        return [folder for folder in above if self.has(folder, *names)]

    def _node(self, folder: str, name: str) -> Node | None:
        nodes = self._view.in_file(posixpath.join(folder, name))
        return next((node for node in nodes if node.is_file and node.source == self._source), None)


def commands_to_run(view: View, source: str, tests: Iterable[Node]) -> list[str]:
    """Returns shell commands for the first few of these tests that have a runner: one for each runner and folder."""
    project = _Project(view, source)
    chosen: dict[_Runner, list[_Case]] = {}
    for test in tests:
        name = qualified_name(view, test)
        find_runner = _FINDERS.get(test.file.rpartition(".")[2])
        runner = find_runner(project, test.file, name) if find_runner and (test.file + name).isprintable() else None
        if runner:
            chosen.setdefault(runner, []).append(_Case(_below(runner.folder, test.file), name))
        if sum(map(len, chosen.values())) == NEAREST_TESTS:
            break
    return [_command(runner, cases) for runner, cases in chosen.items()]


def _command(runner: _Runner, cases: list[_Case]) -> str:
    command = shlex.join([*runner.words, *runner.select(cases)])
    return f"(cd {shlex.quote(_as_argument(runner.folder))} && {command})" if runner.folder else command


def _below(folder: str, path: str) -> str:
    return path.removeprefix(folder).removeprefix("/")


def _as_argument(path: str) -> str:
    """Keeps a path from being taken for an option, or for a file of arguments."""
    return f"./{path}" if path.startswith(("-", "@")) else path


def _distinct(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(words))


def _python_runner(project: _Project, path: str, name: str) -> _Runner | None:
    if not _PYTEST_NAME.fullmatch(name) or path.endswith("conftest.py"):
        return None
    folder = next(iter(project.folders_with(path, *_PYTHON_SETTINGS)), "")
    names_pytest = "pytest" in project.text(folder, *_PYTHON_SETTINGS, *_PYTHON_REQUIREMENTS)
    uses_pytest = names_pytest or project.folders_with(path, "pytest.ini", "conftest.py")
    if not uses_pytest and project.folders_with(path, "manage.py", "runtests.py"):
        return None  # These tests need the setup that the project's own script does.
    launchers = (words for lock, words in _PYTHON_LAUNCHERS.items() if project.folders_with(path, lock))
    return _Runner(folder, (*next(launchers, ()), "python", "-m", "pytest"), _pytest_ids)


def _pytest_ids(cases: list[_Case]) -> list[str]:
    return _distinct("::".join([_as_argument(case.path), *case.name.split(".")]) for case in cases)


def _go_runner(project: _Project, path: str, name: str) -> _Runner | None:
    modules = project.folders_with(path, "go.mod")
    if not (modules and path.endswith("_test.go") and _GO_TEST_NAME.fullmatch(name)):
        return None
    return _Runner(modules[0], ("go", "test"), _go_arguments)


def _go_arguments(cases: list[_Case]) -> list[str]:
    names = "|".join(_distinct(case.name for case in cases))
    return ["-run", f"^({names})$", *_distinct(posixpath.dirname(f"./{case.path}") for case in cases)]


def _cargo_runner(project: _Project, path: str, name: str) -> _Runner | None:
    crates = project.folders_with(path, "Cargo.toml")
    if not crates or name == path:
        return None
    return _Runner(crates[0], ("cargo", "test", "--"), _function_names)


def _function_names(cases: list[_Case]) -> list[str]:
    return _distinct(_as_argument(case.name.rpartition(".")[2]) for case in cases)


def _script_runner(project: _Project, path: str, name: str) -> _Runner | None:
    if not _SCRIPT_TEST.search(path):
        return None
    for folder in project.folders_with(path, "package.json"):
        package = project.text(folder, "package.json")
        for runner, words in _SCRIPT_RUNNERS.items():
            settings = (f"{runner}.config.{extension}" for extension in ("js", "ts", "mjs", "mts", "cjs", "json"))
            if re.search(rf"(?<![\w/@-]){runner}(?![\w-])", package) or project.has(folder, *settings):
                return _Runner(folder, words, _paths)
    return None


def _paths(cases: list[_Case]) -> list[str]:
    return _distinct(_as_argument(case.path) for case in cases)


def _jvm_runner(project: _Project, path: str, name: str) -> _Runner | None:
    modules = project.folders_with(path, "pom.xml", *_GRADLE_BUILDS)
    owner, _, method = name.rpartition(".")
    if not (modules and owner) or name == path or _JVM_FIXTURE.fullmatch(method):
        return None
    module = modules[0]
    if project.has(module, "pom.xml"):
        top = project.folders_with(path, "pom.xml")[-1]
        words = ["./mvnw" if project.has(top, "mvnw") else "mvn", "test"]
        if module != top:  # The modules that it needs are built too, and they have none of these tests.
            words += ["-pl", _as_argument(_below(top, module)), "-am", "-Dsurefire.failIfNoSpecifiedTests=false"]
        return _Runner(top, tuple(words), _maven_arguments)
    top = next(iter(project.folders_with(path, *_GRADLE_SETTINGS)), module)
    words = ["./gradlew" if project.has(top, "gradlew") else "gradle"]
    if module != top:
        words += ["-p", _as_argument(_below(top, module))]
    return _Runner(top, (*words, "test"), _gradle_arguments)


def _jvm_names(cases: list[_Case], separator: str) -> list[str]:
    """Returns each test's class as the JVM names it, joined to its method by the separator."""
    names = []
    for case in cases:
        *classes, method = case.name.replace("`", "").split(".")
        names.append("$".join(classes) + separator + method)
    return _distinct(names)


def _maven_arguments(cases: list[_Case]) -> list[str]:
    return ["-Dtest=" + ",".join(_jvm_names(cases, "#"))]


def _gradle_arguments(cases: list[_Case]) -> list[str]:
    return [f"--tests={name}" for name in _jvm_names(cases, ".")]


_FINDERS: dict[str, Callable[[_Project, str, str], _Runner | None]] = {
    "py": _python_runner,
    "go": _go_runner,
    "rs": _cargo_runner,
    **dict.fromkeys(("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"), _script_runner),
    **dict.fromkeys(("java", "kt"), _jvm_runner),
}
"""For each extension, this finds the runner of a test from its path and its qualified name."""
