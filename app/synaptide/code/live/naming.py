"""Gives ids to the extractor's symbols. They are spelled as graphify spells them, so both name a symbol alike."""

import posixpath
from itertools import count

from synaptide.code.storing import stored_node
from synaptide.code.summaries import SymbolSummary
from synaptide.core.draft import Draft
from synaptide_schema.entries import Departure
from synaptide_schema.ids import digest, make_id, slug
from synaptide_schema.rows import CONCEPT
from synaptide_schema.symbols import EXTERNAL

_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".pyi")
"""These mostly lie beside a file of the same name, so their ids keep the extension."""


def file_id(source: str, path: str, is_parsed: bool) -> str:
    stem, extension = posixpath.splitext(path)
    return make_id(source, slug(stem if is_parsed and extension not in _HEADERS else path) or "file")


def symbol_id(file: str, symbol: SymbolSummary) -> str:
    return f"{file}_{slug(symbol.qualified) or symbol.type}"


class FreeIds:
    """Hands out ids to new symbols. An id is not reused while a stored or departed symbol still has it."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.given: set[str] = set()

    def take(self, wanted: str, symbol: SymbolSummary, own: str = "") -> str:
        """Returns the wanted id, or that id with a suffix if it is taken. `own` is the id that the symbol had."""
        others = (f"{wanted}_{digest(symbol.path, symbol.qualified, str(number))[:6]}" for number in count())
        id = wanted
        while id != own and self._is_taken(id):
            id = next(others)
        self.given.add(id)
        return id

    def _is_taken(self, id: str) -> bool:
        """Tells whether the id is in use. That of an external module is free for a module of the repository."""
        node = stored_node(self._draft, id)
        is_outside = node is not None and (node.props == EXTERNAL or (not node.file and node.kind == CONCEPT))
        has_departed = self._draft.view.get(Departure, id) is not None
        return id in self.given or has_departed or (node is not None and not is_outside)
