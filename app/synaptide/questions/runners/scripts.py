"""Finds the runner of a test in JavaScript or TypeScript. These runners are given whole files."""

import re

import orjson

from synaptide.questions.runners.base import Case, Project, Runner, as_argument, below, distinct

_TEST_FILE = re.compile(r"[._-](?:test|spec)\.[cm]?[jt]sx?$|(?:^|/)__tests__/|(?:^|/)test\.[cm]?js$")
_CONFIG_EXTENSIONS = ("js", "ts", "mjs", "mts", "cjs", "cts", "json")
_RUNNER_BY_IMPORT = {"vitest": "vitest", "@jest/globals": "jest"}
_IMPORTS_OF_OTHER_RUNNERS = {"@playwright/test", "bun:test", "ava"}
_NEEDED_OPTION = re.compile(r"^(?:cross-env )?\w+=| (?:-c|--config|--experimental-vm-modules)\b")
_SEVERAL_COMMANDS = re.compile(r"[&|;]")
_GLOB_CHARACTER = re.compile(r"[][(){}*?!+@|\\]")
_MOST_EXCLUDED = 20


def script_runner(project: Project, case: Case) -> Runner | None:
    module = project.module(case.path)
    imported = {each.module for each in module.imports} if module else set()
    if not _TEST_FILE.search(case.path) or imported & _IMPORTS_OF_OTHER_RUNNERS:
        return None
    folders = project.folders_with(case.path, "package.json")
    if "node:test" in imported:
        return _RUNNERS["node --test"]._replace(folder=next(iter(folders), ""))
    candidates = [name for package, name in _RUNNER_BY_IMPORT.items() if package in imported] or list(_RUNNERS)
    for folder in folders:
        package = project.text(folder, "package.json")
        script = _test_script(package)
        in_script = [name for name in candidates if _mentions(script, name)]
        in_package = [name for name in candidates if _mentions(package, name) or _has_config(project, folder, name)]
        if in_script and _gives_needed_settings(script, in_script[0]):
            return _THROUGH_NPM[in_script[0]]._replace(folder=folder)
        if in_script or in_package:
            return _RUNNERS[(in_script or in_package)[0]]._replace(folder=folder)
    return None


def _test_script(package: str) -> str:
    """Returns what `npm test` runs, given the text of a `package.json`."""
    try:
        return str(orjson.loads(package)["scripts"]["test"])
    except (orjson.JSONDecodeError, KeyError, TypeError):
        return ""


def _mentions(text: str, runner: str) -> bool:
    return bool(re.search(rf"(?<![\w@-]){runner}(?![\w-])", text.replace(f"@types/{runner}", "")))


def _has_config(project: Project, folder: str, runner: str) -> bool:
    return project.has(folder, *(f"{runner}.config.{extension}" for extension in _CONFIG_EXTENSIONS))


def _gives_needed_settings(script: str, runner: str) -> bool:
    """Tells whether the script only starts the runner, and with settings that the tests may fail without."""
    if runner not in _THROUGH_NPM or _SEVERAL_COMMANDS.search(script) or "watch" in script:
        return False
    return bool(_NEEDED_OPTION.search(script))


def _paths(project: Project, folder: str, cases: list[Case]) -> list[str]:
    return distinct(as_argument(below(folder, case.path)) for case in cases)


def _vitest_arguments(project: Project, folder: str, cases: list[Case]) -> list[str]:
    """Returns the paths, and excludes the other files that vitest would run because their paths contain these."""
    chosen = {case.path for case in cases}
    filters = {below(folder, path).lower() for path in chosen}
    prefix = f"{folder}/" if folder else ""
    others = (below(folder, path) for path in project.files if path.startswith(prefix) and path not in chosen)
    lookalikes = [path for path in others if _TEST_FILE.search(path) and any(each in path.lower() for each in filters)]
    globs = [_GLOB_CHARACTER.sub(r"\\\g<0>", path) for path in sorted(lookalikes) if path.isprintable()]
    return [*_paths(project, folder, cases), *(f"--exclude={glob}" for glob in globs[:_MOST_EXCLUDED])]


_RUNNERS = {
    "vitest": Runner("", ("npx", "--no", "--", "vitest", "run"), _vitest_arguments),
    "jest": Runner("", ("npx", "--no", "--", "jest", "--runTestsByPath"), _paths),
    "node --test": Runner("", ("node", "--test"), _paths),
}
_THROUGH_NPM = {
    "vitest": Runner("", ("npm", "test", "--", "--watch=false"), _vitest_arguments),
    "jest": Runner("", ("npm", "test", "--", "--runTestsByPath"), _paths),
}
