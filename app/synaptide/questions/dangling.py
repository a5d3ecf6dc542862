"""Finds the names and modules that a change took away, but that code still uses."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from synaptide.code.calls.declarations import Module, stem_of
from synaptide.code.calls.edges import is_too_common
from synaptide.code.calls.file_names import Meaning
from synaptide.code.calls.modules import is_standard_module
from synaptide.code.calls.name_index import NameIndex
from synaptide.code.calls.scopes import Scopes
from synaptide.code.live.index import LiveIndex
from synaptide.core.view import View
from synaptide.index.search_index import SearchIndex
from synaptide.index.terms import plain_words
from synaptide.questions.removals import REMOVED_ID, Removal, is_override, removal_in
from synaptide_adapters.extractors.outline import CALLED, METHOD, TYPED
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


class _Mention(NamedTuple):
    """A mention is a place where a file imports, calls or uses a name."""

    path: str
    place: int
    """This is the place of the import, or of the symbol that has the reference, in its file's list."""
    reference: str
    """This is empty for an import."""
    step: int
    """This says which of the reference's dotted parts is the name."""
    name: str


def names_defined_in(lines: Iterable[str]) -> set[str]:
    """Returns the names of the functions, types and constants that these lines of code appear to define."""
    return {name for line in lines for pattern in _DEFINITIONS for name in pattern.findall(line[:_LINE_CHARS].rstrip())}


def dangling_names(view: View, source: str, changes: list[FileChange]) -> Iterator[tuple[str, list[str]]]:
    """Yields each removed name, and each moved or deleted module's path, with the files that still use it."""
    files = view.index(LiveIndex).files(source).values()
    removals: list[Removal] = []
    unparsed_lines: list[str] = []
    for change in changes:
        if not (files and change.removed):
            continue
        removal = removal_in(view, source, change)
        if removal is None:
            unparsed_lines += change.removed
        elif removal.symbols:
            removals.append(removal)

    users_by_name = _users_of_removed_definitions(view, source, removals)
    for name in sorted(names_defined_in(unparsed_lines))[:_MOST_NAMES]:
        mention = re.compile(rf'[". ]{name}[".( ]')
        paths = {file.path for file in files if name in file.declarations and mention.search(file.declarations)}
        if paths and not _is_still_defined(view, source, name):
            users_by_name.setdefault(name, set()).update(paths)
    for name in sorted(users_by_name)[:_MOST_NAMES]:
        yield name, sorted(users_by_name[name])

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


def _users_of_removed_definitions(view: View, source: str, removals: list[Removal]) -> dict[str, set[str]]:
    """Maps each removed name to the files in which it would mean the removed definition, and now means nothing."""
    removed_names = {each.name for removal in removals for each in removal.symbols if not is_override(each)}
    users: dict[str, set[str]] = {}
    if not removed_names:
        return users
    with view.index(LiveIndex).names(source) as index:
        for removal in removals:
            index.put(removal.path, _live_file(source, removal, removal.restored))
        scopes = Scopes(index)
        mentions = [each for module in index.modules.values() for each in _mentions_in(module, removed_names)]
        meanings = {mention: _meaning(index, scopes, mention) for mention in mentions}
        found = [each for each, meaning in meanings.items() if any(s.id == REMOVED_ID for s in meaning.symbols)]
        unknown = [each for each, meaning in meanings.items() if not (meaning.symbols or meaning.sure)]
        guessed = [each for each in unknown if _can_only_mean_a_removed_member(index, scopes, each)]

        for removal in removals:
            index.put(removal.path, _live_file(source, removal, removal.declarations) if removal.declarations else None)
        scopes = Scopes(index)
        lost = [each for each in found if not _has_a_definition(index, scopes, each)]
    for mention in lost + guessed:
        users.setdefault(mention.name, set()).add(mention.path)
    return users


def _live_file(source: str, removal: Removal, declarations: str) -> LiveFile:
    return LiveFile(source, removal.path, version="", language=removal.language, declarations=declarations)


def _mentions_in(module: Module, names: Collection[str]) -> Iterator[_Mention]:
    if not module.language:
        return
    for place, imported in enumerate(module.imports):
        if imported.name in names:
            yield _Mention(module.path, place, "", 0, imported.name)
    for place, symbol in enumerate(module.symbols):
        for reference in symbol.references.split():
            parts = reference.removeprefix(TYPED).replace(CALLED, "").split(".")
            for step, name in enumerate(parts):
                if name in names:
                    yield _Mention(module.path, place, reference.removeprefix(TYPED), step, name)


def _meaning(index: NameIndex, scopes: Scopes, mention: _Mention) -> Meaning:
    module = index.modules[mention.path]
    if mention.reference:
        return list(scopes.steps(mention.reference, module.symbols[mention.place]))[mention.step]
    imported = module.imports[mention.place]
    return scopes.names.imported(imported, module) if imported.module else scopes.names.in_file(mention.name, module)


def _has_a_definition(index: NameIndex, scopes: Scopes, mention: _Mention) -> bool:
    """Tells whether the name means something. A field does not replace a method where fields cannot be called."""
    language = index.modules[mention.path].language
    assert language
    symbols = _meaning(index, scopes, mention).symbols
    return any(language.calls_variables or each.name == mention.name for each in symbols)


def _can_only_mean_a_removed_member(index: NameIndex, scopes: Scopes, mention: _Mention) -> bool:
    """Tells whether a member of an unknown object has lost every definition that its file could mean."""
    module = index.modules[mention.path]
    assert module.language
    if not (mention.step or (mention.reference and module.language.has_mixins)) or is_too_common(mention.name, 0):
        return False
    namesakes = scopes.names.declared(f".{mention.name}", module)
    if module.language.has_extension_functions:
        namesakes += scopes.names.declared(mention.name, module)
    seen = [each for each in namesakes if module.is_test or not each.module.is_test]
    is_called = module.language.calls_bare or mention.reference.split(".")[mention.step].endswith(CALLED)
    can_be_meant = any(is_called or each.type != METHOD for each in seen)
    # Whoever still uses a class that has gone is found by the name of the class.
    has_an_owner = any(each.module.symbols[each.parent].id != REMOVED_ID or not each.owner for each in seen)
    return can_be_meant and has_an_owner and all(each.id == REMOVED_ID for each in seen)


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
