"""Finds the file of a Rust module, by its crate's `Cargo.toml` and by where Rust looks for a module's file."""

from synaptide.code.calls.declarations import Module, stem_of
from synaptide.code.calls.file_lookup import FileLookup, folders_above, joined, nearest
from synaptide_adapters.extractors.manifests import CARGO_PACKAGE

_ROOT_FILES = ("lib.rs", "main.rs")
_FOLDERS_OF_CRATES = ("tests", "examples", "benches", "bin")
"""Each file directly in one of these is the root of a crate."""


def find_rust_module(files: FileLookup, written: str, origin: Module) -> list[Module]:
    first, *rest = written.split("/")
    module = _step(files, origin, first) or _other_crate(files, origin, first)
    if first == "crate" and rest and module is origin and not _is_root(origin):  # Its crate's root is not to be found.
        module = _file_of(files, joined(origin.folder, rest.pop(0)))
    for name in rest:
        module = module and _step(files, module, name)
    return [module] if module else []


def _step(files: FileLookup, module: Module, name: str) -> Module | None:
    """Returns the module that this name means within another."""
    if name == "self":
        return module
    if name == "crate":
        return _root(files, module)
    if name == "super":
        return _parent(files, module)
    return _file_of(files, joined(_folder_of_children(module), name))


def _file_of(files: FileLookup, path: str) -> Module | None:
    return files.exactly(f"{path}.rs") or files.exactly(joined(path, "mod.rs"))


def _is_root(module: Module) -> bool:
    return module.path.rpartition("/")[2] in _ROOT_FILES or stem_of(module.folder) in _FOLDERS_OF_CRATES


def _folder_of_children(module: Module) -> str:
    return module.folder if stem_of(module.path) == "mod" or _is_root(module) else module.path.removesuffix(".rs")


def _parent(files: FileLookup, module: Module) -> Module | None:
    if _is_root(module):
        return None
    folder = module.folder.rpartition("/")[0] if stem_of(module.path) == "mod" else module.folder
    return _root_in(files, folder) or _file_of(files, folder)


def _root(files: FileLookup, module: Module) -> Module:
    if _is_root(module):
        return module
    roots = (_root_in(files, folder) for folder in folders_above(module.path))
    return next(filter(None, roots), module)


def _root_in(files: FileLookup, folder: str) -> Module | None:
    return next(filter(None, (files.exactly(joined(folder, name)) for name in _ROOT_FILES)), None)


def _other_crate(files: FileLookup, origin: Module, name: str) -> Module | None:
    """Returns the root of the repository's library that has this name. A test uses its own package's by name too."""
    own = files.manifest_above(origin, CARGO_PACKAGE)
    name = own.manifest["renamed"].get(name, name) if own else name
    crates = [crate for crate in files.manifests(CARGO_PACKAGE) if crate.manifest["name"] == name]
    for crate in nearest(crates, lambda crate: crate.path, origin)[:1]:
        return files.exactly(joined(crate.folder, crate.manifest["library"]))
    return None
