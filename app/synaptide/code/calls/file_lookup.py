"""Finds files by their paths, and notes each lookup, so that it is made again when such a file comes or goes."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from synaptide.code.calls.declarations import Module, exact_path_key, stem_of
from synaptide.code.calls.name_index import NameIndex

T = TypeVar("T")
_COMPILED = re.compile(r"\.[cm]?jsx?$")


class FileLookup:
    def __init__(self, index: NameIndex, needs: set[str]) -> None:
        """Each key that is looked up is added to `needs`."""
        self._index, self._needs = index, needs

    def under(self, key: str) -> list[Module]:
        self._needs.add(key)
        return sorted(self._index.at_path.get(key, ()), key=lambda module: module.path)

    def has_any(self, key: str) -> bool:
        self._needs.add(key)
        return key in self._index.at_path

    def named(self, path: str) -> list[Module]:
        """Returns the files whose name, or whose folder's name, starts as the last part of this path does."""
        return self.under(f"/{stem_of(path)}")

    def exactly(self, path: str) -> Module | None:
        self._needs.add(exact_path_key(path))
        return self._index.modules.get(path)

    def at(self, path: str, origin: Module) -> list[Module]:
        """Returns the file that `origin` would import by this path, which may lack its extension or be a folder."""
        found = [module for module in self.named(path) if path in _names_of(module, origin)]
        if not found and _COMPILED.search(path):  # TypeScript imports `a.ts` as `a.js`.
            return self.at(_COMPILED.sub("", path), origin)
        return sorted(found, key=lambda module: len(module.path))[:1]

    def ending_in(self, written: str, origin: Module) -> list[tuple[str, Module]]:
        """Returns each file whose path ends in this one, with the folder from which the import would be counted."""
        return [
            (name.removesuffix(written), module)
            for module in self.named(written)
            for name in _names_of(module, origin)
            if f"/{name}".endswith(f"/{written}")
        ]

    def nearest_ending_in(self, written: str, origin: Module) -> list[Module]:
        found = [module for _, module in self.ending_in(written, origin)]
        return nearest(found, lambda module: module.path, origin)[:1]

    def manifests(self, name: str) -> list[Module]:
        """Returns all the manifests with this file name."""
        return [module for module in self.named(name) if module.manifest and posixpath.basename(module.path) == name]

    def manifest_above(self, origin: Module, *names: str) -> Module | None:
        """Returns the nearest manifest with one of these names, in the file's folder or in one above it."""
        found = (self.exactly(joined(folder, name)) for folder in folders_above(origin.path) for name in names)
        return next((module for module in found if module and module.manifest), None)


def joined(folder: str, *parts: str) -> str:
    """Returns the path from the top of the repository, which is empty for the top itself."""
    path = posixpath.normpath(posixpath.join(folder, *parts))
    return "" if path == "." else path


def folders_above(path: str) -> Iterator[str]:
    """Yields the file's folder and each one above it, up to the top of the repository."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def nearest(things: list[T], path_of: Callable[[T], str], origin: Module) -> list[T]:
    """Returns those that share the most folders with the file."""
    if len(things) < 2:
        return things
    shared = [posixpath.commonprefix([path_of(thing), origin.path]).count("/") for thing in things]
    most = max(shared)
    return [thing for thing, count in zip(things, shared, strict=True) if count == most]


def _names_of(module: Module, origin: Module) -> list[str]:
    """Returns the paths by which `origin` can import the file."""
    bare = posixpath.splitext(module.path)[0]
    if module.family != origin.family:
        return [module.path] if module.path != bare else []
    bare = bare.removesuffix(".d")
    stands_for_its_folder = module.language and bare.rpartition("/")[2] == module.language.folder_file
    return [module.path, bare, *([module.folder] if stands_for_its_folder else [])]
