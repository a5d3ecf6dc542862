"""Finds the edges that start in one file: what holds what, imports, inheritance, calls and uses."""

from typing import NamedTuple

from synaptide.code.calls.declarations import Declared, Module, import_key, package_key
from synaptide.code.calls.file_names import Meaning
from synaptide.code.calls.name_index import NameIndex
from synaptide.code.calls.scopes import Scopes
from synaptide_adapters.extractors.outline import (
    CALLABLE,
    CALLED,
    CLASS,
    EVERYTHING,
    FUNCTION,
    METHOD,
    PROPERTY,
    SELF,
    STATIC,
    SUPER,
    TYPED,
    Import,
)

MOST_BY_NAME = 8
"""A call on an object of unknown type gets an edge to each method of that name, unless there are more than this."""
_MOST_TO_SIFT = 60
_EVERYWHERE = frozenset(
    "add append clear contains copy count decode encode endswith equals extend find format get group index insert "
    "items join keys len length lower map match pop push remove replace search set size sort split startswith strip "
    "sub toString update values".split()
)
"""Methods of the built-in strings and collections. Nearly every call of such a name is theirs."""


class FileEdges(NamedTuple):
    edges: dict[tuple[str, str, str], bool]
    """Whether each is resolved, or only matched by name."""
    external: set[tuple[str, str]]
    """The relation and the name of each module that is imported from outside the repository."""
    needs: str


def edges_of(index: NameIndex, module: Module) -> FileEdges:
    return _EdgeFinder(index, module).run()


