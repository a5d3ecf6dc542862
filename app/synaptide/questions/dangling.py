"""Finds the names and modules that a change took away, but that other files still use."""

import re
from collections.abc import Iterable, Iterator

from synaptide.code.calls.declarations import Declared, Module, stem_of
from synaptide.code.calls.modules import is_standard_module
from synaptide.code.calls.scopes import Scopes
from synaptide.code.live.index import LiveIndex
from synaptide.core.view import View
from synaptide.index.search_index import SearchIndex
from synaptide.index.terms import plain_words
from synaptide_adapters.extractors.outline import CALLED, CLASS, TYPED
from synaptide_adapters.git.diffs import FileChange
from synaptide_schema.entries import LiveFile
from synaptide_schema.rows import Edge, Node
from synaptide_schema.symbols import bare_name

_PRIMITIVE = "void|boolean|bool|byte|char|short|int|long|float|double|string"
_TYPE = rf"(?:{_PRIMITIVE}|[A-Z](?:[A-Z\d]*[a-z][\w.]*)?)(?:<.*>)?[\[\]?]*"
_DEFINITIONS = [
    re.compile(pattern)
    for pattern in (
        # A keyword comes before the name: `def total`.
        r"\b(?:def|class|fn|fun|function|struct|interface|enum|trait|func(?: \(.*?\))?) +(\w+)",
        # A constant is assigned: `RATE = 1.2`.
        r"^([A-Z][A-Z0-9_]{2,})\b.*=",
        # The result's type comes before the name, and any parameter has a type: `public int total(Cart cart) {`.
        rf"^\s*(?:@?\w+ +)*(?:<[^()]*?> +)?{_TYPE} +(\w+)"
        rf"\((?:$|\) *(?:[{{;]|throws )|@|(?:final )?{_TYPE}(?:\.\.\.)? \w)",
        # A method of an interface has the result's type after it: `Total(cart Cart) (int, error)`.
        r"^\t(?!(?:if|for|while)\b)(\w+)\([\w .,*\[\]{}]*\) (?:[\w.*\[\]]+|\([\w .,*\[\]{}]+\))(?: +//.*)?$",
        # It has no result, but its first parameter has a name and a type: `Add(line *Line)`.
        r"^\t(\w+)\((?!(?:not|new|await|yield|typeof)\b)\w+(?:, \w+)* [\w.*\[\]]+(?:, [\w .,*\[\]]+)?\)(?: +//.*)?$",
    )
]
_LINE_CHARS = 500
_MOST_NAMES = 100


def names_defined_in(lines: Iterable[str]) -> set[str]:
    """Returns the names of the functions, types and constants that these lines of code appear to define."""
    return {name for line in lines for pattern in _DEFINITIONS for name in pattern.findall(line[:_LINE_CHARS].rstrip())}


def dangling_names(view: View, source: str, changes: list[FileChange]) -> Iterator[tuple[str, list[str]]]:
    """Yields each removed name, and each moved or deleted module's path, with the files that still use it."""
    files = view.index(LiveIndex).files(source).values()
    changed_modules = {stem_of(change.before) for change in changes if change.before}
    removed_names = names_defined_in(line for change in changes for line in change.removed)
    for name in sorted(removed_names)[:_MOST_NAMES]:
        mention = re.compile(rf'[". ]{name}[".( ]')
        users = [file for file in files if name in file.declarations and mention.search(file.declarations)]
        if _is_still_defined(view, source, name):
            callers = _files_that_call_a_missing_member(view, source, users, name)
            importers = {file.path for file in users if _fails_to_import_name(view, file, name, changed_modules)}
            users = [file for file in users if file.path in callers | importers]
        if users:
            yield name, sorted(file.path for file in users)

    old_paths = {change.before for change in changes if change.before and change.before != change.after}
    for path in sorted(old_paths)[:_MOST_NAMES]:
        stem = stem_of(path)
        users = [file for file in files if stem in file.declarations and _fails_to_import_module(view, file, stem)]
        if users:
            yield path, sorted(file.path for file in users)


def _is_still_defined(view: View, source: str, name: str) -> bool:
    slots = view.index(SearchIndex).lexicon.bearers("".join(plain_words(name)))
    items = (view.items[slot] for slot in slots)
    return any(isinstance(item, Node) and item.source == source and bare_name(item) == name for item in items)


def _files_that_call_a_missing_member(view: View, source: str, files: list[LiveFile], name: str) -> set[str]:
    """Returns the files that call a method of this name on an object whose class is known, and does not have it."""
    ending = f".{name}{CALLED}"
    paths = [file.path for file in files if ending in file.declarations]
    if not paths:
        return set()
    found = set()
    with view.index(LiveIndex).names(source) as names:
        scopes = Scopes(names)
        for symbol in (symbol for path in paths for symbol in names.modules[path].symbols):
            calls = (each.removeprefix(TYPED) for each in symbol.references.split() if each.endswith(ending))
            for *_, holder, member in (scopes.steps(call, symbol) for call in calls):
                if holder.sure and not member.symbols and any(_is_wholly_known(scopes, s) for s in holder.symbols):
                    found.add(symbol.module.path)
    return found


def _is_wholly_known(scopes: Scopes, symbol: Declared) -> bool:
    """Tells whether this is a class that inherits nothing from outside the repository."""
    lineage = scopes.lineage(symbol) if symbol.type == CLASS else []
    return bool(lineage) and all(scopes.base(name, each).symbols for each in lineage for name in each.bases)


def _fails_to_import_name(view: View, file: LiveFile, name: str, stems: set[str]) -> bool:
    """Tells whether the file imports this name from a module with one of these stems, where it no longer is."""
    module = Module(file)
    is_imported = any(each.name == name and stem_of(each.module) in stems for each in module.imports)
    return is_imported and all(bare_name(node) != name for node in _imported_nodes(view, module))


def _fails_to_import_module(view: View, file: LiveFile, stem: str) -> bool:
    """Tells whether the file imports a module with this stem, and no such module is found."""
    module = Module(file)
    own_imports = (each for each in module.imports if not is_standard_module(each.module, module))
    is_imported = any(stem in (stem_of(each.module), each.name) for each in own_imports)
    return is_imported and all(stem_of(node.file) != stem for node in _imported_nodes(view, module))


def _imported_nodes(view: View, module: Module) -> list[Node]:
    file_id = module.symbols[0].id
    imports = (edge for edge in view.at(Edge, file_id) if edge.start == file_id and "import" in edge.relation)
    return [view.record.nodes[edge.end] for edge in imports]
