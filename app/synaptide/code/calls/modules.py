"""Finds the files that an import names, in the way that the importer's language names its modules."""

import sys
from collections.abc import Callable

from synaptide.code.calls.cargo_modules import find_rust_module
from synaptide.code.calls.declarations import Module, stem_of
from synaptide.code.calls.file_lookup import FileLookup, joined, nearest
from synaptide.code.calls.npm_modules import find_npm_module
from synaptide_adapters.extractors.languages import ModuleNaming
from synaptide_adapters.extractors.manifests import GO_MODULE
from synaptide_adapters.extractors.outline import ITSELF

_SOURCE_FOLDERS = ("src", "lib", "python")


class ModuleFinder:
    def __init__(self, files: FileLookup) -> None:
        self._files = files
        self._found: dict[tuple[str, str], list[Module]] = {}

    def find(self, written: str, origin: Module) -> list[Module]:
        """Returns one file, or the files of a Go package, or nothing if the module is not in the repository."""
        key = written, origin.path
        if key not in self._found:
            self._found[key] = self._find(written, origin)
        return self._found[key]

    def _find(self, written: str, origin: Module) -> list[Module]:
        assert origin.language
        if written == ITSELF:
            return [origin]
        if written.startswith("."):
            return self._files.at(joined(origin.folder, written), origin)
        return _FINDERS[origin.language.modules](self._files, written, origin)


def is_standard_module(written: str, origin: Module) -> bool:
    """Tells whether this is a module of Python's own library, whose name a file of the repository may have too."""
    has_python_modules = origin.language is not None and origin.language.modules == "python"
    return has_python_modules and written.partition("/")[0] in sys.stdlib_module_names


def _python_module(files: FileLookup, written: str, origin: Module) -> list[Module]:
    """Python has no manifest that says where modules start, so any folder that is not itself a package may be it."""
    is_standard = is_standard_module(written, origin)
    found = []
    for root, module in files.ending_in(written, origin):
        is_top = root == "" or stem_of(root.rstrip("/")) in _SOURCE_FOLDERS
        is_package = "/" in written or stem_of(module.path) == "__init__"
        is_seen = is_top or (not is_standard and (origin.path.startswith(root) or is_package))
        if is_seen and not (root and files.exactly(f"{root}__init__.py")):
            found.append(module)
    return nearest(found, lambda module: module.path, origin)[:1]


def _go_package(files: FileLookup, written: str, origin: Module) -> list[Module]:
    """Takes the module with the longest name that the import starts with. The rest of the import is a folder in it."""
    manifests = files.manifests(GO_MODULE)
    fitting = [each for each in manifests if f"{written}/".startswith(f"{each.manifest['name']}/")]
    longest = max((len(each.manifest["name"]) for each in fitting), default=0)
    fitting = nearest([each for each in fitting if len(each.manifest["name"]) == longest], lambda m: m.path, origin)
    folders = [joined(each.folder, written[longest + 1 :]) for each in fitting[:1]]
    parts = written.split("/")
    if not manifests and "." in parts[0]:  # Without a `go.mod`, the longest end of the import that is a folder counts.
        folders = ["/".join(parts[start:]) for start in range(1, len(parts))]
    for folder in folders:
        package = [each for each in files.named(folder) if each.folder == folder and each.family == origin.family]
        if package:
            return [each for each in package if not each.path.endswith("_test.go")]
    return []


def _included_file(files: FileLookup, written: str, origin: Module) -> list[Module]:
    """A package is no file. Only a name with an extension, as PHP's `require` has, is one."""
    return files.nearest_ending_in(written, origin) if "." in written else []


_FINDERS: dict[ModuleNaming, Callable[[FileLookup, str, Module], list[Module]]] = {
    "python": _python_module,
    "npm": find_npm_module,
    "go": _go_package,
    "cargo": find_rust_module,
    "packages": _included_file,
    "paths": FileLookup.nearest_ending_in,
    "declared": lambda *_: [],
    "none": lambda *_: [],
}