class _EdgeFinder:
    def __init__(self, index: NameIndex, module: Module) -> None:
        self._module, self._scopes = module, Scopes(index)
        self._names = self._scopes.names
        self._edges: dict[tuple[str, str, str], bool] = {}
        self._external: set[tuple[str, str]] = set()
        self._overrides: dict[Declared, list[Declared]] = {}
        self._interfaces: dict[Declared, list[Declared]] = {}
        self._namesakes: dict[str, list[Declared]] = {}

    def run(self) -> FileEdges:
        module = self._module
        for statement in module.imports:
            self._import(statement)
        for place, symbol in enumerate(module.symbols):
            if not symbol.id:
                continue
            if place:
                self._hold(symbol)
            for relation, names in (("inherits", symbol.bases), ("implements", symbol.interfaces)):
                for name in names:
                    base = self._scopes.base(name, symbol)
                    self._add(symbol, relation, base.symbols, base.sure)
            if symbol.type == CLASS and module.language and module.language.is_structural:
                self._add(symbol, "implements", self._interfaces_fitting(symbol), True)
            for reference in symbol.references.split():
                self._mention(symbol, reference)
        edges = {
            (start, relation, end): sure
            for (start, relation, end), sure in self._edges.items()
            if relation != "uses" or not any((start, other, end) in self._edges for other in _STRONGER)
        }
        own_imports = import_key("", module.path)  # A file that changes gets new edges anyway.
        needs = (key for key in self._names.needs if not key.endswith(own_imports))
        return FileEdges(edges, self._external, "\n".join(sorted(needs)))

    def _add(self, start: Declared, relation: str, ends: "tuple[Declared, ...] | list[Declared]", sure: bool) -> None:
        for end in ends:
            if start.id and end.id and (start is not end or relation == "calls"):
                identity = start.id, relation, end.id
                self._edges[identity] = sure or self._edges.get(identity, False)

    def _hold(self, symbol: Declared) -> None:
        holder = self._module.symbols[symbol.parent]
        is_method = symbol.type in (METHOD, PROPERTY)
        if is_method and holder.type != CLASS and (owner := self._scopes.class_around(symbol)).symbols:
            self._add(owner.symbols[0], "method", (symbol,), owner.sure)
        else:
            self._add(holder, "method" if is_method and holder.type == CLASS else "contains", (symbol,), True)

    def _import(self, statement: Import) -> None:
        module, names, language = self._module, self._names, self._module.language
        assert language
        if not statement.module:
            return
        file, files = module.symbols[0], names.finder.find(statement.module, module)
        takes_names = language.scope == "file" and (statement.name or language.modules == "npm")
        relation = "imports_from" if takes_names else "imports"
        self._add(file, relation, [each.symbols[0] for each in files], True)
        meaning = names.imported(statement, module)
        self._add(file, "imports", meaning.symbols, meaning.sure)
        takes_one_name = statement.name not in ("", EVERYTHING)
        inner = names.finder.find(*meaning.module) if meaning.module and takes_one_name else []
        self._add(file, relation, [each.symbols[0] for each in inner], True)
        if file.id and not (files or inner or meaning.symbols or self._is_own(statement.module)):
            self._external.add((relation, statement.module))

    def _is_own(self, written: str) -> bool:
        """Tells whether a module for which no file was found is the repository's all the same."""
        assert self._module.language
        scope, first = self._module.language.scope, written.partition("/")[0]
        if scope == "package":
            return self._names.files.has_any(package_key(written))
        if scope == "crate":
            return first == "super" or bool(self._names.finder.find(first, self._module)) or not first.islower()
        return written.startswith(".")

    def _mention(self, symbol: Declared, reference: str) -> None:
        language = self._module.language
        assert language
        dotted = reference.removeprefix(TYPED)
        *earlier_names, name = dotted.replace(CALLED, "").split(".")
        *before, last = self._scopes.steps(dotted, symbol)
        for step, earlier_name in zip(before, earlier_names, strict=True):
            if not step.symbols or step.symbols[0].name != earlier_name:
                continue
            if step.symbols[0].type == PROPERTY:
                self._call(symbol, step, may_be_overridden=True)
            elif reference[0] != TYPED:
                self._add(symbol, "uses", step.symbols, step.sure)
        is_call = dotted.endswith(CALLED) or (bool(before) and name == language.maker)
        runs = is_call or language.calls_bare
        if not last.symbols:
            # In a mixin, a call without a receiver may go to any module that is mixed into the same class.
            may_be_mixed_in = language.has_mixins and symbol.type == METHOD and name[:1].islower()
            if before or may_be_mixed_in:
                self._guess(symbol, name, runs, is_outside=last.sure)
            return
        if name in language.wrapper_methods and earlier_names not in ([], [SELF]) and not before[-1].module:
            last = last._replace(sure=False)
        is_on_an_object = reference[0] == TYPED or (earlier_names in ([], [SELF]) and _is_instance_method(symbol))
        if is_on_an_object and any(each.modifier == STATIC for each in last.symbols):
            last = _without_static_methods(last)
        first = last.symbols[0]
        has_another_name = first.name != name and name not in (SELF, SUPER, language.maker)
        is_an_attribute = not before[-1].module if before else language.sees_members and not is_call
        if is_an_attribute and has_another_name and (first.type == CLASS or not is_call):
            return  # The name is an attribute's, and what was found is where that attribute's value came from.
        if is_call or first.type == PROPERTY or (runs and first.type in CALLABLE):
            self._call(symbol, last, may_be_overridden=not dotted.startswith(SUPER))
        elif dotted != SELF:
            self._add(symbol, "uses", last.symbols, last.sure)

    def _guess(self, symbol: Declared, name: str, runs: bool, is_outside: bool) -> None:
        """Adds edges for a member that was not found, by its name alone."""
        assert self._module.language
        if not is_outside:
            self._add(symbol, "calls", [each for each in self._named(name) if runs or each.type == PROPERTY], False)
        if runs and self._module.language.has_extension_functions:
            functions = self._names.in_file(name, self._module).symbols
            self._add(symbol, "calls", [each for each in functions if each.type == FUNCTION], False)

    def _call(self, symbol: Declared, called: Meaning, may_be_overridden: bool) -> None:
        first, language = called.symbols[0], called.symbols[0].module.language
        assert language
        self._add(
            symbol, "calls" if first.type == CLASS or first.type in CALLABLE else "uses", called.symbols, called.sure
        )
        if first.type == CLASS:
            own_name = [first.name] if language.sees_members else []
            for name in (*language.constructors, *own_name):
                made = self._scopes.member(called, name)
                self._add(symbol, "calls", [each for each in made.symbols if each.type == METHOD], made.sure)
        elif first.type in (METHOD, PROPERTY) and may_be_overridden:
            self._add(symbol, "calls", self._overriding(first), False)

    def _candidates(self, name: str) -> list[Declared]:
        found = self._names.declared(f".{name}", self._module)
        return [s for s in found if s.type in CALLABLE and (self._module.is_test or not s.module.is_test)]

    def _named(self, name: str) -> list[Declared]:
        if (found := self._namesakes.get(name)) is None:
            found = [] if name in _EVERYWHERE else self._candidates(name)
            if _count(found) > MOST_BY_NAME:
                found = [s for s in found if s.module is self._module or not s.module.is_test]
            if _count(found) > MOST_BY_NAME:
                found = [s for s in found if s.module is self._module]
            found = self._namesakes[name] = found if _count(found) <= MOST_BY_NAME else []
        return found

    def _overriding(self, method: Declared) -> list[Declared]:
        if (found := self._overrides.get(method)) is None:
            scopes, others = self._scopes, self._candidates(method.name)
            others = [s for s in others if s is not method and (s.module is self._module or not s.module.is_test)]
            owners = set(scopes.class_around(method).symbols) if 0 < len(others) <= _MOST_TO_SIFT else set()
            found = [
                other
                for other in (others if owners else ())
                for own in scopes.class_around(other).symbols[:1]
                if not owners.isdisjoint(self._supertypes(own, other))
            ]
            found = self._overrides[method] = found if _count(found) <= 2 * MOST_BY_NAME else []
        return found

    def _supertypes(self, own: Declared, method: Declared) -> list[Declared]:
        """Returns the types through which this method of the class can be called."""
        named = [base for name in method.interfaces for base in self._scopes.base(name, method).symbols]
        is_structural = own.module.language and own.module.language.is_structural
        return [*self._scopes.lineage(own)[1:], *named, *(self._interfaces_fitting(own) if is_structural else ())]

    def _interfaces_fitting(self, type: Declared) -> list[Declared]:
        """Returns the interfaces of which this type has every method. Only the methods' names are compared."""
        if type not in self._interfaces:
            methods = self._scopes.methods_of(type)
            names = set() if all(map(_is_in_an_interface, methods)) else {method.name for method in methods}
            namesakes = (each for name in sorted(names) for each in self._candidates(name))
            interfaces = dict.fromkeys(s.module.symbols[s.parent] for s in namesakes if _is_in_an_interface(s))
            self._interfaces[type] = [
                each
                for each in interfaces
                if each.id and {method.name for method in self._scopes.methods_of(each)} <= names
            ]
        return self._interfaces[type]


def _is_instance_method(symbol: Declared) -> bool:
    return symbol.type == METHOD and symbol.modifier != STATIC


def _without_static_methods(meaning: Meaning) -> Meaning:
    """Returns what a call on an object can mean. If there is only a method of the class, that is a guess at best."""
    others = tuple(each for each in meaning.symbols if each.modifier != STATIC)
    return meaning._replace(symbols=others) if others else meaning._replace(sure=False)


def _is_in_an_interface(method: Declared) -> bool:
    """In Go, only an interface has its methods written within it."""
    return method.module.symbols[method.parent].type == CLASS


_STRONGER = ("calls", "inherits", "implements")


def _count(symbols: list[Declared]) -> int:
    """Overloads count once."""
    return len({(symbol.module, symbol.qualified) for symbol in symbols})


def is_too_common(name: str, bearers: int) -> bool:
    """Whether a call of this method on an object of unknown type may have got no edge."""
    return name in _EVERYWHERE or bearers > MOST_BY_NAME
