"""Reads what a project's manifests say about the names of its modules."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from synaptide_adapters.text import jsonc

GO_MODULE, NPM_PACKAGE, CARGO_PACKAGE = "go.mod", "package.json", "Cargo.toml"
_MODULE_LINE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_MAIN_FIELDS = ("source", "main", "module", "types", "typings")
_DEEPEST_CONDITION = 8


def read_manifest(path: str, text: str) -> dict[str, Any]:
    """Returns nothing for any other file, and for a manifest that is broken, as one is while it is being edited.

    A Go module has a `name`. An npm package has a `name`, and `entries` that give the files for each subpath. A crate
    has a `name`, a `library` file and the `renamed` crates that it uses. A TypeScript configuration has `paths`, a
    `base` folder, and the configurations that it `extends` and `references`.
    """
    name = path.rpartition("/")[2]
    is_a_configuration = name.startswith(("tsconfig", "jsconfig")) or '"compilerOptions"' in text
    try:
        if name == GO_MODULE:
            module = _MODULE_LINE.search(text)
            return {"name": module[1]} if module else {}
        if name == CARGO_PACKAGE:
            return _crate(tomllib.loads(text))
        if name == NPM_PACKAGE:
            return _npm_package(_table(jsonc.loads(text)))
        if name.endswith(".json") and is_a_configuration:
            return _typescript_configuration(_table(jsonc.loads(text)))
    except (ValueError, RecursionError):
        pass
    return {}


def _crate(manifest: dict[str, Any]) -> dict[str, Any]:
    library = _table(manifest.get("lib"))
    name = _text(library.get("name")) or _text(_table(manifest.get("package")).get("name"))
    dependencies = _table(manifest.get("dependencies")) | _table(manifest.get("dev-dependencies"))
    packages = {alias: _text(_table(each).get("package")) for alias, each in dependencies.items()}
    return {
        "name": name.replace("-", "_"),
        "library": _text(library.get("path")) or "src/lib.rs",
        "renamed": {alias.replace("-", "_"): each.replace("-", "_") for alias, each in packages.items() if each},
    }


def _npm_package(manifest: dict[str, Any]) -> dict[str, Any]:
    exports = manifest.get("exports")
    has_subpaths = any(key.startswith(".") for key in _table(exports))
    subpaths = (_table(exports) if has_subpaths else {".": exports}) | _table(manifest.get("imports"))
    entries = {subpath: list(_texts(targets)) for subpath, targets in subpaths.items()}
    entries.setdefault(".", []).extend(_texts([manifest.get(field) for field in _MAIN_FIELDS]))
    return {"name": _text(manifest.get("name")), "entries": entries}


def _typescript_configuration(manifest: dict[str, Any]) -> dict[str, Any]:
    options, references = _table(manifest.get("compilerOptions")), manifest.get("references")
    return {
        "paths": {alias: list(_texts(targets)) for alias, targets in _table(options.get("paths")).items()},
        "base": _text(options.get("baseUrl")),
        "extends": list(_texts(manifest.get("extends"))),
        "references": list(_texts(references)),
    }


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def _texts(value: Any, depth: int = 0) -> Iterator[str]:
    """Yields the strings in a value, such as a file for each condition under which a package is imported."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list) and depth < _DEEPEST_CONDITION:
        for member in value.values() if isinstance(value, dict) else value:
            yield from _texts(member, depth + 1)
