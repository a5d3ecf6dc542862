"""What a file declares and mentions, which is all that is needed to find its edges without reading it again."""

import posixpath
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import orjson

from synaptide_adapters.extractors.languages import LANGUAGES
from synaptide_adapters.extractors.outline import CLASS, EVERYTHING, FILE, METHOD, PROPERTY, FileOutline, Import
from synaptide_schema.entries import LiveFile
from synaptide_schema.symbols import is_test

FOLDER_FILES = ("__init__", "index", "mod")
"""A file with one of these names stands for its folder."""
_ERASED = ["", "", "", 0, "", [], [], {}, ""]


@dataclass(slots=True, eq=False)
class Declared:
    module: "Module"
    id: str
    """Empty for an erased symbol, which only keeps the others in their places."""
    type: str
    qualified: str
    parent: int
    gives: str
    bases: list[str]
    interfaces: list[str]
    fields: dict[str, str]
    references: str
    """With a space between each two."""

    @property
    def name(self) -> str:
        return self.qualified.rpartition(".")[2]

    @property
    def owner(self) -> str:
        return self.qualified.rpartition(".")[0]

    @property
    def is_member(self) -> bool:
        return self.type in (METHOD, PROPERTY) or self.module.symbols[self.parent].type == CLASS

    def keys(self) -> Iterator[str]:
        """Under which other files look it up: `name`, or for a member `.name` and `Owner.name`."""
        if self.is_member:
            yield from (f".{self.name}", f"{self.owner.rpartition('.')[2]}.{self.name}")
        if self.type == CLASS or not self.owner:
            yield self.name


class Module:
    def __init__(self, file: LiveFile) -> None:
        self.path, self.declarations = file.path, file.declarations
        self.folder = posixpath.dirname(file.path)
        self.language = LANGUAGES.get(file.language)
        self.family = self.language.family if self.language else ""
        self.is_test = is_test(file.path)
        imports, symbols = orjson.loads(file.declarations)
        self.imports = [Import(*each) for each in imports]
        self.symbols = [Declared(self, *each) for each in symbols]
        self.named = [symbol for symbol in self.symbols if symbol.qualified]

    @property
    def is_private(self) -> bool:
        """Whether other files come upon it only through its path, or through the name of a method."""
        return not self.language or self.language.scope == "file"

    @cached_property
    def by_qualified(self) -> dict[str, tuple[Declared, ...]]:
        found: dict[str, tuple[Declared, ...]] = {}
        for symbol in self.named:
            found[symbol.qualified] = (*found.get(symbol.qualified, ()), symbol)
        return found

    @cached_property
    def by_alias(self) -> dict[str, list[Import]]:
        """Under `EVERYTHING` are the imports that bring all the names of a module."""
        found: dict[str, list[Import]] = {}
        for each in self.imports:
            found.setdefault(EVERYTHING if each.name == EVERYTHING else each.alias, []).append(each)
        return found

    def path_keys(self) -> set[str]:
        """Under which imports look it up."""
        stem = stem_of(self.path)
        is_folder = stem in FOLDER_FILES or (self.language and self.language.scope == "folder")
        return {f"/{stem}", f"/{stem_of(self.folder)}"} if is_folder else {f"/{stem}"}

    def offers(self) -> set[tuple[str, Hashable]]:
        """All that other files can learn from this one, each under the key by which they would."""
        offered: set[tuple[str, Hashable]] = {(key, (self.symbols[0].id, self.family)) for key in self.path_keys()}
        for place, each in enumerate(self.imports):
            offered.add((f"*{self.path}", (each, place)) if each.name == EVERYTHING else (each.alias, each))
        for symbol in self.named:
            said = symbol.id, symbol.type, symbol.qualified, symbol.gives, *symbol.bases, "", *symbol.interfaces
            offered.update((key, said) for key in (*symbol.keys(), symbol.name))
            offered.update((f"{symbol.name}.{field}", (symbol.id, type)) for field, type in symbol.fields.items())
        return offered


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def declarations_of(outline: FileOutline, ids: Sequence[str]) -> str:
    """`ids` has each symbol's, or nothing for one that is erased."""
    symbols = [
        [id, s.type, s.qualified if outline.language else "", s.parent, s.gives, s.bases, s.interfaces, s.fields,
         " ".join(s.references)] if id else _ERASED
        for id, s in zip(ids, outline.symbols, strict=True)
    ]  # fmt: skip
    return orjson.dumps([list(map(tuple, outline.imports)) if ids[0] else [], symbols]).decode()


def without(declarations: str, id: str) -> str:
    imports, symbols = orjson.loads(declarations)
    is_file = symbols[0][:2] == [id, FILE]
    return orjson.dumps([[] if is_file else imports, [_ERASED if s[0] == id else s for s in symbols]]).decode()
