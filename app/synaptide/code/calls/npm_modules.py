"""Finds the file that JavaScript or TypeScript imports by a name, as `tsconfig.json` and `package.json` declare it."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from synaptide.code.calls.declarations import Module
from synaptide.code.calls.file_lookup import FileLookup, joined, nearest
from synaptide_adapters.extractors.manifests import NPM_PACKAGE

_CONFIGURATIONS = ("tsconfig.json", "jsconfig.json")
_MOST_CONFIGURATIONS = 20
_BUNDLER_ALIAS = re.compile(r"^[@~#$]/")
_BUILT = re.compile(r"^(?:\./)?(?:dist|lib|build|out)/(?:(?:esm?|cjs|types|src)/)?(.*?)(?:\.d\.[cm]?ts)?$")
"""A package names its built files, which are made from those at the same place in `src`."""


def find_npm_module(files: FileLookup, written: str, origin: Module) -> list[Module]:
    for paths in (_by_configuration, _by_package):
        for path in paths(files, written, origin):
            found = files.at(path, origin)
            if found:
                return found
    # Aliases such as `@/` are often set up only in a bundler's configuration, which is a program.
    if _BUNDLER_ALIAS.match(written):
        return files.nearest_ending_in(written[2:], origin)
    package = files.manifest_above(origin, NPM_PACKAGE)
    return files.at(joined(package.folder if package else "", written), origin) if "/" in written else []


def _by_configuration(files: FileLookup, written: str, origin: Module) -> Iterator[str]:
    """Yields the paths that `paths` and `baseUrl` give for the name."""
    own = files.manifest_above(origin, *_CONFIGURATIONS)
    if not own:
        return
    referenced = (_configuration(files, own, path) for path in own.manifest["references"])
    for first in (own, *filter(None, referenced)):
        inherited = _with_what_it_extends(files, first)
        bases = [joined(each.folder, each.manifest["base"]) for each in inherited if each.manifest["base"]][:1]
        with_paths = next((each for each in inherited if each.manifest["paths"]), None)
        if with_paths:
            folder = bases[0] if bases else with_paths.folder
            yield from (joined(folder, target) for target in _targets(with_paths.manifest["paths"], written))
        yield from (joined(base, written) for base in bases)


def _with_what_it_extends(files: FileLookup, configuration: Module) -> list[Module]:
    """Returns the configurations in the order in which their settings count."""
    found: list[Module] = []
    waiting = [configuration]
    while waiting and len(found) < _MOST_CONFIGURATIONS:
        found.append(waiting.pop())
        extended = (_configuration(files, found[-1], path) for path in found[-1].manifest["extends"])
        waiting += [each for each in extended if each and each not in found]
    return found


def _configuration(files: FileLookup, origin: Module, written: str) -> Module | None:
    """Returns the configuration that another names by a path, or as a file of a package in the repository."""
    paths = [joined(origin.folder, written)]
    paths += [joined(package.folder, subpath) for package, subpath in _packages(files, written, origin)]
    found = (files.exactly(each) for path in paths for each in (path, f"{path}.json", joined(path, "tsconfig.json")))
    return next((each for each in found if each and "extends" in each.manifest), None)


def _by_package(files: FileLookup, written: str, origin: Module) -> Iterator[str]:
    """Yields the paths that a package of the repository gives for the name."""
    packages = _packages(files, written, origin)
    if written.startswith("#"):  # Such a name is private to the importer's own package.
        own = files.manifest_above(origin, NPM_PACKAGE)
        packages = [(own, written)] if own else []
    for package, subpath in packages:
        targets = _targets(package.manifest["entries"], subpath)
        sources = [_BUILT.sub(r"src/\1", target) for target in targets]
        for path in (*sources, *targets, posixpath.join("src", subpath), subpath):
            yield joined(package.folder, path)


def _packages(files: FileLookup, written: str, origin: Module) -> list[tuple[Module, str]]:
    """Returns the package whose name the import starts with, and the subpath that follows, such as `.` or `./a`."""
    named = (each for each in files.manifests(NPM_PACKAGE) if each.manifest["name"])
    found = [each for each in named if f"{written}/".startswith(f"{each.manifest['name']}/")]
    chosen = nearest(found, lambda package: package.path, origin)[:1]
    return [(package, "." + written.removeprefix(package.manifest["name"])) for package in chosen]


def _targets(table: Mapping[str, list[str]], name: str) -> list[str]:
    """Looks the name up in a table whose keys and targets may have a `*`. The key with the longest start counts."""
    if name in table:
        return table[name]
    for key in sorted(table, key=lambda key: -key.find("*")):
        start, star, end = key.partition("*")
        if star and name.startswith(start) and name[len(start) :].endswith(end):
            middle = name[len(start) : len(name) - len(end)]
            return [target.replace("*", middle) for target in table[key]]
    return []
