"""The names and modules that a change took away, and the files that still look for them."""

import re
from collections.abc import Iterator

from synaptide.code.calls.declarations import Module, stem_of
from synaptide.code.live.index import LiveIndex
from synaptide.core.view import View
from synaptide.index.search_index import SearchIndex
from synaptide.index.terms import plain_words
from synaptide_adapters.git.diffs import FileChange
from synaptide_schema.entries import LiveFile
from synaptide_schema.rows import Edge, Node
from synaptide_schema.symbols import bare_name

DEFINITION = re.compile(
    r"\b(?:def|class|fn|fun|function|struct|interface|enum|trait|func(?: \(.*?\))?) +(\w+)|^([A-Z][A-Z0-9_]{2,})\b.*="
)
_MOST_NAMES = 100


def dangling_names(view: View, source: str, changes: list[FileChange]) -> Iterator[tuple[str, list[str]]]:
    names = {a or b for each in changes for line in each.removed for a, b in DEFINITION.findall(line[:500])}
    left = {each.before for each in changes if each.before and each.before != each.after}
    bearers, files = view.index(SearchIndex).lexicon.bearers, view.index(LiveIndex).files(source)
    for name in sorted(names)[:_MOST_NAMES]:
        namesakes = (view.items[slot] for slot in bearers("".join(plain_words(name))))
        mention = re.compile(rf'[". ]{name}[".( ]')
        users = [file for file in files.values() if name in file.declarations and mention.search(file.declarations)]
        if any(isinstance(n, Node) and n.source == source and bare_name(n) == name for n in namesakes):
            homes = {stem_of(each.before) for each in changes if each.before}
            users = [file for file in users if _imports_in_vain(view, file, name, homes)]
        if users:
            yield name, sorted(file.path for file in users)
    for path in sorted(left)[:_MOST_NAMES]:
        stem = stem_of(path)
        users = [
            file for file in files.values() if stem in file.declarations and _imports_in_vain(view, file, "", {stem})
        ]
        if users:
            yield path, sorted(file.path for file in users)


def _imports_in_vain(view: View, file: LiveFile, name: str, stems: set[str]) -> bool:
    """Whether it imports this name from a module of one of these stems, or that module itself, and finds nothing."""
    module = Module(file)
    if name:
        asks = any(each.name == name and stem_of(each.module) in stems for each in module.imports)
    else:
        asks = any(stems & {stem_of(each.module), each.name} for each in module.imports)
    own = module.symbols[0].id
    found = (
        view.record.nodes[edge.end] for edge in view.at(Edge, own) if edge.start == own and "import" in edge.relation
    )
    return asks and not any(bare_name(node) == name if name else stem_of(node.file) in stems for node in found)
