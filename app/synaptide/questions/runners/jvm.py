"""Finds the Maven or Gradle command for a test in Java or Kotlin."""

import re
from typing import NamedTuple

from synaptide.code.text import own_lines
from synaptide.code.written_refs import qualified_name
from synaptide.questions.relations import SUBTYPES, direct_dependents, has_test_attribute
from synaptide.questions.runners.base import Case, Project, Runner, as_argument, below, distinct
from synaptide_schema.rows import Node

_JUNIT_3_TEST = re.compile(r"\b(?:public +(?:final +)?void|fun) +test\w*\(\)")
_ABSTRACT = re.compile(r"^[@\w \t]*\b(?:abstract +(?:\w+ +)?class|interface) ", re.MULTILINE)
_PARAMETERIZED_CLASS = re.compile(r"@RunWith\([^)]*Param")
_SOURCE_SET = re.compile(r"(?:(.*?)/)??src/(\w+)/(?:java|kotlin)/")
_GRADLE_BUILDS = ("build.gradle", "build.gradle.kts")
_GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_MOST_CLASSES = 8


class _Selection(NamedTuple):
    class_name: str
    """This is the name that the JVM uses, such as `shop.TaxTest$Reduced`."""
    method: str
    """This is empty if all the tests of the class are meant."""


def jvm_runner(project: Project, case: Case) -> Runner | None:
    modules = project.folders_with(case.path, "pom.xml", *_GRADLE_BUILDS, *_GRADLE_SETTINGS)
    if not (modules and _selections(project, case)):
        return None
    if project.has(modules[0], "pom.xml"):
        return _maven_runner(project, case.path)
    return _gradle_runner(project, case.path, modules[0])


def _maven_runner(project: Project, path: str) -> Runner:
    module, *above = project.folders_with(path, "pom.xml")
    top = module
    for folder in above:
        listing = rf"<module>\s*(?:\./)?{re.escape(below(folder, top))}(?:/|/pom\.xml)?\s*</module>"
        if re.search(listing, project.text(folder, "pom.xml")):
            top = folder
    words = ["./mvnw" if project.has(top, "mvnw") else "mvn", "test"]
    if module != top:  # The modules that it needs are built too, and they have none of these tests.
        words += ["-pl", as_argument(below(top, module)), "-am", "-Dsurefire.failIfNoSpecifiedTests=false"]
    elif "<module>" in project.text(top, "pom.xml"):
        words.append("--non-recursive")
    return Runner(top, tuple(words), _maven_arguments)


def _gradle_runner(project: Project, path: str, nearest_build: str) -> Runner | None:
    top = next(iter(project.folders_with(path, *_GRADLE_SETTINGS)), nearest_build)
    program = "./gradlew" if project.has(top, "gradlew") else "gradle"
    # A subproject needs no build file of its own, so its folder is the one that holds `src`.
    layout = _SOURCE_SET.match(below(nearest_build, path))
    if layout and layout[2] != "test":
        return None  # Only the build's own code knows which task runs another source set.
    module = below(top, nearest_build)
    if layout and layout[1]:
        module = f"{module}/{layout[1]}".removeprefix("/")
    # A task without a colon also runs in the subprojects, and fails in those that have none of these tests.
    task = ("-p", as_argument(module), "test") if module else (":test",)
    return Runner(top, (program, *task), _gradle_arguments)


def _selections(project: Project, case: Case) -> list[_Selection]:
    """Returns what to run for a test method, or for a class of tests."""
    if case.node.is_file:
        return []
    owner, method = case.name.replace("`", ""), ""
    if case.node.label.endswith(")"):
        owner, _, method = owner.rpartition(".")
        code = own_lines(project.view, case.node)
        if not (owner and (has_test_attribute(code) or _JUNIT_3_TEST.search(code))):
            return []
    nodes = (node for node in project.view.in_file(case.path) if node.source == case.node.source)
    owners = [node for node in nodes if qualified_name(project.view, node).replace("`", "") == owner]
    if any(_PARAMETERIZED_CLASS.search(own_lines(project.view, node)) for node in owners):
        method = ""  # JUnit 4 adds the parameters to the name of each test, so the method's name chooses none.
    return [_Selection(_class_name(project, node), method) for node in _concrete_classes(project, owners)]


def _concrete_classes(project: Project, classes: list[Node]) -> list[Node]:
    """Replaces each abstract class with its subclasses, since a runner knows its tests only under their names."""
    concrete = []
    seen = set(classes)
    waiting = list(classes)
    while waiting:
        node = waiting.pop(0)
        if not _ABSTRACT.search(own_lines(project.view, node)):
            concrete.append(node)
            continue
        subclasses = {each.node for each in direct_dependents(project.view, node, SUBTYPES)} - seen
        seen |= subclasses
        waiting += sorted(subclasses, key=lambda each: each.id)
    return concrete[:_MOST_CLASSES]


def _class_name(project: Project, node: Node) -> str:
    name = qualified_name(project.view, node).replace("`", "").replace(".", "$")
    module = project.module(node.file)
    return f"{module.package}.{name}" if module and module.package else name


def _names(project: Project, cases: list[Case], separator: str) -> list[str]:
    selections = (selection for case in cases for selection in _selections(project, case))
    return distinct(separator.join(filter(None, selection)) for selection in selections)


def _maven_arguments(project: Project, folder: str, cases: list[Case]) -> list[str]:
    return ["-Dtest=" + ",".join(_names(project, cases, "#"))]


def _gradle_arguments(project: Project, folder: str, cases: list[Case]) -> list[str]:
    return [f"--tests={name}" for name in _names(project, cases, ".")]
