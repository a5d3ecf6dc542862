"""The edges that start in one file: what holds what, imports, inheritance, calls and uses."""

from typing import NamedTuple

from synaptide.code.calls.declarations import Declared, Module
from synaptide.code.calls.name_index import NameIndex
from synaptide.code.calls.scopes import Meaning, Scopes
from synaptide_adapters.extractors.outline import (
    CALLABLE,
    CALLED,
    CLASS,
    EVERYTHING,
    METHOD,
    PROPERTY,
    SELF,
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
        self._edges: dict[tuple[str, str, str], bool] = {}
        self._external: set[tuple[str, str]] = set()
        self._overrides: dict[Declared, list[Declared]] = {}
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
            for reference in symbol.references.split():
                self._mention(symbol, reference)
        edges = {
            (start, relation, end): sure
            for (start, relation, end), sure in self._edges.items()
            if relation != "uses" or not any((start, other, end) in self._edges for other in _STRONGER)
        }
        return FileEdges(edges, self._external, "\n".join(sorted(self._scopes.needs)))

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
        module, scopes = self._module, self._scopes
        assert module.language
        file, files = module.symbols[0], scopes.finder.find(statement.module, module) if statement.module else []
        takes_names = module.language.scope == "file" and (statement.name or module.family == "js")
        relation = "imports_from" if takes_names else "imports"
        self._add(file, relation, [each.symbols[0] for each in files], True)
        if statement.name not in ("", EVERYTHING):
            meaning = scopes.imported(statement, module)
            self._add(file, "imports", meaning.symbols, meaning.sure)
            inner = scopes.finder.find(*meaning.module) if meaning.module else []
            self._add(file, relation, [each.symbols[0] for each in inner], True)
            if meaning.symbols or inner:
                return
        if not files and statement.module[:1] not in ("", ".") and file.id:
            self._external.add((relation, statement.module))

    def _mention(self, symbol: Declared, reference: str) -> None:
        assert self._module.language
        is_call = reference.endswith(CALLED)
        dotted = reference.removesuffix(CALLED).removeprefix(TYPED)
        *before, last = self._scopes.steps(dotted, symbol)
        for place, step in enumerate(before):
            if step.symbols and step.symbols[0].type == PROPERTY:
                self._call(symbol, step, may_be_overridden=True)
            elif step.symbols and reference[0] != TYPED and step.symbols[0].name == dotted.split(".")[place]:
                self._add(symbol, "uses", step.symbols, step.sure)
        name = dotted.rpartition(".")[2]
        runs = is_call or self._module.language.calls_bare
        if not last.symbols:
            if not last.sure and before:
                self._add(symbol, "calls", [s for s in self._named(name) if runs or s.type == PROPERTY], False)
        elif before and last.symbols[0].name != name and last.symbols[0].type == CLASS:
            return  # It is an attribute, and that is its type.
        elif is_call or last.symbols[0].type == PROPERTY or (runs and last.symbols[0].type in CALLABLE):
            self._call(symbol, last, may_be_overridden=not dotted.startswith(SUPER))
        elif dotted != SELF:
            self._add(symbol, "uses", last.symbols, last.sure)

    def _call(self, symbol: Declared, called: Meaning, may_be_overridden: bool) -> None:
        first = called.symbols[0]
        self._add(symbol, "calls" if first.type == CLASS or first.type in CALLABLE else "uses", *called[::2])
        if first.type == CLASS and (language := first.module.language):
            for name in (*language.constructors, *[first.name] * language.sees_members):
                made = self._scopes.member(called, name)
                self._add(symbol, "calls", [each for each in made.symbols if each.type == METHOD], made.sure)
        elif first.type in (METHOD, PROPERTY) and may_be_overridden:
            self._add(symbol, "calls", self._overriding(first), False)

    def _candidates(self, name: str) -> list[Declared]:
        found = self._scopes.declared(f".{name}", self._module)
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
                if not owners.isdisjoint(scopes.lineage(own)[1:])
            ]
            found = self._overrides[method] = found if _count(found) <= 2 * MOST_BY_NAME else []
        return found


_STRONGER = ("calls", "inherits", "implements")


def _count(symbols: list[Declared]) -> int:
    """Overloads count once."""
    return len({(symbol.module, symbol.qualified) for symbol in symbols})


def is_too_common(name: str, bearers: int) -> bool:
    """Whether a call of this method on an object of unknown type may have got no edge."""
    return name in _EVERYWHERE or bearers > MOST_BY_NAME
