"""Knows which names are local variables at each place of a file, and what their types are."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import itemgetter

from synaptide_adapters.extractors.languages import Language
from synaptide_adapters.extractors.outline import CALLED, SELF, SUPER, TYPED, UNKNOWN
from synaptide_adapters.extractors.syntax import Span

IN_A_FUNCTION = "·"
"""Stands between the name that a function imports and a number, in the alias that is stored for it."""
_LONGEST_TYPE = 200
_INSTANCE_VARIABLE = "@"
_IMPORTED = "="
"""Starts the type of a name that a function imports. The rest is the alias under which that import is stored."""


@dataclass(slots=True)
class _Scope:
    end: int
    parent: "_Scope | None"
    is_definition: bool
    is_shared: bool
    """The definitions inside it see its variables. Those of a class or a file they do not."""
    variables: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    """For each name, where each of its declarations takes effect, and its type. An unknown type is empty."""


class Variables:
    def __init__(self, language: Language, blocks: Iterable[Span], definitions: dict[Span, bool]) -> None:
        """`definitions` has the span of each definition, the file's too, and whether it is a function or a constant."""
        self._language = language
        self._names = {*language.selves, *language.supers}
        self._has_other_selves = False
        self._starts: list[int] = []
        self._scopes: list[_Scope] = []
        around: _Scope | None = None
        for span in sorted({*blocks, *definitions}, key=lambda span: (span[0], -span[1])):
            while around and around.parent and around.end < span[1]:
                around = around.parent
            around = _Scope(span[1], around, span in definitions, definitions.get(span, True))
            self._starts.append(span[0])
            self._scopes.append(around)

    def declare(self, name: str, place: int, takes_effect: int, type: str) -> None:
        """Notes a variable. Call this in the order of the file, since its type may be taken from an earlier one."""
        self._add(name, place, takes_effect, self.in_known_names(type, place))

    def declare_import(self, name: str, place: int, number: int) -> str:
        """Returns the alias to store for an import. One within a function gets a name that no other import has."""
        scope = self._scope_at(place)
        if not scope.is_shared:
            return name
        known = self._type_of(name, place) if name in scope.variables else None
        alias = known.removeprefix(_IMPORTED) if known else f"{name}{IN_A_FUNCTION}{number}"
        self._add(name, place, 0, _IMPORTED + alias)
        return alias

    def declare_another_self(self, place: int) -> None:
        """Notes that in the function at this place, the language's word for the object means an unknown one."""
        self._add(SELF, place, 0, "")
        self._has_other_selves = True

    def _may_be_of_another_self(self, name: str, place: int) -> bool:
        """Tells whether a call without a receiver may go to an unknown object, as it does within Kotlin's `apply`."""
        return self._language.sees_members and name[0].islower() and self._type_of(SELF, place) is not None

    def _add(self, name: str, place: int, takes_effect: int, type: str) -> None:
        declarations = self._scope_at(place).variables.setdefault(name, [])
        self._names.add(name)
        if self._language.declares_variables:
            declarations.insert(bisect_right(declarations, takes_effect, key=itemgetter(0)), (takes_effect, type))
        elif not declarations:
            declarations.append((0, type))
        elif declarations[0][1] != type and not declarations[0][1].startswith(_IMPORTED):
            declarations[0] = 0, ""  # A variable that is given two types has none.

    def in_known_names(self, type: str, place: int) -> str:
        """Returns a type such as `client.get(` with the variable at its start replaced by that variable's type."""
        reference = self.reference(type, place, keeps_variables=True).removeprefix(TYPED) if type else ""
        return "" if reference.startswith(UNKNOWN) or len(reference) > _LONGEST_TYPE else reference

    def reference(self, dotted: str, place: int, keeps_variables: bool = False) -> str:
        """Returns a chain as it is stored: without local names. It is empty if it names nothing but a variable."""
        language = self._language
        root, dot, rest = dotted.partition(".")
        name = root.removesuffix(CALLED)
        if name not in self._names and name.isidentifier():  # Most names need no more than this.
            if self._has_other_selves and name != root and self._may_be_of_another_self(name, place):
                return f"{UNKNOWN}.{dotted}"
            return dotted
        if name in language.selves:
            if self._type_of(SELF, place) is None:
                return SELF + dotted.removeprefix(name)
            return f"{UNKNOWN}.{rest}" if rest else ""
        if name in language.supers:
            return f"{SUPER}.{rest}" if rest else SUPER + root.removeprefix(name)
        if name.startswith(_INSTANCE_VARIABLE):
            return f"{SELF}.{dotted}" if rest or keeps_variables else ""
        is_called = name != root
        type = self._type_of(name, place) if language.calls_variables or not is_called else None
        if type is None and not (language.variable_mark and name.startswith(language.variable_mark)):
            return dotted
        if type and type.startswith(_IMPORTED):
            return type.removeprefix(_IMPORTED) + dotted.removeprefix(name)
        if type and not is_called:
            return f"{TYPED}{type}{dot}{rest}" if rest or keeps_variables else ""
        return f"{UNKNOWN}.{rest}" if rest else ""

    def _type_of(self, name: str, place: int) -> str | None:
        """Returns None if the name is no variable at this place."""
        scope = self._scope_at(place) if name in self._names else None
        is_in_another_definition = False
        while scope:
            declarations = scope.variables.get(name)
            if declarations and (scope.is_shared or not is_in_another_definition):
                earlier = bisect_right(declarations, place, key=itemgetter(0))
                if earlier:
                    return declarations[earlier - 1][1]
            is_in_another_definition |= scope.is_definition
            scope = scope.parent
        return None

    def _scope_at(self, place: int) -> _Scope:
        scope = self._scopes[bisect_right(self._starts, place) - 1]
        while scope.parent and scope.end <= place:
            scope = scope.parent
        return scope
