"""Finds the files that an import names. It knows no build system, so it goes by the ends of paths."""

import posixpath
import re
import sys
from collections.abc import Callable
from typing import TypeVar

from synaptide.code.calls.declarations import FOLDER_FILES, Module, stem_of
from synaptide.code.calls.name_index import NameIndex

T = TypeVar("T")
_SOURCE_FOLDERS = ("src", "lib", "python")
_ALIAS = re.compile(r"^[@~#$]/")
_COMPILED = re.compile(r"\.[cm]?jsx?$")


class ModuleFinder:
    def __init__(self, index: NameIndex, needs: set[str]) -> None:
        """Each key that is looked up is added to `needs`."""
        self._index, self._needs = index, needs
        self._found: dict[tuple[str, str], list[Module]] = {}

    def find(self, written: str, origin: Module) -> list[Module]:
        """One file, or the files of a Go package. None of them if it is not in the repository."""
        if (found := self._found.get((written, origin.path))) is None:
            found = self._found[written, origin.path] = self._find(written, origin)
        return found

    def _find(self, written: str, origin: Module) -> list[Module]:
        assert origin.language
        if written.startswith("."):
            return self._at(posixpath.normpath(posixpath.join(origin.folder, written)).removeprefix("./"), origin)
        return _FINDERS.get(origin.language.imports, ModuleFinder._by_ending)(self, written, origin)

    def _named(self, path: str) -> list[Module]:
        self._needs.add(key := f"/{stem_of(path)}")
        return sorted(self._index.at_path.get(key, ()), key=lambda module: module.path)

    def _at(self, path: str, origin: Module) -> list[Module]:
        path = "" if path == "." else path
        found = [module for module in self._named(path) if path in _names_of(module, origin)]
        if not found and _COMPILED.search(path):  # TypeScript imports `a.ts` as `a.js`.
            return self._at(_COMPILED.sub("", path), origin)
        return sorted(found, key=lambda module: len(module.path))[:1]

    def _ending_in(self, written: str, origin: Module) -> list[tuple[str, Module]]:
        """Each file that may be meant, with the folder from which the import would be counted."""
        return [
            (name.removesuffix(written), module)
            for module in self._named(written)
            for name in _names_of(module, origin)
            if f"/{name}".endswith(f"/{written}")
        ]

    def _by_ending(self, written: str, origin: Module) -> list[Module]:
        found = [module for _, module in self._ending_in(written, origin)]
        return nearest(found, lambda module: module.path, origin)[:1]

    def _python(self, written: str, origin: Module) -> list[Module]:
        is_standard = written.partition("/")[0] in sys.stdlib_module_names
        found = []
        for root, module in self._ending_in(written, origin):
            is_top = root == "" or stem_of(root.rstrip("/")) in _SOURCE_FOLDERS
            is_package = "/" in written or stem_of(module.path) == "__init__"
            is_seen = is_top or (not is_standard and (origin.path.startswith(root) or is_package))
            if is_seen and not self._is_package(root):
                found.append(module)
        return nearest(found, lambda module: module.path, origin)[:1]

    def _is_package(self, root: str) -> bool:
        self._needs.add(f"/{stem_of(root.rstrip('/'))}")
        return bool(root) and f"{root}__init__.py" in self._index.modules

    def _ecmascript(self, written: str, origin: Module) -> list[Module]:
        """A bare name is a package, but `@/a` and `src/a` are commonly set up to mean the project's own."""
        own = _ALIAS.sub("", written)
        return self._by_ending(own, origin) if own != written or "/" in own else []

    def _go(self, written: str, origin: Module) -> list[Module]:
        if "/" not in written:
            return []
        files = [module for module in self._named(written) if module.family == origin.family and not module.is_test]
        inside = [module for module in files if module.folder and written.endswith(f"/{module.folder}")]
        longest = max((module.folder for module in inside), key=len, default="")
        return [module for module in inside if module.folder == longest]


_FINDERS: dict[str, Callable[[ModuleFinder, str, Module], list[Module]]] = {
    "python": ModuleFinder._python,
    "ecmascript": ModuleFinder._ecmascript,
    "go": ModuleFinder._go,
    "namespace": lambda *_: [],
}


def _names_of(module: Module, origin: Module) -> list[str]:
    """The paths by which it can be imported."""
    if module.family != origin.family:
        return [module.path] if module.path != posixpath.splitext(module.path)[0] else []
    bare = posixpath.splitext(module.path)[0].removesuffix(".d")
    return [module.path, bare, *([module.folder] if stem_of(bare) in FOLDER_FILES else [])]


def nearest(things: list[T], path_of: Callable[[T], str], origin: Module) -> list[T]:
    """Those that share the most folders with the file."""
    if len(things) < 2:
        return things
    shared = [posixpath.commonprefix([path_of(thing), origin.path]).count("/") for thing in things]
    most = max(shared)
    return [thing for thing, count in zip(things, shared, strict=True) if count == most]
