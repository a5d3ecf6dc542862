"""Finds where the lines of a file lead by their imports, calls and uses."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from synaptide.code.calls.declarations import Module
from synaptide.code.calls.scopes import Scopes
from synaptide.code.live.index import LiveIndex
from synaptide.code.text import props_of
from synaptide.core.view import View
from synaptide.rules.new_code import NewCode
from synaptide_adapters.extractors.outline import CALLED, EVERYTHING, TYPED, Import
from synaptide_adapters.text.patterns import globs
from synaptide_schema.rows import Edge

_SEPARATOR = re.compile(r"::|[./\\]")


class Lead(NamedTuple):
    line: int
    name: str
    """The word of the line that leads there."""
    paths: list[str]
    """The files of the repository that it leads into."""
    module: list[str]
    """For an import, the parts of the name that it imports."""

    def enters(self, forbidden: str) -> bool:
        """`forbidden` is a glob of files or the name of a package."""
        parts = _SEPARATOR.split(forbidden)
        return self.module[: len(parts)] == parts or any(map(globs((forbidden,)), self.paths))


def may_enter(view: View, source: str, path: str, forbidden: str) -> bool:
    """Tells by the file's edges, which is quicker than parsing it, whether it leads into the glob or the package."""
    ids = {node.id for node in view.in_file(path) if node.source == source}
    ends = (view.record.nodes.get(edge.end) for edge in view.at_any(Edge, ids) if edge.start in ids)
    names = {node.file or node.label for node in ends if node}
    first_word = _SEPARATOR.split(forbidden)[0]
    return any(globs((forbidden,))(name) or first_word in _SEPARATOR.split(name) for name in names)


def leads_of(view: View, source: str, file: NewCode, lines: Collection[int]) -> list[Lead]:
    """Returns what these lines are known to lead to. A call that is only matched by its name is left out."""
    imports = [(line, each) for line, each in file.imports if line in lines]
    with view.index(LiveIndex).names(source) as index:
        module = index.modules.get(file.path)
        if not (module and module.language):
            return []
        scopes = Scopes(index)
        return [*(_of_an_import(scopes, module, *each) for each in imports), *_of_mentions(view, scopes, module, lines)]


def _of_an_import(scopes: Scopes, module: Module, line: int, imported: Import) -> Lead:
    meaning = scopes.names.imported(imported, module)
    files = [*scopes.names.finder.find(imported.module, module)]
    files += scopes.names.finder.find(*meaning.module) if meaning.module else ()
    files += (symbol.module for symbol in meaning.symbols if meaning.sure)
    parts = _SEPARATOR.split(imported.module.removeprefix("node:"))
    name = imported.name if imported.name not in ("", EVERYTHING) else ""
    return Lead(line, parts[-1], [each.path for each in files], [*parts, name])


def _of_mentions(view: View, scopes: Scopes, module: Module, lines: Collection[int]) -> Iterator[Lead]:
    for symbol in module.symbols:
        node = view.record.nodes.get(symbol.id)
        props = props_of(view, node) if node else None
        if not props:
            continue
        for reference, offsets in zip(symbol.references.split(), symbol.lines.split(), strict=False):
            own_lines = [line for offset in offsets.split(",") if (line := props.start + int(offset)) in lines]
            if own_lines:
                dotted = reference.removeprefix(TYPED)
                meaning = scopes.meaning(dotted, symbol)
                paths = [each.module.path for each in meaning.symbols if meaning.sure and each.module is not module]
                name = dotted.rpartition(".")[2].removesuffix(CALLED)
                yield from (Lead(line, name, paths, []) for line in own_lines if paths)
