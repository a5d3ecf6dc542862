"""Holds what a file declares and mentions, which is all that is needed to find its edges without reading it again."""

import posixpath
import sys
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import orjson

from synaptide_adapters.extractors.languages import LANGUAGES
from synaptide_adapters.extractors.outline import (
    CLASS,
    EVERYTHING,
    FILE,
    METHOD,
    PRIVATE,
    PROPERTY,
    FileOutline,
    Import,
    Symbol,
)
from synaptide_schema.entries import LiveFile
from synaptide_schema.symbols import is_test

_ERASED = ["", "", "", 0, "", [], [], {}, "", "", "", -1]

_EMPTY: dict[type, Any] = {list: [], dict: {}}
_SHORT_CHARS = 10


@dataclass(slots=True, eq=False)
class Declared:
    """Holds one symbol of a file. Its fields are those of `outline.Symbol`."""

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
    lines: str
    """For each reference its lines, counted from the symbol's first as 0, with commas between them."""
    modifier: str
    arity: int

    @property
    def name(self) -> str:
        return self.qualified.rpartition(".")[2]

    @property
    def owner(self) -> str:
        return self.qualified.rpartition(".")[0]

    @property
    def is_member(self) -> bool:
        return self.type in (METHOD, PROPERTY) or self.module.symbols[self.parent].type == CLASS

    @property
    def is_private(self) -> bool:
        """Tells whether its file keeps it to itself. What a header declares is seen by all that include it."""
        language = self.module.language
        is_in_a_header = language and self.module.path.rpartition(".")[2] in language.headers.split()
        return self.modifier == PRIVATE and not is_in_a_header

    def keys(self) -> Iterator[str]:
        """Yields the keys under which other files look it up.

        They are `name` or, for a member, `.name` and `Owner.name`. Where interfaces are implemented without a word,
        `Owner.*` finds all the methods of a type.
        """
        owner, language = self.owner.rpartition(".")[2], self.module.language
        if self.is_member or (owner and self.type == CLASS):
            yield from (f".{self.name}", f"{owner}.{self.name}")
        if self.type == METHOD and language and language.is_structural:
            yield f"{owner}.{EVERYTHING}"
        if self.type == CLASS or not owner:
            yield self.name


class Module:
    """Holds the declarations of one file."""

    def __init__(self, file: LiveFile) -> None:
        self.path, self.declarations = file.path, file.declarations
        self.folder = posixpath.dirname(file.path)
        self.language = LANGUAGES.get(file.language)
        self.family = self.language.family if self.language else ""
        self.is_test = is_test(file.path)
        imports, symbols, package, manifest = orjson.loads(file.declarations)
        self.package: str = package
        self.manifest: dict[str, Any] = manifest
        self.imports = [Import(*each) for each in imports]
        self.symbols = [Declared(self, *map(_shared, each)) for each in symbols]
        self.named = [symbol for symbol in self.symbols if symbol.qualified]

    @property
    def is_private(self) -> bool:
        """Tells whether other files find it only through its path, or through the name of a method."""
        return not self.language or self.language.scope == "file"

    @cached_property
    def by_qualified(self) -> dict[str, tuple[Declared, ...]]:
        found: dict[str, tuple[Declared, ...]] = {}
        for symbol in self.named:
            found[symbol.qualified] = (*found.get(symbol.qualified, ()), symbol)
        return found

    @cached_property
    def by_alias(self) -> dict[str, list[Import]]:
        """The imports by the name that they give. Under `EVERYTHING` are those that bring all of a module's names."""
        found: dict[str, list[Import]] = {}
        for each in self.imports:
            if each.module:
                found.setdefault(EVERYTHING if each.name == EVERYTHING else each.alias, []).append(each)
        return found

    @cached_property
    def exports(self) -> dict[str, str]:
        """For each name that the file exports apart from its definition, the name that it has within the file."""
        return {each.alias: each.name for each in self.imports if not each.module}

    def path_keys(self) -> set[str]:
        """Returns the keys under which imports look it up."""
        stem = stem_of(self.path)
        keys = {f"/{stem}"}
        if self.language and (stem == self.language.folder_file or self.language.scope == "folder"):
            keys.add(f"/{stem_of(self.folder)}")
        if self.language and self.language.scope == "package":
            keys.add(package_key(self.package))
        return keys

    def offers(self) -> set[tuple[str, Hashable]]:
        """Returns all that other files can learn from this one, each with the key under which they would look."""
        itself = self.symbols[0].id, self.family, self.package, orjson.dumps(self.manifest)
        offered: set[tuple[str, Hashable]] = {(key, itself) for key in self.path_keys()}
        offered.add((exact_path_key(self.path), itself))
        for place, each in enumerate(self.imports):
            if each.name == EVERYTHING:
                offered.add((import_key(EVERYTHING, self.path), (each, place)))
            else:
                offered.add((import_key(each.alias, self.path), each))
        for symbol in self.named:
            said = symbol.id, symbol.type, symbol.qualified, self.package, symbol.gives, symbol.modifier, symbol.arity
            offered.update(
                (key, (said, tuple(symbol.bases), *symbol.interfaces)) for key in (*symbol.keys(), symbol.name)
            )
            offered.update((f"{symbol.name}.{field}", (symbol.id, type)) for field, type in symbol.fields.items())
        return offered


def _shared(value: Any) -> Any:
    """Returns one object for all equal values that are empty or short. Most of a symbol's fields are such."""
    if not value:
        return _EMPTY.get(type(value), value)
    return sys.intern(value) if type(value) is str and len(value) < _SHORT_CHARS else value


def import_key(name: str, path: str) -> str:
    """Returns the key for what one file imports or exports under a name. It concerns only those who look there."""
    return f"{name}@{path}"


def exact_path_key(path: str) -> str:
    return f"/={path}"


def package_key(package: str) -> str:
    return f"/package/{package}"


def stem_of(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def declarations_of(outline: FileOutline, ids: Sequence[str]) -> str:
    """Returns the text that `Module` reads. `ids` has each symbol's id, or nothing for one that is erased."""
    symbols = [
        _row(id, symbol, bool(outline.language)) if id else _ERASED
        for id, symbol in zip(ids, outline.symbols, strict=True)
    ]
    if not ids[0]:
        return _as_text([], symbols, "", {})
    return _as_text(list(map(tuple, outline.imports)), symbols, outline.package, outline.manifest)


def without(declarations: str, id: str) -> str:
    """Returns the declarations with this symbol erased."""
    imports, symbols, package, manifest = orjson.loads(declarations)
    kept = [_ERASED if symbol[0] == id else symbol for symbol in symbols]
    is_file = symbols[0][:2] == [id, FILE]
    return _as_text([], kept, "", {}) if is_file else _as_text(imports, kept, package, manifest)


def _row(id: str, symbol: Symbol, is_code: bool) -> list[Any]:
    lines = (",".join(str(line - symbol.start) for line in each) for each in symbol.references.values())
    types = symbol.gives, symbol.bases, symbol.interfaces, symbol.fields
    qualified = symbol.qualified if is_code else ""
    mentions = " ".join(symbol.references), " ".join(lines)
    return [id, symbol.type, qualified, symbol.parent, *types, *mentions, symbol.modifier, symbol.arity]


def _as_text(*parts: Any) -> str:
    return orjson.dumps(parts).decode()
