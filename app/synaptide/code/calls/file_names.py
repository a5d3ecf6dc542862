"""Works out what a name means at the top of a file: by its definitions, its imports and what its language shares."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from synaptide.code.calls.declarations import Declared, Module, import_key
from synaptide.code.calls.file_lookup import FileLookup, folders_above, nearest
from synaptide.code.calls.modules import ModuleFinder
from synaptide.code.calls.name_index import NameIndex
from synaptide_adapters.extractors.outline import CLASS, DEFAULT, EVERYTHING, ITSELF, Import

_DEEPEST = 40
_MOST_NAMESAKES = 6
BUILT_IN = frozenset(
    "str bytes int float bool list dict set frozenset tuple open sorted string number boolean Array Map Set "
    "Promise JSON Math Object console std core".split()
)


class Meaning(NamedTuple):
    symbols: tuple[Declared, ...] = ()
    """Several are overloads, or namesakes if it is not `sure`."""
    module: tuple[str, Module] | None = None
    """A module as it is written, and the file in which it is."""
    sure: bool = True


OUTSIDE = Meaning()
"""Something that is known not to be the repository's."""
NOT_KNOWN = Meaning(sure=False)


class FileNames:
    """Serves the edges of one file. `needs` gathers the key of all that was looked up in other files."""

    def __init__(self, index: NameIndex, member_of_a_symbol: Callable[[Meaning, str], Meaning]) -> None:
        self.needs: set[str] = set()
        self.files = FileLookup(index, self.needs)
        self.finder = ModuleFinder(self.files)
        self._index, self._member_of_a_symbol = index, member_of_a_symbol
        self._known: dict[Hashable, Meaning] = {}
        self._depth = 0

    def once(self, key: Hashable, find: Callable[[], Meaning]) -> Meaning:
        """Finds a meaning only the first time. This also ends the circles that imports and bases can run in."""
        known = self._known.get(key)
        if known is None:
            self._known[key] = known = NOT_KNOWN
            if self._depth < _DEEPEST:
                self._depth += 1
                self._known[key] = known = find()
                self._depth -= 1
        return known

    def declared(self, key: str, origin: Module) -> list[Declared]:
        """Returns the symbols under this key that the file's language can reach."""
        self.needs.add(key)
        found = [symbol for symbol in self._index.declared.get(key, ()) if symbol.module.family == origin.family]
        return sorted(found, key=lambda symbol: symbol.module.path) if len(found) > 1 else found

    def in_file(self, name: str, module: Module) -> Meaning:
        return self.once((name, module), lambda: self._offered(name, module) or self._unimported(name, module))

    def _offered(self, name: str, module: Module) -> Meaning | None:
        """Returns what the file declares or imports under this name."""
        assert module.language
        self.needs.update((name, import_key(name, module.path), import_key(EVERYTHING, module.path)))
        if name in module.by_qualified:
            return Meaning(module.by_qualified[name])
        if name in module.by_alias:
            meanings = [self.imported(each, module) for each in sorted(module.by_alias[name])]
            return next((meaning for meaning in meanings if meaning.symbols), meanings[0])
        return self._from_imported_files(name, module)

    def _from_imported_files(self, name: str, module: Module) -> Meaning | None:
        """Looks in each file from which this one takes everything."""
        assert module.language
        if module.language.scope not in ("project", "package"):
            for each in module.by_alias.get(EVERYTHING, ()):
                for other in self.finder.find(each.module, module):
                    meaning = self._exported(name, other)
                    if meaning is not NOT_KNOWN:
                        return meaning
        return None

    def _exported(self, name: str, module: Module) -> Meaning:
        if not module.language:
            return NOT_KNOWN
        self.needs.update((name, import_key(name, module.path)))
        return self.once(("export", name, module), lambda: self._find_export(name, module))

    def _find_export(self, name: str, module: Module) -> Meaning:
        meaning = self._offered(module.exports.get(name, name), module) or NOT_KNOWN
        if name not in module.exports and any(each.is_private for each in module.by_qualified.get(name, ())):
            # A script or a declaration file has no exports, so a private name is still better than none.
            return self._from_imported_files(name, module) or meaning
        return meaning

    def _unimported(self, name: str, module: Module) -> Meaning:
        """Returns the meaning of a name that the file neither declares nor imports."""
        assert module.language
        scope = module.language.scope
        is_named_like_a_class = name[:1].isupper() and not name.isupper()
        otherwise = OUTSIDE if name in BUILT_IN or is_named_like_a_class else NOT_KNOWN
        if module.language.modules == "declared":
            return self._from_imported_classes(name, module) or self._in_module("", module, name)
        if scope == "package":
            return self._in_its_packages(name, module) or otherwise._replace(module=(name, module))
        if scope == "crate" and self.finder.find(name, module):
            return Meaning(module=(name, module))
        if scope == "file" or (scope == "crate" and otherwise is OUTSIDE):
            return otherwise
        found = self.among(self.declared(name, module), module)
        if found.symbols:
            return found
        if module.language.has_namespaces and name not in BUILT_IN:
            return otherwise._replace(module=(name, module))
        return (self._go_package_named(name, module) if scope == "folder" else None) or otherwise

    def _go_package_named(self, name: str, module: Module) -> Meaning | None:
        """A package may declare another name than the last part of its path."""
        for each in module.imports:
            if any(file.package == name for file in self.finder.find(each.module, module)):
                return Meaning(module=(each.module, module))
        return None

    def _in_its_packages(self, name: str, module: Module) -> Meaning | None:
        """Looks in the file's own package, and then in the packages and classes from which it imports everything."""
        assert module.language
        for package in self._packages_around(module):
            found = self._in_package(package, name, module)
            if found:
                return found
        found = self._from_imported_classes(name, module)
        if found:
            return found
        # An import for the whole project, or a second namespace in one file, is not seen. So this is a guess.
        guess = self.among(self.declared(name, module), module) if module.language.nests_packages else NOT_KNOWN
        return guess._replace(sure=False) if guess.symbols else None

    def _from_imported_classes(self, name: str, module: Module) -> Meaning | None:
        """Looks in each class or package from which the file imports everything."""
        members = (self.member(self.imported(each, module), name) for each in module.by_alias.get(EVERYTHING, ()))
        return next((meaning for meaning in members if meaning.symbols), None)

    def _packages_around(self, module: Module) -> Iterator[str]:
        yield module.package
        if module.language and module.language.nests_packages:
            yield from folders_above(module.package)

    def _in_package(self, package: str, name: str, origin: Module) -> Meaning | None:
        found = [each for each in self.declared(name, origin) if each.module.package == package and not each.owner]
        found = nearest(found, lambda symbol: symbol.module.path, origin)
        is_one_thing = len({each.module for each in found}) == 1 or all(each.type == CLASS for each in found)
        return Meaning(tuple(found), sure=is_one_thing) if found else None

    def among(self, namesakes: list[Declared], origin: Module) -> Meaning:
        """Chooses among symbols of one name, in a language whose files see each other without imports."""
        assert origin.language
        found = [symbol for symbol in namesakes if origin.is_test or not symbol.module.is_test]
        if origin.language.scope == "folder":
            beside = (each for each in found if each.module.folder == origin.folder)
            return Meaning(tuple(each for each in beside if each.module.package == origin.package))
        found = [symbol for symbol in found if not symbol.owner] or found
        if len(found) > 1 or any(symbol.is_private for symbol in found):
            imports = origin.by_alias.get(EVERYTHING, ())
            included = {file for each in imports for file in self.finder.find(each.module, origin)}
            public = [symbol for symbol in found if not symbol.is_private or symbol.module is origin]
            found = [symbol for symbol in found if symbol.module in included] or public
        are_classes = all(symbol.type == CLASS for symbol in found)
        is_reopened = are_classes and origin.language.reopens_classes and len({s.qualified for s in found}) == 1
        is_alone = len({(symbol.module, symbol.qualified) for symbol in found}) == 1
        found = nearest(found, lambda symbol: symbol.module.path, origin)
        if is_reopened:
            return Meaning(tuple(sorted(found, key=lambda symbol: not symbol.bases)[:1]))
        is_one_type = are_classes and all(symbol.module.folder == origin.folder for symbol in found)
        return Meaning(tuple(found), sure=is_alone or is_one_type) if len(found) <= _MOST_NAMESAKES else NOT_KNOWN

    def imported(self, statement: Import, origin: Module) -> Meaning:
        return self.once((statement, origin), lambda: self._imported(statement, origin))

    def _imported(self, statement: Import, origin: Module) -> Meaning:
        assert origin.language
        whole = self._module_or_class(statement.module, origin)
        if statement.name in ("", EVERYTHING):
            return whole
        if statement.name != DEFAULT:
            return self.member(whole, statement.name)
        # Where the default export cannot be told, it is mostly imported under its own name.
        found = self.member(whole, DEFAULT).symbols or self.member(whole, statement.alias).symbols
        return whole._replace(symbols=found)

    def _module_or_class(self, written: str, origin: Module) -> Meaning:
        """Where an import's path may lead on into a class, it is followed part by part."""
        assert origin.language
        scope, (first, *rest) = origin.language.scope, written.split("/")
        if scope == "package" or origin.language.modules == "declared":
            meaning = self._in_module("", origin, first)
        elif scope == "crate" and not self.finder.find(written, origin):
            meaning = self._exported(first, origin) if rest else NOT_KNOWN
            meaning = meaning if meaning.symbols or meaning.module else Meaning(module=(first, origin))
        else:
            return Meaning(module=(written, origin))
        for name in rest:
            meaning = self.member(meaning, name)
        return meaning

    def member(self, holder: Meaning, name: str) -> Meaning:
        """Returns what the name means within a module or a symbol. A default export can be both."""
        if not holder.module:
            return self._member_of_a_symbol(holder, name)
        of_the_symbol = self._member_of_a_symbol(holder, name) if holder.symbols else NOT_KNOWN
        if of_the_symbol.symbols:
            return of_the_symbol
        meaning = self._in_module(*holder.module, name)
        return meaning if meaning.symbols or holder.sure else meaning._replace(sure=False)

    def _in_module(self, written: str, origin: Module, name: str) -> Meaning:
        assert origin.language
        inner = f"{written.rstrip('/')}/{name}".lstrip("/")
        if origin.language.modules == "declared":  # A module is a class whose qualified name is the whole path.
            classes = [each for each in self.declared(name, origin) if each.qualified == inner.replace("/", ".")]
            return Meaning(tuple(classes)) if classes else Meaning(module=(inner, origin))
        if origin.language.scope == "package":
            packages = (written, *(f"{around}/{written}".strip("/") for around in self._packages_around(origin)))
            found = (self._in_package(package, name, origin) for package in packages[: None if written else 1])
            return next(filter(None, found), Meaning(module=(inner, origin)))
        if origin.language.has_namespaces:
            inside = [each for each in self.declared(name, origin) if written in each.module.package.split("/")]
            meaning = self.among([each for each in inside if not each.owner], origin)
            # Only a file's namespaces are known, and not each symbol's, so of several it may be any.
            meaning = meaning._replace(sure=meaning.sure and len(meaning.symbols) == 1)
            return meaning if meaning.symbols else Meaning(module=(written, origin))
        files = self.finder.find(written, origin)
        for file in files:
            meaning = self._exported(name, file)
            if meaning is not NOT_KNOWN and (meaning.symbols or len(files) == 1):
                if written == ITSELF and len(meaning.symbols) > 1:  # It is not known which is in the inner module.
                    return meaning._replace(sure=False)
                # In Rust, a function may have the name of the module that it comes from.
                is_a_module_too = origin.language.scope == "crate" and self.finder.find(inner, origin)
                return meaning._replace(module=(inner, origin)) if is_a_module_too else meaning
        if not files or self.finder.find(inner, origin):
            return Meaning(module=(inner, origin))
        return NOT_KNOWN
