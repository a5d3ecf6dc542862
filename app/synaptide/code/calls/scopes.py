"""What a dotted name means where it stands: by scopes, imports, classes and the types that are written down."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from synaptide.code.calls.declarations import Declared, Module
from synaptide.code.calls.modules import ModuleFinder, nearest
from synaptide.code.calls.name_index import NameIndex
from synaptide_adapters.extractors.outline import CLASS, EVERYTHING, SELF, SUPER, UNKNOWN, Import

_DEEPEST = 24
_MOST_NAMESAKES = 6
_BUILT_IN = frozenset(
    "str bytes int float bool list dict set frozenset tuple open sorted string number boolean Array Map Set "
    "Promise JSON Math Object console".split()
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


class Scopes:
    """For the edges of one file. `needs` gathers the key of all that was looked up in other files."""

    def __init__(self, index: NameIndex) -> None:
        self.needs: set[str] = set()
        self.finder = ModuleFinder(index, self.needs)
        self._index = index
        self._known: dict[Hashable, Meaning] = {}
        self._depth = 0

    def _once(self, key: Hashable, find: Callable[[], Meaning]) -> Meaning:
        """Also ends the circles that imports and bases can run in."""
        if (known := self._known.get(key)) is None:
            self._known[key] = known = NOT_KNOWN
            if self._depth < _DEEPEST:
                self._depth += 1
                self._known[key] = known = find()
                self._depth -= 1
        return known

    def declared(self, key: str, origin: Module) -> list[Declared]:
        self.needs.add(key)
        found = [symbol for symbol in self._index.declared.get(key, ()) if symbol.module.family == origin.family]
        return sorted(found, key=lambda symbol: symbol.module.path) if len(found) > 1 else found

    def steps(self, dotted: str, within: Declared) -> Iterator[Meaning]:
        """The meaning of each of its parts in turn."""
        root, *rest = dotted.split(".")
        if root == UNKNOWN:
            meaning = NOT_KNOWN
        elif root in (SELF, SUPER):
            meaning = self.class_around(within)
            if root == SUPER and rest:
                yield OUTSIDE
                bases = (base for own in meaning.symbols[:1] for base in self.lineage(own)[1:])
                meaning = self._first_member(list(bases), rest.pop(0)) or OUTSIDE
        else:
            meaning = self._visible(root, within)
        yield meaning
        for name in rest:
            yield (meaning := self.member(meaning, name))

    def meaning(self, dotted: str, within: Declared) -> Meaning:
        return self._once((dotted, within), lambda: [*self.steps(dotted, within)][-1])

    def _visible(self, name: str, within: Declared) -> Meaning:
        module, scope = within.module, within.qualified
        assert module.language
        self.needs.add(name)
        while scope:
            found = module.by_qualified.get(f"{scope}.{name}")
            if found and (module.language.sees_members or not found[0].is_member or scope == within.qualified):
                return Meaning(found)
            scope = scope.rpartition(".")[0]
        if module.language.sees_members:
            for own in self.class_around(within).symbols[:1]:
                if member := self._first_member(self.lineage(own), name):
                    return member
        return self._once((name, module), lambda: self._in_file(name, module))

    def _in_file(self, name: str, module: Module) -> Meaning:
        assert module.language
        if found := self._offered(name, module):
            return found
        if module.language.scope != "file":
            if (found := self._anywhere(name, module)).symbols:
                return found
            if module.language.imports == "paths" and self.finder.find(name, module):
                return Meaning(module=(name, module))
        return OUTSIDE if name in _BUILT_IN or (name[0].isupper() and not name.isupper()) else NOT_KNOWN

    def _offered(self, name: str, module: Module) -> Meaning | None:
        """What the file declares or imports under this name."""
        self.needs.update((name, f"*{module.path}"))
        if found := module.by_qualified.get(name):
            return Meaning(found)
        if imports := module.by_alias.get(name):
            meanings = [self.imported(each, module) for each in sorted(imports)]
            return next((meaning for meaning in meanings if meaning.symbols), meanings[0])
        if module.language and module.language.scope != "project":
            for each in module.by_alias.get(EVERYTHING, ()):
                for other in self.finder.find(each.module, module):
                    if (meaning := self._exported(name, other)) is not NOT_KNOWN:
                        return meaning
        return None

    def _exported(self, name: str, module: Module) -> Meaning:
        return self._once(("export", name, module), lambda: self._offered(name, module) or NOT_KNOWN)

    def _anywhere(self, name: str, origin: Module, among: list[Declared] | None = None) -> Meaning:
        assert origin.language
        found = self.declared(name, origin) if among is None else among
        if origin.language.scope == "folder":
            return Meaning(tuple(symbol for symbol in found if symbol.module.folder == origin.folder))
        found = [symbol for symbol in found if origin.is_test or not symbol.module.is_test]
        found = [symbol for symbol in found if not symbol.owner] or found
        is_alone = len({(symbol.module, symbol.qualified) for symbol in found}) == 1
        found = nearest(found, lambda symbol: symbol.module.path, origin)
        is_one_type = all(symbol.type == CLASS and symbol.module.folder == origin.folder for symbol in found)
        return Meaning(tuple(found), sure=is_alone or is_one_type) if len(found) <= _MOST_NAMESAKES else NOT_KNOWN

    def imported(self, statement: Import, origin: Module) -> Meaning:
        return self._once((statement, origin), lambda: self._imported(statement, origin))

    def _imported(self, statement: Import, origin: Module) -> Meaning:
        assert origin.language
        whole = Meaning(module=(statement.module, origin))
        if statement.name in ("", EVERYTHING):
            return whole
        if origin.language.scope == "project":
            return self._imported_by_path(statement, origin)
        if statement.name != "default":
            return self.member(whole, statement.name)
        named = self.member(whole, statement.alias)  # A default export is mostly imported under its own name.
        return named if named.symbols else whole

    def _imported_by_path(self, statement: Import, origin: Module) -> Meaning:
        """As in `import a.b.C`, whose folders and files need not be spelled as the path is."""
        holder = statement.module.rpartition("/")[2]
        if members := self.declared(f"{holder}.{statement.name}", origin):
            return self._anywhere(statement.name, origin, members)
        found = self.declared(statement.name, origin)
        inside = [s for s in found if not holder or f"/{holder}/" in f"/{s.module.path.rpartition('.')[0]}/"]
        if inside:
            return self._anywhere(statement.name, origin, inside)
        if self.finder.find(path := f"{statement.module}/{statement.name}".lstrip("/"), origin):
            return Meaning(module=(path, origin))
        is_outside = statement.module.partition("/")[0] in ("java", "javax", "kotlin", "std", "core")
        return OUTSIDE if is_outside else self._anywhere(statement.name, origin, found)._replace(sure=not found)

    def member(self, holder: Meaning, name: str) -> Meaning:
        if holder.module:
            return self._in_module(*holder.module, name)
        if not holder.symbols:
            return holder
        meaning = self._once((holder.symbols[0], name), lambda: self._of_symbol(holder.symbols, name))
        return meaning if holder.sure else meaning._replace(sure=False)

    def _in_module(self, written: str, origin: Module, name: str) -> Meaning:
        files = self.finder.find(written, origin)
        for file in files:
            if (meaning := self._exported(name, file)) is not NOT_KNOWN and (meaning.symbols or len(files) == 1):
                return meaning
        inner = f"{written.rstrip('/')}/{name}"
        return Meaning(module=(inner, origin)) if not files or self.finder.find(inner, origin) else NOT_KNOWN

    def _of_symbol(self, symbols: tuple[Declared, ...], name: str) -> Meaning:
        symbol = symbols[0]
        self.needs.add(symbol.name)
        if symbol.type == CLASS:
            return self._first_member(self.lineage(symbol), name) or NOT_KNOWN
        self.needs.add(f"{symbol.name}.{name}")
        if own := symbol.module.by_qualified.get(f"{symbol.qualified}.{name}"):
            return Meaning(own)
        types = {each.gives for each in symbols}
        if len(types) > 1 or not symbol.gives:
            return NOT_KNOWN
        return self.member(self._type(symbol.gives, symbol), name)

    def _type(self, written: str, within: Declared) -> Meaning:
        if written.rpartition(".")[2] == "Self":
            return self.class_around(within)
        meaning = self.meaning(written, within)
        # Another library's `Any`, `cast` or `copy` may well give one of the repository's objects.
        return meaning if meaning.symbols or written in _BUILT_IN else NOT_KNOWN

    def _first_member(self, classes: list[Declared], name: str) -> Meaning | None:
        for each in classes:
            module = each.module
            self.needs.add(key := f"{each.name}.{name}")
            if found := module.by_qualified.get(f"{each.qualified}.{name}"):
                return Meaning(found)
            apart = self.declared(key, module) if module.language and module.language.scope != "file" else []
            if apart and (meaning := self._anywhere(name, module, apart)).symbols:
                return meaning
            if type := each.fields.get(name):
                return self._type(type, each)
        return None

    def class_around(self, symbol: Declared) -> Meaning:
        return self._once(("self", symbol), lambda: self._class_around(symbol))

    def _class_around(self, symbol: Declared) -> Meaning:
        module, scope = symbol.module, symbol.qualified
        while scope:
            found = module.by_qualified.get(scope)
            if classes := tuple(each for each in found or () if each.type == CLASS):
                return Meaning(classes)
            if not found and module.language and module.language.scope != "file":  # It is declared in another file.
                name = scope.rpartition(".")[2]
                return self._anywhere(name, module, [s for s in self.declared(name, module) if s.type == CLASS])
            scope = scope.rpartition(".")[0]
        return NOT_KNOWN

    def base(self, written: str, of: Declared) -> Meaning:
        meaning = self.meaning(written, of.module.symbols[of.parent] if of.module.symbols[of.parent].id else of)
        return meaning._replace(symbols=tuple(s for s in meaning.symbols if s.type == CLASS and s is not of))

    def lineage(self, of: Declared) -> list[Declared]:
        """The class and then its bases, each after all that inherit from it."""

        def find() -> Meaning:
            self.needs.add(of.name)
            bases = (base for written in (*of.bases, *of.interfaces) for base in self.base(written, of).symbols[:1])
            every = [of, *(each for base in bases for each in self.lineage(base) if each is not of)]
            return Meaning(tuple(reversed(dict.fromkeys(reversed(every)))))

        return list(self._once(("lineage", of), find).symbols or (of,))
